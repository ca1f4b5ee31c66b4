"""Order, classes and routing."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beacon.core.models.model import Model
from beacon.core.models.settings import ModelSettings
from beacon.ship.agents.roster import Roster
from beacon.ship.classes import Classifier, by_rules
from beacon.ship.config import Config
from beacon.ship.folder import Folder
from beacon.ship.forges.forge import Issue
from beacon.ship.order import layers, prerequisites
from beacon.ship.state import Record
from tests.scripted_model import ScriptedModel, fails, says


@pytest.mark.parametrize(
    ("body", "needs"),
    [
        ("depends-on: #2", {1: {2}}),
        ("**Depends on:** #2, #3 and #4", {1: {2, 3, 4}}),
        ("Blocked by:\n- [ ] #2\n- [x] #3\n\nSee #4", {1: {2, 3}}),
        ("Do this after #2. Blocks #3", {1: {2}, 3: {1}}),
        ("It crashes after a while, as in #2. This unblocks #3", {}),
        ("```\nafter #2\n```\n<!-- e.g. depends on #3 --> depends on other/repo#4", {}),
    ],
)
def test_order_is_read_from_the_text(body, needs):
    assert prerequisites([Issue(1, "A change", body)]) == needs


@given(st.dictionaries(st.integers(1, 8), st.sets(st.integers(1, 10), max_size=3)))
def test_an_issue_follows_its_prerequisites_and_is_held_only_by_one_that_is_held(needs):
    phases, held = layers(needs, {9: "is blocked"})
    assert sorted([*phases, *held]) == sorted(needs)
    for number, phase in phases.items():
        assert not needs[number] & {9, *held}
        assert phase == 1 + max((phases[other] for other in needs[number] & phases.keys()), default=0)
    assert all(needs[number] & {9, *held} for number in held)


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        ("Fix a typo", "", "simple"),
        ("Crash on empty input", "In src/parse.py, e.g. with version 1.2, text.strip() is missing.", "simple"),
        ("Make it faster", "", "medium"),
        ("Add a flag", "Touches cli.py, api.py, main.py and util.py", "medium"),
        ("Fix a typo", "And rewrite the parser", "complex"),
    ],
)
def test_the_stated_rules(title, body, expected):
    assert by_rules(Issue(1, title, body)) == expected


@pytest.mark.anyio
async def test_a_label_outranks_the_model_which_is_asked_once_and_the_rules_stand_in_for_it(capsys):
    records = [Record() for _ in range(4)]
    with ScriptedModel() as server, Model(ModelSettings.load(base_url=server.url, model="judge")) as model:
        server.script(says({"complexity": "complex"}), fails(400))
        classifier = Classifier(model)
        await classifier.classify(Issue(1, "Rewrite", labels=frozenset(["complexity:simple"])), records[0])
        for record in (records[1], *records[1:]):
            await classifier.classify(Issue(2, "Fix a typo"), record)
    assert [(record.complexity, record.classified_by, record.task_type) for record in records] == [
        ("simple", "label", "simple_code"),
        ("complex", "judge", "complex"),
        *[("simple", "rules", "mechanical")] * 2,
    ]
    assert len(server.requests) == 2
    assert "Rules are sorting" in capsys.readouterr().err


@pytest.fixture
def pick(tmp_path, install):
    for name in ("claude", "codex", "gemini"):
        install(name)
    folder = Folder(tmp_path)
    folder.create()

    def pick(quota, day=None, config=None, **record):
        day = day or datetime.now(UTC).date().isoformat()
        folder.quota.write_text(json.dumps({t: {"quota_pct": left, "reset_date": day} for t, left in quota.items()}))
        agent = Roster(config or Config(), folder).pick(Record(**{"task_type": "simple_code"} | record))
        return agent and agent.name

    return pick


def test_routing_follows_class_and_quota(pick, programs):
    assert [pick({}, task_type=kind) for kind in ("simple_code", "medium_code", "complex", "docs")] == [
        *("codex-spark", "codex-gpt", "claude-sonnet", "gemini")
    ]
    assert pick({"codex-spark": 10, "gemini": -1}) == "gemini"
    assert pick({"codex-spark": 10, "gemini": 0}) == "claude-haiku"
    assert pick({"codex-spark": 10, "gemini": 0, "claude": 0}) == "codex-spark"
    assert pick({"codex-spark": 0, "gemini": 0, "claude": 0}) is None
    assert pick({"codex-spark": 0}, day="2020-01-01") == "codex-spark"
    assert pick({}, config=Config(routing={"simple_code": ["claude-opus"]})) == "claude-opus"
    (programs / "codex").unlink()
    assert pick({}) == "gemini"


def test_the_second_failure_brings_the_next_stronger_agent(pick):
    assert pick({}, agent="codex-spark", attempt=1, failures=1) == "codex-spark"
    assert pick({}, agent="claude-haiku", attempt=2, failures=2) == "claude-sonnet"
    assert pick({}, agent="claude-sonnet", attempt=2, failures=2) == "claude-opus"
    assert pick({}, agent="claude-sonnet", attempt=3, failures=2) == "claude-sonnet"
    assert pick({"claude": 0}, agent="codex-gpt", attempt=2, failures=2) == "codex-gpt"


def test_a_dispatch_is_charged_by_class_except_to_claude(tmp_path):
    roster = Roster(Config(), Folder(tmp_path))
    for name in ("gemini", "claude-haiku"):
        for complexity in ("simple", "medium", "complex"):
            roster.charge(roster.agents[name], complexity)
    assert (roster.tools()["gemini"].quota_pct, roster.tools()["claude"].quota_pct) == (74, -1)
