"""What is too large, or made to be slow. A pattern that crawls here takes hours, and so meets the timeout."""

import json
from contextlib import suppress

import pytest

from beacon.arena import Agent, AgentSet, ArenaSettings, Observation, WorldModel, observations, to_argdown, world
from beacon.arena.reading import read_file
from beacon.arena.reading.prose import passages_in
from beacon.core.errors import BeaconError
from tests.arena.test_storage import ORIGINAL
from tests.support import effort

SIZE = effort(130_000, 1 << 20)
RUNS = ["<!--", "```\n", "|a\n", "(", "[", "![a](", "*a ", "`a ", "&#", '." ', ")", " ", "1", "mon", "a\u0301\u0323"]


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


@pytest.mark.fuzz
@pytest.mark.parametrize(
    ("name", "start", "run"),
    [
        *[("a.md", "", run) for run in RUNS],
        *[("a.md", start, run) for start, run in [("# ", "1 "), ("---\na:", "\n"), ("May 1, 2025 1:00:", "1.")]],
        *[("a.txt", "a", "\u0301\u0323"), ("a.txt", ".", ")")],
        *[("a.csv", "", "("), ("a.csv", 'text\n"a"', " "), ("a.csv", "text,date\na,", "-")],
    ],
    ids=ascii,
)
def test_no_file_is_slow_to_read(tmp_path, name, start, run):
    (tmp_path / name).write_text(start + run * (SIZE // len(run)) + "!", encoding="utf-8")
    with suppress(BeaconError):
        found = read_file(tmp_path / name, ArenaSettings.load()).observations
        assert max(len(each.content.encode()) for each in found) <= 280


def test_nor_is_a_name_or_a_claim():
    assert passages_in("Ran", "2025-01-01" * 100_000 + "/")[0].timestamp is None
    assert to_argdown(WorldModel("-/." * 100_000)).startswith("===")


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("a.txt", lambda: "a" * ((16 << 20) + 1), "limit of 16 MiB"),
        ("a.csv", lambda: "a\n" * 200_001, "limit of 200,000 lines"),
        ("a.txt", lambda: "Go. " * 100_001, "limit of 100,000 observations"),
        ("a.json", lambda: json.dumps(["a"] * 100_001), "limit of 100,000 observations"),
        ("a.csv", lambda: "text\n" + "a" * 131_073, "row 2: a cell is over the limit of 131,072"),
        ("a.json", lambda: nested(100_000), "nested more than 200 deep"),
        ("a.json", lambda: f'[{{"content": "a", "metadata": {nested(198)}}}]', "nested more than 200 deep"),
        ("a.json", lambda: json.dumps(ORIGINAL).replace("0.125", "1e308"), "less than or equal to 1000000"),
        ("a.json", lambda: json.dumps(ORIGINAL).replace('"id": "b"', '"id": "a"'), "has the node a twice"),
    ],
)
def test_a_file_over_a_limit_adds_nothing(run, journal, tmp_path, home, name, text, told):
    run("add", journal)
    before = (home / "arena" / "default.json").read_bytes()
    (tmp_path / name).write_text(text())
    assert told in run("add", tmp_path / name, fails=True)
    assert (home / "arena" / "default.json").read_bytes() == before


@pytest.mark.parametrize(
    ("module", "limit", "value", "told"),
    [(observations, "MAX_OBSERVATIONS", 6, "limit of 6 observations"), (world, "MAX_BYTES", 999, "limit of 999 bytes")],
)
def test_a_full_profile_stays_whole(run, journal, tmp_path, monkeypatch, module, limit, value, told):
    run("add", journal)
    monkeypatch.setattr(module, limit, value)
    (tmp_path / "a.txt").write_text("One more.")
    assert told in run("add", tmp_path / "a.txt", fails=True)
    assert run("show", "--json")["observation_count"] == 6


def test_long_tags_are_cut():
    observation = Observation(content="a", source_id="b" * 999, context="c" * 999, label="d" * 999)
    assert {len(observation.source_id), len(observation.context), len(observation.label)} == {280}


def test_tendencies(tmp_path):
    full = AgentSet(Agent(tendency=f"t{number}") for number in range(100))
    with pytest.raises(BeaconError, match="limit of 100 tendencies"):
        full.add(Agent(tendency="another"))
    for name, text, told in [
        ("a.json", json.dumps([f"t{number}" for number in range(101)], indent="\t"), "limit of 100 tendencies"),
        ("a.json", " " * (1 << 20) + "[]", "limit of 1 MiB"),
        ("a.yaml", "a: {cues: &a [b]}\nc: {cues: *a}", "the alias"),
    ]:
        (tmp_path / name).write_text(text)
        with pytest.raises(BeaconError, match=told):
            AgentSet.load(tmp_path / name)


def test_rounds_epochs_and_names(run, journal):
    run("add", journal)
    assert "1 to 1,000 rounds" in run("debate", "--rounds", 1001, fails=True)
    assert "less than or equal to 1000" in run("train", "--epochs", 1001, fails=True)
    assert "1 to 200 characters" in run("add", journal, "--name", "a" * 201, fails=True)
