"""The examples of the page on models, with a scripted server in the place of the user's."""

import shlex

import pytest

from benchmarks import model as benchmark
from tests.field.cli.conftest import cli  # noqa: F401 - a fixture
from tests.manual import blocks, commands
from tests.scripted_model import calls


@pytest.fixture
def own_model(server, monkeypatch):
    (export,) = (line for line in blocks("models.md", "sh")[0].splitlines() if line.startswith("export"))
    for setting in shlex.split(export.replace("http://127.0.0.1:11434", server.root))[1:]:
        monkeypatch.setenv(*setting.split("="))


def test_the_first_steps(cli, server, own_model):  # noqa: F811
    _, doctor, ask, *_ = commands("models.md")
    diesel = calls(("report_consumption", {"item": "gasoil", "quantity": 90, "measure": "on_hand"}))
    server.script(diesel, diesel)
    assert "called the right tool" in cli(*doctor, "--look-at", server.url).out
    assert [record["fields"]["quantity"] for record in cli(*ask, "--json").json["records"]] == [90]
    assert server.requests[0]["model"] == "qwen3:4b-instruct"


def test_trying_a_model(cli, own_model, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    before, after = (cli(*each, "--category", "rag") for each in commands("models.md") if each[0] == "eval")
    assert (before.failure, after.failure, "Against the baseline" in after.out) == (None, None, True)
    assert "python -m benchmarks.model" in blocks("models.md", "sh")[1]
    figures = {figure.what: figure.value for figure in benchmark.compared(3)}
    assert figures["`model`: wholly right, of 3"] < figures["`builtin`: wholly right, of 3"]
