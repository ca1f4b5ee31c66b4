"""What stands between a verified commit and the base branch."""

import pytest

from beacon.ship.state import Record
from beacon.ship.steps.work import title_of
from tests.support import eventually

MEDIUM = ["agent:ready", "complexity:medium"]


def head(world, number):
    return world.pulls(number)[0]["head"]["sha"]


def test_no_checks_are_not_green_nor_are_pending_ones(world):
    world.configure(require_ci=True, ci_start_ms=1, ci_timeout_ms=1)
    number = world.issue("worker: touch a")
    assert "CI has reported nothing" in world.run()[number]["reason"]
    world.report(head(world, number), "success", context="lint")
    world.report(head(world, number), "pending", context="unit")
    assert (world.run()[number]["reason"], world.files()) == ("CI is running unit", {})
    world.report(head(world, number), "success", context="unit")
    assert (world.run()[number]["state"], len(world.runs(number))) == ("merged", 1)


def test_ci_failures_conflicts_and_review_comments_go_back_to_an_agent_in_one_pull_request(world):
    world.configure(auto_merge=False)
    number = world.issue("worker: echo $BEACON_ATTEMPT >>$notes/runs; cat $notes/runs >a")
    assert "auto_merge is off" in world.run()[number]["reason"]
    (pull,) = world.pulls()

    world.report(head(world, number), "failure", "line 7 is too long")
    world.run()
    assert "line 7 is too long" in world.prompt(number, 2)

    world.push({"a": "theirs"})
    world.run()
    assert "Resolve the conflicts in a," in world.prompt(number, 3)

    world.configure(auto_merge=True)
    world.review(pull["number"], "REQUEST_CHANGES", comments=[("a", "Count again")])
    assert "colleague asked for changes" in world.run()[number]["reason"]
    assert "Count again" in world.prompt(number, 1)

    world.review(pull["number"], "APPROVE")
    assert world.run()[number]["state"] == "merged"
    assert (world.files(), len(world.pulls())) == ({"a": "1\n2\n3\n1"}, 1)


def test_a_conflict_that_the_agent_leaves_is_never_merged(world):
    world.configure(max_attempts=2)
    numbers = [world.issue(f"worker 1: echo {text} >a") for text in ("one", "two")]
    issues = world.run()
    (blocked,) = (issues[number] for number in numbers if issues[number]["state"] == "blocked")
    assert "conflict markers are left in a" in blocked["reason"]
    assert world.files()["a"] in ("one", "two")


def test_without_a_test_command_ci_sees_the_change_with_the_current_base(world):
    world.configure(require_ci=True, ci_start_ms=1, test_command="")
    number = world.issue("worker: touch left")
    world.run()
    world.report(head(world, number), "success")
    world.push({"right": ""})
    assert world.run()[number]["state"] == "approved"
    assert world.files(f"beacon/issue-{number}").keys() == {"left", "right"}
    assert world.was_always_green()


def test_above_simple_a_merge_takes_a_second_review_or_a_person(world):
    world.configure(max_attempts=1)
    doubter = "reviewer: grep -q 'second[ ]reviewer' $prompt && echo 'VERDICT: FAIL' || echo 'VERDICT: PASS'"
    refused = world.issue("worker: touch a", doubter, labels=MEDIUM)
    unsure = world.issue("worker: touch b", "reviewer: echo 'VERDICT: PASS'; echo 'CONFIDENCE: LOW'")
    assert world.run()[refused]["state"] == "blocked"
    assert "short of a review" in world.issues()[unsure]["reason"]

    world.configure(reviewer="none")
    world.close(unsure)
    medium, _simple = world.issue("worker: touch c", labels=MEDIUM), world.issue("worker: touch d")
    assert "short of a review" in world.run()[medium]["reason"]
    assert world.files() == {"d": ""}
    world.review(world.pulls(medium)[0]["number"], "APPROVE", user="stranger")
    assert world.run()[medium]["state"] == "approved"
    world.review(world.pulls(medium)[0]["number"], "APPROVE")
    assert world.run()[medium]["state"] == "merged"


def test_changes_to_ci_or_to_beacon_wait_for_a_person(world):
    world.configure(protected_paths=["deploy/"])
    world.push({".gitignore": ".beacon/", "Jenkinsfile": "pipeline"})
    changes = ["mkdir -p .github/workflows; touch .github/workflows/ci.yml", "mv Jenkinsfile notes"]
    changes += ["mkdir .beacon; touch .beacon/config.json", "mkdir deploy; touch deploy/key"]
    numbers = [world.issue(f"worker: {change}") for change in changes]
    assert all("a person must merge" in record["reason"] for record in world.run().values())
    assert world.files().keys() == {".gitignore", "Jenkinsfile"}
    assert [world.marks(number) for number in numbers] == [{"blocked"}] * 4
    assert world.git("log", "-2", "--format=%s", head(world, numbers[0])).count("[skip ci]") == 1

    world.api("PUT", f"/pulls/{world.pulls(numbers[0])[0]['number']}/merge", {})
    assert (world.run()[numbers[0]]["state"], world.marks(numbers[0])) == ("merged", {"done"})


