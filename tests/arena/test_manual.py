"""The examples of docs/arena.md, with the stand-in as the judge."""

import httpx2

from beacon.arena import WorldModel
from tests.arena.planted import JOURNAL
from tests.manual import blocks, commands
from tests.support import serving


def test_the_commands(run, llm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "journal.md").write_text("# 2025-01-05\nWon a medal +status. Rang Mum +connection")
    (tmp_path / "labelled.csv").write_text(JOURNAL)
    (tmp_path / "incident.txt").write_text("The rollback cured it.")
    (tmp_path / "rivals.yaml").write_text(*blocks("arena.md", "yaml"))
    for _, *arguments in commands("arena.md"):
        if arguments == ["serve"]:
            with serving(command="arena serve") as server:
                assert "Won a medal" in httpx2.get(f"{server.url}/users/default/report", timeout=60).text
        else:
            run(*arguments)
    assert run("list", "--json") == ["default", "demo", "outage"]
    assert list(run("show", "outage", "--json")["agents"]) == ["release", "disk", "attack"]


def test_the_library(llm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(*blocks("arena.md", "python"), {})
    assert len(WorldModel.load("ada.json").trees) == 7
