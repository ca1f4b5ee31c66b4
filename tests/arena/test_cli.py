import json
import re
import sqlite3
import sys
from contextlib import closing

import pytest

from beacon.arena import Observation
from tests.scripted_model import fails
from tests.support import free_port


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
    assert "needs the arena extra" in run("debate", fails=True)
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


def test_a_resumed_run_keeps_its_rule_and_options_wherever_it_was_cut_short(run, llm, journal):
    run("add", journal)
    llm.script(fails(400))
    options = ["--rule", "energy", "--seed", 3, "--epochs", 4]
    run("train", *options, fails=True)
    resumed = run("train", "--resume", "--json")
    assert (resumed["rule"], resumed) == ("energy", run("train", *options, "--json"))
    assert "--resume with --epochs above 4" in run("train", "--resume")
    assert run("train", "--resume", "--epochs", 2, "--json")["metrics"] == resumed["metrics"][:2]
    assert run("train", "--resume", "--epochs", 200, "--patience", 9, "--json")["stopped"] == "converged"
    assert "not MiniLM+DeBERTa" in run("train", "--resume", "--judge", "local", fails=True)


def test_what_is_forgotten_is_kept_nowhere_and_its_near_duplicate_takes_its_stake(run, llm, journal, tmp_path, home):
    (tmp_path / "again.json").write_text('["rang my sister +connection"]')
    run("add", journal, tmp_path / "again.json")
    run("train", "--validation-split", 0.9)
    (gone,) = (each for each in run("observations", "--json") if each["content"].startswith("Rang"))
    run("flip", re.search(r"(\w+) +pro 0.80  Rang.*said 2 times", run("show", "--trees"))[1])
    assert "no observation" in run("forget", "", fails=True)
    run("forget", gone["id"])
    stored = (home / "arena" / "default.json").read_text()
    assert ("Rang" in stored, gone["id"] in stored) == (False, False)
    with closing(sqlite3.connect(home / "arena" / "work" / "default" / "judgements.db")) as cache:
        assert Observation(content=gone["content"]).digest not in "".join(cache.iterdump())
    for _ in ("as it is left", "as it is grown again"):
        assert re.search(r"con 0.80  rang my sister.*flipped]", run("show", "--tree", "connection"))
        run("debate")
    run("forget", run("observations", "--json")[-1]["id"])
    assert {each["tendency"]: each["stakes_placed"] for each in run("tendency", "--json")}["connection"] == 1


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
