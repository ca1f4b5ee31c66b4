import json
import re
import shlex
import sys

import pytest

from beacon.arena import WorldModel
from tests.arena.planted import JOURNAL
from tests.support import free_port
from tests.test_docs import blocks


def test_from_a_file_to_a_contested_report(run, llm, journal, tmp_path):
    assert "Added 6 observations" in run("add", journal)
    assert "Added 0 observations (read by rows), and skipped 6 duplicates" in run("add", journal)
    assert "The winner is connection" in run("debate")
    stake = re.search(r"(\w+) +con 0.40  Gave the medal.*staked by meaning, judge marks", run("show", "--trees"))[1]
    assert "status now scores 2.00, from 1.20" in run("flip", stake)
    asked = len(llm.requests)
    history = run("train", "--validation-split", 0, "--update", "multiplicative", "--json")
    assert (history["winners"][-1], history["stopped"], len(llm.requests)) == ("status", "converged", asked)
    assert re.search(r"status +4\d.\d% +2.00.*family.*2025-03.*Not validated", run("show", "--period", "month"), re.S)
    assert run("strike", stake, "--json")["score"] == 1.6
    assert run("restore", stake, "--json")["score"] == pytest.approx(1.2)
    assert run("show", "--tree", "stat", "--json")["root_node"]["pro_children"][0]["content"].startswith("Wore")
    assert "<polyline" in run("export")
    assert re.search(
        r"^\[status\]: It is all status .*\n  \+ <\w+>: Wore.*\n.*\n    - <", run("export", "-f", "argdown"), re.M
    )
    run("export", "-o", tmp_path / "copy.json")
    assert run("add", tmp_path / "copy.json", "--name", "copy", "--json")["added"] == 6
    assert "Similarity 1.00" in run("compare", "copy", tmp_path / "copy.json")
    run("delete", "default")
    assert run("list", "--json") == ["copy"]


def test_labels_and_tendencies_are_edited(run, llm, journal):
    run("add", journal)
    run("debate")
    rain = run("observations", "--json")[-1]["id"][:8]
    assert run("label", rain, "Comfort:con", "--json")["label"] == "comfort:con"
    assert "no tendency 'joy'" in run("label", rain, "joy", fails=True)
    assert "It rained" in run("forget", rain)
    run("tendency", "play", "--claim", "I love games.", "--cue", "chess")
    run("tendency", "status", "--claim", "I want to be seen.")
    agents = run("tendency", "comfort", "--remove", "--json")
    assert (agents[-1]["cues"], sum(agent["allocation"] for agent in agents)) == (["chess"], pytest.approx(1))
    profile = run("show", "--json")
    assert profile["observation_count"] == 5
    assert set(profile["agents"]) - {tree["id"] for tree in profile["trees"]} == {"play", "status"}


def test_failures_leave_the_stored_model_whole(run, journal, tmp_path, home, monkeypatch):
    assert "no profile 'default'" in run("debate", fails=True)
    run("add", journal)
    before = (home / "arena" / "default.json").read_bytes()
    (tmp_path / "good.txt").write_text("Ran.")
    (tmp_path / "empty.txt").write_text("")
    assert "empty.txt is empty" in run("add", tmp_path / "good.txt", tmp_path / "empty.txt", fails=True)
    assert "validation_split" in run("train", "--validation-split", 1, fails=True)
    assert "no checkpoint" in run("train", "--resume", fails=True)
    assert "no stake" in run("strike", "abc", fails=True)
    monkeypatch.setitem(sys.modules, "onnx", None)
    assert "pip install '.[arena]'" in run("debate", fails=True)
    monkeypatch.setenv("BEACON_BASE_URL", f"http://127.0.0.1:{free_port()}")
    assert "was not reached" in run("debate", fails=True)
    assert (home / "arena" / "default.json").read_bytes() == before


def test_the_demo_is_kept_apart_from_real_life(run, llm, journal, tmp_path):
    assert "fictional" in run("demo", "-o", tmp_path / "demo.html")
    assert "I rang my sister" not in (tmp_path / "demo.html").read_text()  # This judge finds no mark in it.
    assert run("show", "--json")["observation_count"] == 88
    assert run("add", journal, "--json")["profile"] == "default"
    run("delete", "demo")
    run("add", journal, "--name", "demo")
    assert "of your own" in run("demo", fails=True)


def test_stance_by_a_language_model(run, llm, tmp_path):
    pairs = [("is status", "a +status"), ("is comfort", "b -comfort"), ("is status", "c -status=1")]
    lines = [json.dumps({"claim": claim, "statement": statement}) for claim, statement in pairs]
    (file := tmp_path / "pairs.jsonl").write_text("\n".join(lines))
    printed = [tuple(json.loads(line).values()) for line in run("stance", "--jsonl", file).splitlines()]
    assert printed == [("pro", 0.9), ("con", 0.3), ("con", 0)]
    file.write_text(lines[0] + '\n\n{"claim": "x"}')
    assert "line 3" in run("stance", "--jsonl", file, fails=True)


def test_the_manuals_examples_run(run, llm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "journal.md").write_text("# 2025-01-05\nWon a medal +status. Rang Mum +connection")
    (tmp_path / "labelled.csv").write_text(JOURNAL)
    (tmp_path / "incident.txt").write_text("The rollback cured it.")
    (tmp_path / "rivals.yaml").write_text(*blocks("arena.md", "yaml"))
    for line in "".join(blocks("arena.md", "sh")).splitlines():
        if line.startswith("beacon arena") and "serve" not in line:
            run(*shlex.split(line, comments=True)[2:])
    assert run("list", "--json") == ["default", "demo", "outage"]
    exec(*blocks("arena.md", "python"), {})
    assert len(WorldModel.load("ada.json").trees) == 7


def test_a_cleared_label_does_not_return_from_the_metadata(run, tmp_path):
    (tmp_path / "a.json").write_text('[{"id": "a", "content": "Won", "metadata": {"tendency": "status"}}]')
    run("add", tmp_path / "a.json")
    assert run("observations", "--json")[0]["label"] == "status"
    run("label", "a", "")
    assert run("observations", "--json")[0]["label"] is None


@pytest.mark.parametrize("order", [1, -1])
def test_a_whole_model_among_other_files(run, model, tmp_path, order):
    model.save(tmp_path / "ada.json")
    (tmp_path / "more.txt").write_text("Ran far. Swam a mile.")
    counts = run("add", *[tmp_path / "ada.json", tmp_path / "more.txt"][::order], "--json")
    assert (counts["added"], counts["duplicates"], run("show", "--json")["tree_count"]) == (8, 0, 7)


def test_a_new_description_changes_the_claim_that_was_made_from_it(run):
    run("tendency", "play", "--description", "games")
    assert run("tendency", "play", "--description", "sport", "--json")[-1]["template"].endswith("driven by sport.")