@pytest.mark.parametrize("state_is_lost", [False, True])
def test_a_pull_request_that_someone_pushed_to_or_closed_is_not_merged_or_opened_again(world, state_is_lost):
    world.configure(auto_merge=False)
    pushed, closed = world.issue("worker: touch a"), world.issue("worker: touch b")
    world.run()
    world.push({"broken": ""}, f"beacon/issue-{pushed}")
    world.close(world.pulls(closed)[0]["number"])
    world.configure(auto_merge=True)
    if state_is_lost:
        world.folder.state.write_text('{"issues": ')
    issues = world.run()
    assert "someone else has pushed" in issues[pushed]["reason"]
    assert "was closed without a merge" in issues[closed]["reason"]
    assert (world.files(), len(world.pulls())) == ({}, 2)
    assert "broken" in world.files(f"beacon/issue-{pushed}")


@pytest.mark.parametrize("server", ["github", pytest.param("gitea", marks=pytest.mark.outside)], indirect=True)
def test_closing_an_issue_closes_its_pull_request_and_reopening_it_takes_the_work_up(world):
    world.configure(auto_merge=False)
    number = world.issue("worker: echo work >>a")
    pull = world.run()[number]["pr_number"]
    world.close(number)
    assert (world.run(), world.pulls()[0]["state"], world.marks(number)) == ({}, "closed", set())
    assert [f"since #{number} was closed" in comment for comment in world.comments(pull)] == [True]
    world.api("PATCH", f"/issues/{number}", {"state": "open"})
    world.configure(auto_merge=True)
    assert (world.run()[number]["state"], world.files()) == ("merged", {"a": "work\nwork"})


def test_a_base_that_moves_during_the_last_test_is_tested_again(world):
    world.configure(max_attempts=1, auto_merge=False)
    number = world.issue("worker: touch left")
    world.run()
    world.configure(auto_merge=True)
    world.push({"slow": ""})
    with world.running():
        world.at_gate("tests")
        world.push({"right": ""})
        world.open_gate("tests")
        eventually(lambda: world.marks(number) == {"blocked"})
    assert world.was_always_green()


def test_a_change_that_the_base_already_has_is_not_merged_again(world):
    world.configure(auto_merge=False)
    number = world.issue("worker: echo same >a")
    world.run()
    commit = world.push({"a": "same\n"})
    world.configure(auto_merge=True)
    assert "already has the change" in world.run()[number]["reason"]
    assert (world.marks(number), world.pulls()[0]["state"]) == ({"done"}, "closed")
    assert world.git("ls-remote", "origin", "main").startswith(commit)


def test_a_merge_that_the_forge_forgot_is_found_in_the_base(world):
    world.configure(auto_merge=False)
    number = world.issue("worker: touch a")
    pull = world.run()[number]["pr_number"]
    world.files()
    world.git("merge", "--squash", f"origin/beacon/issue-{number}")
    world.git("commit", "-m", f"issue-{number}: A change (#{pull})")
    world.git("push", "origin", "HEAD:main")
    world.close(pull)
    world.folder.state.unlink()
    assert (world.run()[number]["state"], world.marks(number)) == ("merged", {"done"})


def test_a_forge_that_refuses_leaves_the_merge_to_a_person(world, github, monkeypatch):
    monkeypatch.setattr("beacon.ship.steps.land._REFUSALS", 2)
    github.repositories[world.name].protected = True
    number = world.issue("worker: touch a")
    record = world.run()[number]
    assert (record["state"], world.files()) == ("approved", {})
    assert "the forge will not merge it" in record["reason"]


def test_what_a_person_did_to_the_issue_since_the_last_poll_stops_the_merge(world):
    world.configure(poll_ms=600_000)
    closed, blocked, unready = (world.issue(f"worker: gate {name}; touch {name}") for name in "abc")
    retried = world.issue("worker 1: gate d; exit 1", "worker 2: touch d")
    with world.spawn("start", "--until-idle") as process:
        for name in "abcd":
            world.at_gate(name)
        world.close(closed)
        world.unlabel(unready, "agent:ready")
        for number in (blocked, retried):
            world.label(number, "beacon:blocked")
        for name in "abcd":
            world.open_gate(name)
        assert process.wait(90) == 0
    assert (world.files(), world.marks(blocked), world.marks(retried)) == ({}, {"blocked"}, {"blocked"})


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("Fix #6 fallout [skip ci]", "Fix issue #6 fallout (skip ci)"),
        ("[CI SKIP] closes: dev/app#6, reopens !7", "(CI SKIP) closes: issue dev/app#6, reopens issue !7"),
        ("Resolved https://example.org/dev/app/issues/6", "Resolved issue https://example.org/dev/app/issues/6"),
        ("[docs] Fix the prefix #6 added", "[docs] Fix the prefix #6 added"),
    ],
)
def test_a_title_neither_closes_another_issue_nor_turns_ci_off(given, used):
    assert title_of(Record(number=1, title=given)) == f"issue-1: {used}"
