"""Valid files, answers and output, made a little wrong. Each is used, or refused with a `BeaconError`."""

import asyncio
import json
from contextlib import suppress

import pytest
from pydantic_core import to_json

from beacon.core.errors import BeaconError
from beacon.ship.agents import prompts
from beacon.ship.agents.programs import Claude, Codex, Gemini
from beacon.ship.agents.roster import Roster
from beacon.ship.classes import by_rules
from beacon.ship.config import Config, load_config
from beacon.ship.discord import Discord
from beacon.ship.events import Queue
from beacon.ship.folder import Folder
from beacon.ship.forges.forge import Issue
from beacon.ship.forges.site import Site, site_of
from beacon.ship.order import layers, prerequisites
from beacon.ship.state import Record, load_state, save_state
from beacon.ship.views import plan_lines, status_lines
from tests.loopback import Loopback
from tests.manual import ROOT
from tests.mutation import ODD_VALUES, mutated_bytes, mutated_json
from tests.support import effort

pytestmark = pytest.mark.fuzz

SAMPLE = ROOT / "tests" / "promises" / "samples" / "ship"
ODD = [*ODD_VALUES, "\ud800", "~nobody/a", "'", "http://[", "issue-" + "9" * 5000]
USER = {"login": "dev"}
LABEL = {"id": 1, "name": "agent:ready"}
ISSUE = {"number": 1, "title": "A", "body": "after #2", "state": "open", "labels": [LABEL], "pull_request": None}
BRANCH = {"sha": "abc", "label": "b", "repo_id": 1}
PULL = {"number": 2, "state": "closed", "head": BRANCH, "base": BRANCH, "user": USER, "merged": True, "mergeable": None}
STATUS = {"id": 1, "context": "ci", "state": "success", "status": "success", "description": "", "target_url": None}
REVIEW = {"id": 1, "state": "COMMENT", "user": USER, "body": "No", "commit_id": "abc", "author_association": "OWNER"}
ANSWERS = {
    "app": {"default_branch": "main"},
    "labels": [LABEL],
    "issues": [ISSUE],
    "1": ISSUE,
    "pulls": [PULL],
    **dict.fromkeys(("2", "b"), PULL),
    "comments": [{"body": "Why?", "path": "a", "diff_hunk": "@@"}],
    "reviews": [REVIEW, REVIEW | {"state": "APPROVED", "dismissed": False}],
    "assignees": [USER],
    "status": {"statuses": [STATUS]},
    "statuses": [STATUS],
    "check-runs": {"check_runs": [{"name": "a", "conclusion": None, "output": {"title": "T"}, "html_url": None}]},
    "merge": {"message": "No"},
    "messages": [
        {"id": "5", "author": {"id": "42"}, "content": "work on #1"},
        {"id": "6", "author": {"id": "7"}, "webhook_id": "7", "embeds": [{"title": "[dev/app] Issue closed: #1"}]},
    ],
}
OUTPUT = [
    {"subtype": "success", "is_error": False, "result": "VERDICT: PASS\nHOLD #1: no", "usage": {"input_tokens": 3}},
    {"type": "item.completed", "item": {"type": "agent_message", "text": "COMPLETE"}},
    {"type": "turn.completed", "usage": {"output_tokens": 1}},
    {"type": "turn.failed", "error": {"message": "usage limit"}},
    {"response": "Hi", "stats": {"models": {"m": {"tokens": {"total": 7}}}}, "error": {"code": 429}},
]


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path)
    folder.create()
    return folder


def spoiled(chance, sample):
    if chance.random() < 0.2:
        return mutated_bytes(chance, json.dumps(sample).encode())
    return json.dumps(mutated_json(chance, sample, ODD)).encode()


class Babbler(Loopback):
    """Both forges and Discord, with every second answer wrong."""

    def __init__(self, chance):
        super().__init__()
        self._chance = chance

    def answer(self, request):
        chance, sample = self._chance, ANSWERS[request.route.rpartition("/")[2]]
        if chance.random() < 0.5:
            return 200, sample, {}
        link = {"link": chance.choice(['<http://[>; rel="next"', "<", ";"])} if chance.random() < 0.1 else {}
        return chance.choice([200] * 9 + [301, 401, 404, 409, 422, 500]), spoiled(chance, sample), link


