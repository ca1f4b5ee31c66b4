"""The examples of `docs/memory.md`, on a small project, with no model to fetch."""

import runpy
from pathlib import Path

import httpx2
import pytest

from tests.manual import blocks, commands
from tests.memory.repos import write
from tests.support import serving


@pytest.fixture(autouse=True)
def project(own_settings, monkeypatch):
    monkeypatch.setenv("BEACON_MEMORY_EMBEDDINGS", "0")
    write(Path.home() / "project", {"upload.py": 'def retry(upload):\n    """Send a failed upload again."""\n'})


def test_the_commands_run(run):
    index, ask, serve = commands("memory.md")
    assert "1 file, 1 passage" in run(*index[1:])
    assert "upload.py:1-2" in run(*ask[1:])
    with serving(command=" ".join(serve)) as server:
        assert httpx2.get(f"{server.url}/health", trust_env=False).json()["status"] == "ok"


def test_the_python_runs(tmp_path, capsys):
    (example,) = blocks("memory.md", "python")
    runpy.run_path(str(write(tmp_path, {"example.py": example}) / "example.py"), run_name="__main__")
    assert 'Send a failed upload again."""\nupload.py 1 2 ' in capsys.readouterr().out
