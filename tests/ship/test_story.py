"""The real command against a real Gitea, with all that can go wrong at once."""

import json

import pytest

from tests.ship.world import is_running

pytestmark = pytest.mark.outside


@pytest.fixture
def server(gitea):
    return gitea


def test_ten_issues_end_merged_or_explained_and_the_base_is_never_red(world):
    world.configure(require_ci=True, ci_start_ms=120_000, stall_timeout_ms=8000, max_concurrent=6)
    first = world.issue("worker: echo 1 >first")
    second = world.issue(f"Depends on #{first}", "worker: cat first >second")
    third = world.issue(
        f"blocked by #{second}", "worker: cat second >third", labels=["agent:ready", "complexity:complex"]
    )
    flaky = world.issue("worker 1: echo half >flaky; exit 1", "worker 2: echo whole >>flaky")
    liar = world.issue("worker: touch broken; echo '## Status: DONE' >BEACON_RESULT.md; echo COMPLETE")
    after_liar = world.issue(f"after #{liar}", "worker: touch never")
    hang = world.issue("worker 1: sleep 600 & echo $! >$notes/child; wait", "worker 2: echo woke >hang")
    left, right = world.issue("worker: touch left"), world.issue("worker: touch right")
    untidy = world.issue("worker 1: echo untidy >lint", "worker 2: echo tidy >lint", title="Untidy")
    ignored = world.issue("worker: touch never", labels=[])

    plan = json.loads(world.ship("plan", "--json").stdout)
    assert [[issue["number"] for issue in phase["issues"]] for phase in plan["phases"]] == [
        [first, flaky, liar, hang, left, right, untidy],
        [second, after_liar],
        [third],
    ]
    with world.ci(lambda pull: "failure" if "Untidy" in pull["title"] and len(world.runs(untidy)) == 1 else "success"):
        world.ship("start", "--until-idle")

    issues = {int(n): record for n, record in json.loads(world.ship("status", "--json").stdout)["issues"].items()}
    winner, loser = (left, right) if issues[left]["state"] == "merged" else (right, left)
    merged = [first, second, third, flaky, hang, winner, untidy]
    expected = dict.fromkeys(merged, "merged") | {liar: "blocked", loser: "blocked", after_liar: "unclaimed"}
    assert {number: record["state"] for number, record in issues.items()} == expected
    assert world.was_always_green()
    assert world.files() == {
        **dict.fromkeys(["first", "second", "third"], "1"),
        **{"flaky": "half\nwhole", "hang": "woke", "lint": "tidy", "left" if winner == left else "right": ""},
    }
    assert [(world.marks(number), len(world.pulls(number))) for number in merged] == [({"done"}, 1)] * len(merged)
    assert world.branches() == {"main", f"beacon/issue-{liar}", f"beacon/issue-{loser}"}
    assert (world.runs(liar), world.pulls(liar), world.marks(liar)) == (["junior", "junior", "senior"], [], {"blocked"})
    assert "something is broken" in world.comments(liar)[0]
    assert "left clashes with right" in world.comments(loser)[0]
    assert issues[after_liar]["reason"] == f"depends on #{liar}, which is blocked"
    assert "stalled" in world.prompt(hang, attempt=2)
    assert not is_running(int((world.notes / "child").read_text()))
    assert "line 7 is too long" in world.prompt(untidy, attempt=2)
    assert (len(world.runs(third, "reviewer")), world.runs(ignored), world.marks(ignored)) == (2, [], set())
    assert world.git("status", "--porcelain", cwd=world.clone) == ""
