import os
from contextlib import ExitStack

import pytest

from beacon.cli import main
from beacon.memory import Memory
from tests.memory.repos import FILES, commit, git, write
from tests.scripted_model import ScriptedModel


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    """None of the developer's, for Live Memory or for git."""
    for name in list(os.environ):
        if name.startswith(("LIVE_MEMORY_", "CLAUDE_", "DEEPSEEK_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user" / ".config"))


@pytest.fixture
def folder(tmp_path):
    """A workspace that is no repository."""
    return write(tmp_path / "shop", FILES)


@pytest.fixture
def repo(folder):
    git(folder, "init", "--quiet", "--initial-branch", "main")
    commit(folder, "Open the shop")
    return folder


@pytest.fixture
def server():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def make_memory():
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Memory(**settings))


@pytest.fixture
def memory(make_memory):
    return make_memory()


@pytest.fixture
def with_model(make_memory, server):
    """Makes memories whose model is the scripted one."""
    usual = {"provider": "openai", "base_url": server.url, "model": "m", "model_retries": 0}
    return lambda **settings: make_memory(**usual | {"memory_force_explore_when_cold": False} | settings)


@pytest.fixture
def run(capsys):
    """Gives a command's output, or the line with which it failed."""

    def command(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["memory", *map(str, arguments)])
        return ended.value.code or capsys.readouterr().out

    return command