def test_the_configuration(chance, folder):
    sample = Config.model_validate_json((SAMPLE / "config.json").read_bytes()).model_dump()
    matter = b"routing:\n  docs: [gemini]\nquota_thresholds: {low: 5}\nstall_timeout_ms: 5\nday: 2026-03-09\n"
    used = 0
    for _ in range(effort(100, 5000)):
        folder.config.write_bytes(spoiled(chance, sample))
        given = mutated_bytes(chance, matter) if chance.random() < 0.3 else matter
        (folder.root / "BEACON.md").write_bytes(b"---\n%b\n---" % given)
        with suppress(BeaconError):
            config = load_config(folder)
            site_of("", config).git_credentials("token")
            roster = Roster(config, folder)
            roster.quota.rest("any", True, config.quota_rest_ms)
            calls = [agent.program.call("", False, None) for agent in roster.agents.values()]
            assert "\0" not in " ".join([config.test_line, *(word for call in calls for word in call.command)])
            used += 1
    assert used


def test_the_stored_files(chance, folder):
    samples = {
        path: json.loads((SAMPLE / path.name).read_bytes()) for path in (folder.state, folder.queue, folder.quota)
    }
    roster = Roster(Config(), folder)
    for _ in range(effort(40, 3000)):
        for path, sample in samples.items():
            path.write_bytes(spoiled(chance, sample))
        with suppress(BeaconError):
            state = load_state(folder)
            state.begin_session()
            for event in Queue(folder).pending():
                event.apply(state)
            state.count("completed")
            roster.charge(roster.agents["gemini"], "simple")
            state.tools = roster.tools()
            assert status_lines(state, running=True) + plan_lines(state.plan, "ready")
            save_state(folder, state)
            assert load_state(folder).issues.keys() == state.issues.keys()


def test_issue_text(chance):
    words = ["depends on", "Blocked-by:", "after", "blocks", "#1", "#2", "#3", "#0", "#٣", "#" + "9" * 5000, "and", ","]
    words += ["\n- [x]", "\n", "```", "<!--", "-->", "**", "a.py", "\0", "issues"]
    for _ in range(effort(200, 20_000)):
        issues = [Issue(n, "", " ".join(chance.choices(words, k=chance.randrange(15)))) for n in (1, 2, 3)]
        needs = prerequisites(issues)
        phases, held = layers(needs, {})
        assert sorted([*phases, *held]) == sorted(needs)
        assert all(phases.get(earlier, 0) < phases[number] for number in phases for earlier in needs[number])
        assert by_rules(issues[0]) in ("simple", "medium", "complex")


def test_an_agent_s_output_can_be_kept_in_the_state(chance):
    for _ in range(effort(200, 20_000)):
        output = b"\n".join(spoiled(chance, line) for line in chance.sample(OUTPUT, 2)).decode(errors="replace")
        for program in (Claude("haiku"), Codex(), Gemini()):
            answer = program.answer(output)
            record = Record(findings=answer.text, reason=answer.error, tokens_used=answer.tokens)
            assert Record.model_validate_json(to_json(record)).tokens_used == answer.tokens < 2**63
            assert all(number < 10**9 for _, number, _ in prompts.revisions(answer.text))


@pytest.mark.anyio
@pytest.mark.parametrize("kind", ["github", "gitea"])
async def test_a_forge_s_answers(chance, kind):
    with Babbler(chance) as server:
        async with Site(kind, server.url, "dev/app", "").forge("token", Config(github_write_gap_ms=0)) as forge:
            calls = [
                *[(forge.default_branch,), (forge.issues, "agent:ready"), (forge.close_issue, 1), (forge.pull, 2)],
                *[(forge.comment, 1, "A"), (forge.create_labels, {"a": "000000"}), (forge.relabel, 1, "agent:ready")],
                *[(forge.open_pull, "b", "main", "A", ""), (forge.find_pull, "b", "main"), (forge.checks, "abc")],
                *[(forge.reviews, 2), (forge.merge, 2, "abc", "A"), (forge.delete_branch, "b")],
            ]
            for call, *arguments in calls * effort(4, 200):
                with suppress(BeaconError):
                    assert to_json(await asyncio.wait_for(call(*arguments), 60))


@pytest.mark.anyio
async def test_discord_s_answers(chance, folder):
    with Babbler(chance) as server:
        config = Config(discord_channel_id="1", discord_allowed_users=["42"])
        discord = Discord(server.url, "token", config, folder, "dev/app", str)
        for _ in range(effort(30, 1000)):
            discord._seen.channels["1"] = 0
            folder.queue.unlink(missing_ok=True)
            await discord.round()
            assert {event.type for event in Queue(folder).pending()} <= {
                *("force_dispatch", "closed_issue", "webhook_parse_failure")
            }
