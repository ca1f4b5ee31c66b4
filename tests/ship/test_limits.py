"""What is too large, or made to be slow. A pattern that crawls here takes hours, and so meets the timeout."""

import json

import pytest

from beacon.core.errors import BeaconError
from beacon.ship import jobs, replies
from beacon.ship.agents import crew, prompts
from beacon.ship.agents.programs import Claude, Codex, Gemini
from beacon.ship.classes import by_rules
from beacon.ship.config import load_config
from beacon.ship.discord import _EMBED
from beacon.ship.folder import Folder
from beacon.ship.forges import forge
from beacon.ship.forges.forge import Issue
from beacon.ship.order import prerequisites
from beacon.ship.state import Record
from beacon.ship.steps.work import title_of
from tests.support import effort, eventually

SIZE = effort(300_000, 4 << 20)


def pumped(start, run):
    return start + run * (SIZE // len(run)) + "!"


@pytest.mark.fuzz
@pytest.mark.parametrize(
    ("start", "run"),
    [
        *[("after", run) for run in (" ", "\n", " \n- ", "*", " and", " #1 ", "\n ")],
        *[("", run) for run in ("<!--", "```", "after ", "a-", "aa.", "a/", "fix-", "[skip-", "architectur", "@")],
        *[("after #", "9"), ("[", "a")],
    ],
)
def test_no_issue_is_slow_to_read(start, run):
    text = pumped(start, run)
    issue = Issue(2, text, text)
    assert prerequisites([issue]) in ({}, {2: {1}})
    assert by_rules(issue) == "complex"
    assert len(title_of(Record(title=text))) <= 240
    assert len(Claude("haiku").call(prompts.work(issue, Record(), "", []), True, None).stdin) < 250_000
    assert not _EMBED.match(text)


@pytest.mark.fuzz
@pytest.mark.parametrize(
    ("start", "run"),
    [
        *[("", run) for run in ("\n", " ", "*", "`", "-\n", '{"a":\n', '{"a":', "quota ", "quota-", "exceeded")],
        *[("quota", " "), ("out of ", "a"), ("VERDICT", "*"), ("HOLD #", "9"), ("\n=== ", "1"), ('{"result":', "9")],
    ],
)
def test_no_output_is_slow_to_read(start, run):
    text = pumped(start, run)
    assert [program.answer(text).tokens for program in (Claude("haiku"), Codex(), Gemini())] == [0, 0, 0]
    assert (prompts.verdict(text), prompts.revisions(text)) == (None, [])
    assert not (crew._OUT_OF_QUOTA.search(text))
    assert not (jobs._HEADING.search(text))


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        (".beacon/config.json", " " * (1 << 20) + "{}", "limit of 1 MiB"),
        (".beacon/config.json", "[" * 100_000, "nested more than 200 deep"),
        ("BEACON.md", " " * (1 << 20) + "a", "limit of 1 MiB"),
        ("BEACON.md", "---\na: &a [1]\nrouting: [*a, *a]\n---", "the alias"),
    ],
    ids=["size", "depth", "size of BEACON.md", "alias"],
)
def test_the_configuration(tmp_path, name, text, told):
    Folder(tmp_path).create()
    (tmp_path / name).write_text(text)
    with pytest.raises(BeaconError, match=told):
        load_config(Folder(tmp_path))


def test_an_issue_with_too_many_prerequisites_is_held_and_the_forge_is_not_asked_about_them(world, ship, github):
    world.issue("after " + ", ".join(f"#{number}" for number in range(3, 104)))
    world.issue("after #1")
    github.log.clear()
    assert [one["reason"] for one in json.loads(ship("plan", "--json"))["held"]] == [
        "has more than the limit of 100 prerequisites",
        "depends on #1, which has more than the limit of 100 prerequisites",
    ]
    assert len(github.log) == 2


@pytest.mark.parametrize("kind", ["github", "gitea"])
def test_a_forge_s_answers(world, ship, github, kind):
    world.configure(forge=kind)
    github.interruptions += [(200, bytes(replies.MAX_BYTES + 1), {})]
    assert "larger than the limit of 32 MiB" in ship("plan")
    github.interruptions += [(200, b"[" * 100_000, {})]
    assert "cannot be used (it is not JSON)" in ship("plan")


def test_a_list_without_end(world, ship, github, monkeypatch):
    monkeypatch.setattr(forge, "MAX_PAGES", 3)
    github.interruptions += [(200, {"default_branch": "main"}, {}), *[(200, [], {"link": '<?page=2>; rel="next"'})] * 9]
    assert "more than the limit of 3 pages" in ship("plan")


def test_a_proxy_s_page_in_place_of_the_forge_ends_no_work(world, github):
    world.configure(poll_ms=20)
    number = world.issue("worker: gate agent; touch a")
    with world.running():
        world.at_gate("agent")
        github.interruptions += [(200, b"<h1>Please sign in</h1>", {})] * 6
        eventually(lambda: not github.interruptions)
        world.open_gate("agent")
        world.reaches(number, "merged")
    assert len(world.runs(number)) == 1


def test_what_an_agent_prints_and_writes(world, monkeypatch):
    monkeypatch.setattr(jobs, "_MOST_OUTPUT", 1 << 20)
    world.configure(max_attempts=1)
    (world.notes / "long").write_bytes(b"\xff\0a\n" * 300_000)
    loud = world.issue("worker: cat $notes/long; gate never")
    wordy = world.issue("worker: cat $notes/long >BEACON_RESULT.md; echo BLOCKED")
    odd = world.issue("worker: touch a", title="A\0 \x1b[2J")
    issues = world.run()
    assert ("printed more than 1 MiB" in issues[loud]["reason"], issues[odd]["state"]) == (True, "merged")
    assert (len(issues[wordy]["findings"]) < 70_000, len(world.comments(wordy)[0]) < 7000) == (True, True)
