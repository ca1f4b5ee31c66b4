import json
import sys

import pytest

from beacon.core.models.model import Chat
from beacon.core.models.turns import ModelError, Tool, Usage

STAND_IN = """#!{python}
import json, os, pathlib, sys, time
here = pathlib.Path(sys.argv[0]).parent
seen = dict(arguments=sys.argv[1:], input=sys.stdin.read(), folder=os.listdir())
seen["cap"] = os.environ["CLAUDE_CODE_MAX_OUTPUT_TOKENS"]
(here / "seen.json").write_text(json.dumps(seen))
reply = (here / "reply.json").read_text()
time.sleep(600 * (reply == "null"))
print(reply)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """All of PATH, so that no real program of that name can run."""
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


@pytest.fixture
def claude(folder, make_model):
    (folder / "claude").write_text(STAND_IN.format(python=sys.executable))
    (folder / "claude").chmod(0o755)

    def replying(reply):
        (folder / "reply.json").write_text(json.dumps(reply))
        return make_model(provider="claude-cli")

    return replying


def test_it_runs_with_no_tools_no_bypass_and_no_file_mentions(claude, folder):
    model = claude({"result": "Hi", "usage": {"input_tokens": 3, "cache_read_input_tokens": 4, "output_tokens": 2}})
    turn = Chat(model, "Be brief.").send("--help @notes.txt")
    assert (turn.text, turn.usage) == ("Hi", Usage(1, 7, 2, cache_read_tokens=4))
    seen = json.loads((folder / "seen.json").read_text())
    arguments = seen["arguments"]
    assert arguments[arguments.index("--tools") + 1] == ""
    assert "--strict-mcp-config" in arguments
    assert not [word for word in arguments if "bypass" in word.lower() or "dangerously" in word or "notes" in word]
    assert (seen["folder"], seen["cap"]) == ([], "2048")
    assert "@" not in seen["input"]
    assert json.loads(seen["input"])["conversation"] == [{"user": "--help @notes.txt"}]


def test_the_callers_tools_work_through_it(claude, folder):
    model = claude({"result": '```json\n{"calls": [{"name": "add", "arguments": {"a": 1}}]}\n```'})
    chat = Chat(model, "", [Tool("add", "Add.", {"type": "object"})])
    (call,) = chat.send("Add").calls
    assert (call.name, call.arguments) == ("add", {"a": 1})
    chat.send({call.id: "2"})
    sent = json.loads(json.loads((folder / "seen.json").read_text())["input"])
    assert (sent["tools"][0]["name"], sent["conversation"][-1]) == ("add", {"result_of": "add", "result": "2"})


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"is_error": True, "result": "Please run /login"}, "/login"),
        ({"subtype": "error_during_execution"}, "error_during_execution"),
        ({"result": "Half", "stop_reason": "max_tokens"}, "cut off"),
        ({"result": ""}, "empty"),
        ("not a result", "not a result"),
        (None, "timed out"),
    ],
)
def test_its_failures_are_failures(claude, reply, cause):
    with pytest.raises(ModelError, match=cause):
        Chat(claude(reply), "", timeout_s=60 if reply else 0.5).send("Hello")


def test_without_the_program_the_remedy_is_named(make_model):
    with pytest.raises(ModelError, match="install Claude Code"):
        Chat(make_model(provider="claude-cli"), "").send("Hello")
