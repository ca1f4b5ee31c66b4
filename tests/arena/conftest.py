import json

import pytest

from beacon.arena import AgentSet, Arena, WorldModel
from beacon.arena.reading import read_file
from beacon.arena.settings import ArenaSettings
from beacon.cli import main
from tests.arena.planted import JOURNAL, MarkJudge, MarkModel


@pytest.fixture
def arena():
    return Arena(MarkJudge())


@pytest.fixture
def llm(monkeypatch):
    """A language model that is set up, on loopback."""
    with MarkModel() as server:
        monkeypatch.setenv("BEACON_BASE_URL", server.url)
        monkeypatch.setenv("BEACON_MODEL", "marks")
        yield server


@pytest.fixture
def journal(tmp_path):
    (tmp_path / "journal.csv").write_text(JOURNAL)
    return tmp_path / "journal.csv"


@pytest.fixture
def model(arena, journal):
    """The journal, after one debate."""
    model = WorldModel("Ada", agents=AgentSet())
    model.observations.add_many(read_file(journal, ArenaSettings.load()).observations)
    model.trees, _ = arena.run_full_debate(model.observations, model.agents)
    return model


@pytest.fixture
def run(capfd):
    """Runs `beacon arena` in this process, and returns its output, or with `fails` its message."""

    def run(*arguments, fails=False):
        with pytest.raises(SystemExit) as ended:
            main(["arena", *map(str, arguments)])
        output = capfd.readouterr().out
        assert bool(ended.value.code) == fails, ended.value.code
        return ended.value.code if fails else json.loads(output) if "--json" in arguments else output

    return run
