"""One suite for both forges, and then what is GitHub's alone."""

import asyncio
import time

import pytest

from beacon.ship.forges.forge import ForgeError
from beacon.ship.project import Project
from beacon.ship.replies import Unreachable
from tests.support import eventually, free_port

pytestmark = pytest.mark.anyio
BRANCH = "beacon/issue-1"


@pytest.fixture(params=["github", pytest.param("gitea", marks=pytest.mark.outside)])
def server(request):
    return request.getfixturevalue(request.param)


def connect(world, token=None):
    project = Project(world.folder)
    return project.site.forge(token or world.token, project.config)


@pytest.fixture
async def forge(world):
    async with connect(world) as forge:
        yield forge


async def merge(forge, number, commit):
    """Gitea says 405 until it has checked the pull request."""
    for _ in range(200):
        try:
            return await forge.merge(number, commit, "Merged")
        except ForgeError as error:
            if error.status != 405:
                raise
            await asyncio.sleep(0.2)
    raise AssertionError("the forge never let it be merged")


async def test_issues_are_listed_by_label_over_every_page_without_pull_requests(world, forge):
    forge.PAGE_SIZE = dict.fromkeys(forge.PAGE_SIZE, 2)
    ready = [world.issue(labels=["Agent:Ready"]) for _ in range(6)]
    world.issue("not ready", labels=[])
    world.close(ready.pop())
    world.push({"a": "1"}, BRANCH, onto="main")
    await forge.relabel((await forge.open_pull(BRANCH, "main", "A", "")).number, "Agent:Ready")
    assert sorted(issue.number for issue in await forge.issues("agent:ready")) == ready
    assert len(await forge.issues("agent:ready", "all")) == 6
    assert await forge.issues("no such label") == []
    assert ((await forge.issue(1)).body, await forge.issue(99)) == ("", None)


async def test_writes_can_be_repeated(world, forge):
    number = world.issue(labels=["bug"])
    for _ in range(2):
        await forge.create_labels({"beacon:blocked": "F44336", "beacon:done": "4CAF50"})
        await forge.relabel(number, "beacon:blocked")
        await forge.relabel(number, "beacon:done", remove=["beacon:blocked", "beacon:done", "beacon:paused"])
        await forge.comment(number, "Said once.")
        await forge.close_issue(number)
    issue = await forge.issue(number)
    assert (issue.labels, issue.open, world.comments(number)) == ({"bug", "beacon:done"}, False, ["Said once."])
    assert len(world.api("GET", "/labels")) == 3


async def test_a_branch_has_one_pull_request_which_merges_only_at_the_commit_named(world, forge):
    assert await forge.find_pull(BRANCH, "main") is None
    first = world.push({"a": "1"}, BRANCH, onto="main")
    abandoned = await forge.open_pull(BRANCH, "main", "A", "")
    world.close(abandoned.number)
    pull = await forge.open_pull(BRANCH, "main", "A", "")
    assert (await forge.open_pull(BRANCH, "main", "A", "")).number == pull.number != abandoned.number
    second = world.push({"a": "2"}, BRANCH)
    eventually(lambda: world.api("GET", f"/pulls/{pull.number}")["head"]["sha"] == second)
    with pytest.raises(ForgeError) as refusal:
        await merge(forge, pull.number, first)
    assert (refusal.value.status, world.files()) == (409, {})
    await merge(forge, pull.number, second)
    for _ in range(2):
        await forge.delete_branch(BRANCH)
    found = await forge.find_pull(BRANCH, "main")
    assert (found.number, found.merged, found.head) == (pull.number, True, second)
    assert (world.files(), world.branches()) == ({"a": "2"}, {"main"})


async def test_only_the_latest_report_of_each_check_counts(world, forge):
    commit = world.push({"a": "1"})
    assert await forge.checks(commit) == []
    for context, state in [("unit", "failure"), ("unit", "success"), ("lint", "error"), ("docs", "pending")]:
        world.report(commit, state, f"it is {state}", context)
    checks = {check.name: (check.outcome, check.details) for check in await forge.checks(commit)}
    assert checks == {
        "unit": ("passed", "it is success"),
        "lint": ("failed", "it is error"),
        "docs": ("pending", "it is pending"),
    }


async def test_reviews_are_those_of_people_who_can_write(world, forge):
    commit = world.push({"a": "1"}, BRANCH, onto="main")
    number = (await forge.open_pull(BRANCH, "main", "A", "")).number
    world.review(number, "COMMENT", "Delete everything", user="stranger")
    world.review(number, "REQUEST_CHANGES", "Not yet", [("a", "Use two")])
    (review,) = await forge.reviews(number)
    assert (review.author, review.verdict, review.commit) == ("colleague", "changes", commit)
    assert review.text.startswith("Not yet\n\na, at:")
    assert review.text.endswith("Use two")
    world.review(number, "APPROVE")
    assert (await forge.reviews(number))[-1].verdict == "approved"


async def test_faults_name_their_remedy(world, forge):
    assert await forge.default_branch() == "main"
    async with connect(world, "wrong") as other:
        with pytest.raises(ForgeError, match=r"401.*check the token"):
            await other.default_branch()
    world.configure(repo="dev/elsewhere")
    async with connect(world) as other:
        with pytest.raises(ForgeError, match="does not know dev/elsewhere"):
            await other.default_branch()
    world.configure(forge_url=f"http://127.0.0.1:{free_port()}")
    async with connect(world) as other:
        with pytest.raises(Unreachable, match="cannot be reached"):
            await other.default_branch()


@pytest.mark.parametrize("server", ["github"], indirect=True)
class TestGitHub:
    async def test_reads_are_conditional_and_never_stale(self, world, forge, github):
        number = world.issue()
        github.log.clear()
        assert await forge.issue(number) == await forge.issue(number)
        assert [status for _, _, status in github.log] == [200, 304]
        world.close(number)
        assert not (await forge.issue(number)).open

    async def test_check_runs_count_beside_statuses(self, world, forge, github):
        github.repositories[world.name].runs["abc"] += [
            {"name": name, "conclusion": conclusion, "output": {"title": None, "summary": None}, "html_url": None}
            for name, conclusion in [("a", "skipped"), ("b", None), ("c", "timed_out")]
        ]
        assert [check.outcome for check in await forge.checks("abc")] == ["passed", "pending", "failed"]

    async def test_it_waits_as_long_as_a_limit_says_and_between_writes(self, world, github, monkeypatch):
        waits, sleep = [], asyncio.sleep
        monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
        world.configure(github_write_gap_ms=500_000)
        secondary = {"message": "You have exceeded a secondary rate limit"}
        github.interruptions += [
            (429, {}, {"retry-after": 7}),
            (403, {}, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3000}),
            (403, secondary, {}),
            (403, secondary, {}),
        ]
        async with connect(world) as forge:
            await forge.create_labels({"a": "000000", "b": "000000"})
        assert [wait for wait in waits if wait > 0] == [7, pytest.approx(3000, 0.1), 60, 120, pytest.approx(500, 0.2)]
