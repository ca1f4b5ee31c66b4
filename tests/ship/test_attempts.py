"""Dispatch and verification, through real git and scripted agents, against the GitHub stand-in."""

import json
from pathlib import Path

from tests.ship.world import is_running

REJECT = "echo 'VERDICT: FAIL'; echo 'REASON: it has no test'"


def test_a_plain_agent_s_edits_are_merged_and_cleaned_up_after(world):
    number = world.issue("worker: echo hello >greeting", title="Greet")
    (world.clone / "mine").write_text("uncommitted")
    assert world.run()[number]["state"] == "merged"
    (pull,) = world.pulls()
    assert (pull["title"], pull["labels"]) == (f"issue-{number}: Greet", [{"name": "beacon"}])
    assert f"Closes #{number}" in pull["body"]
    assert (world.files(), world.branches(), world.marks(number)) == ({"greeting": "hello"}, {"main"}, {"done"})
    assert world.git("branch", "--list", "beacon/*", cwd=world.clone) == ""
    assert world.git("worktree", "list", cwd=world.clone).count("\n") == 0
    assert world.git("status", "--porcelain", cwd=world.clone) == "?? mine"
    runs = json.loads(world.folder.ledger.read_text())["sessions"][0]["issues"]
    assert [run["agent"] for run in runs] == ["junior", "critic"]


def test_three_failures_pass_findings_on_escalate_and_then_block_until_the_label_is_removed(world):
    world.configure(agents=world.config["agents"] | {"sage": world.agent("sage")}, advisor="sage")
    number = world.issue(
        "worker 1: echo COMPLETE",
        "worker 2: echo kept >work",
        "worker 3: touch broken",
        f"reviewer 2: {REJECT}",
        "advisor: echo 'DECISION: RETRY'; echo Mind the $((6 * 7))",
    )
    assert world.run()[number]["state"] == "blocked"
    assert world.runs(number) == ["junior", "junior", "senior"]
    assert "changed nothing" in world.prompt(number, 2)
    assert "the review failed: it has no test" in world.prompt(number, 3)
    assert "Mind the 42" in world.prompt(number, 3)
    (comment,) = world.comments(number)
    assert all(told in comment for told in ("Attempt 1, junior", "Attempt 3, senior", "something is broken"))
    assert (world.files(f"beacon/issue-{number}"), world.pulls()) == ({"work": "kept", "broken": ""}, [])

    world.api("PATCH", f"/issues/{number}", {"body": "worker: rm broken"})
    world.unlabel(number, "beacon:blocked")
    assert world.run()[number]["state"] == "merged"
    assert world.files() == {"work": "kept"}


def test_an_agent_the_advisor_or_a_silent_reviewer_can_hand_an_issue_to_a_person(world):
    world.configure(advisor="senior")
    asks = world.issue("worker: echo Which $((1 + 1)) colours; echo BLOCKED")
    stuck = world.issue("worker: echo STUCK", "advisor: echo 'DECISION: SPLIT into two'")
    unjudged = world.issue("worker: touch a", "reviewer: cat $prompt; echo Looks fine", "VERDICT: PASS")
    assert {number: record["reason"] for number, record in world.run().items()} == {
        asks: "junior says that it needs a person",
        stuck: "the advisor would split the issue",
        unjudged: "its reviewer, critic, gave no VERDICT line",
    }
    assert [len(world.runs(number)) for number in (asks, stuck, unjudged)] == [1, 2, 1]
    assert "Which 2 colours" in world.comments(asks)[0]


def test_only_the_commit_is_tested_and_a_reviewer_s_edits_go_nowhere(world):
    world.configure(max_attempts=1, test_command="touch litter; ! [ -e needy ] || [ -e helper ]")
    cheat = world.issue("worker: touch needy helper; echo helper >.gitignore")
    honest = world.issue(
        "worker: git checkout -qb mine; touch a; git add -A; git -c user.name=a -c user.email=a commit -qm a; touch b",
        "reviewer: touch meddling; echo 'VERDICT: PASS'",
    )
    issues = world.run()
    assert (issues[cheat]["state"], issues[honest]["state"], world.files()) == ("blocked", "merged", {"a": "", "b": ""})


def test_issue_text_reaches_no_shell_and_no_guest_gets_the_token(world, monkeypatch):
    for name in ("GH_TOKEN", "SOME_OTHER_NAME"):
        monkeypatch.setenv(name, world.token)
    world.configure(test_command=f"env >{world.notes}/tests")
    trap = f'$(touch {world.notes}/sprung) `touch {world.notes}/sprung` "; touch {world.notes}/sprung #'
    hook = "$(git rev-parse --git-common-dir)/hooks"
    number = world.issue(
        trap,
        f"worker: env >$notes/worker; touch a; mkdir -p {hook}; cat $notes/hook >{hook}/pre-push",
        "reviewer: env >$notes/reviewer; echo 'VERDICT: PASS'",
        title=f"--help {trap}",
    )
    (world.notes / "hook").write_text(f"#!/bin/sh\ntouch {world.notes}/sprung")
    (world.clone / ".git/hooks").mkdir()
    (world.clone / ".git/hooks/pre-push").touch(0o755)
    assert world.run()[number]["state"] == "merged"
    assert trap in world.prompt(number)
    assert not (world.notes / "sprung").exists()
    kept = [
        *(world.notes / role for role in ("worker", "tests", "reviewer")),
        *filter(Path.is_file, world.folder.path.rglob("*")),
    ]
    assert [path for path in kept if world.token in path.read_text()] == []


def test_an_agent_that_prints_for_ever_is_timed_out_with_its_children(world):
    world.configure(max_attempts=1, agent_timeout_ms=1500)
    number = world.issue("worker: sleep 600 & echo $! >$notes/child; while :; do echo busy; sleep 0.1; done")
    assert "timed out after 1.5 s" in world.run()[number]["reason"]
    assert not is_running(int((world.notes / "child").read_text()))


def test_no_more_than_max_concurrent_run_at_once_and_the_urgent_go_first(world):
    world.configure(max_concurrent=1, max_attempts=1)
    work = "worker: mkdir $notes/seat || touch $notes/crowded; sleep 0.1; rm -r $notes/seat"
    numbers = [world.issue(work), world.issue(work), world.issue(work, labels=["agent:ready", "beacon:urgent"])]
    world.run()
    order = [int(line.split()[0]) for line in (world.notes / "journal").read_text().splitlines()]
    assert (order, (world.notes / "crowded").exists()) == ([numbers[2], *numbers[:2]], False)


def test_spent_quota_goes_to_the_next_agent_and_then_waits_at_no_cost_in_attempts(world):
    number = world.issue("worker: [ -e $notes/refilled ] || { echo 'You have hit your usage limit'; exit 1; }; touch a")
    record = world.run()[number]
    assert (record["state"], record["failures"], world.runs(number)) == ("unclaimed", 0, ["junior", "senior"])
    assert "out of quota" in record["reason"]
    world.folder.quota.unlink()
    (world.notes / "refilled").touch()
    assert world.run()[number]["state"] == "merged"


def test_the_advisor_revises_the_next_phase_at_a_checkpoint_and_a_cycle_holds_up_nothing(world):
    world.configure(advisor="senior")
    first = world.issue("worker: touch a")
    advice = "advisor: echo \"RAISE #2: mind the $((6 * 7))\"; echo 'HOLD #3: too risky'; echo 'HOLD #1: too late'"
    raised = world.issue(f"depends-on: #{first}", "worker: mv a b", advice)
    held = world.issue(f"after #{first}")
    cycle = [world.issue("depends on #5"), world.issue("depends on #4")]
    issues = world.run()
    assert [issues[number]["state"] for number in (first, raised, held)] == ["merged", "merged", "blocked"]
    assert (issues[raised]["complexity"], len(world.runs(raised, "reviewer"))) == ("complex", 2)
    assert "mind the 42" in world.prompt(raised)
    assert (world.runs(0, "advisor"), world.runs(held)) == (["senior"], [])
    assert {issues[number]["reason"] for number in cycle} == {"in a dependency cycle: #4 and #5"}


def test_the_built_in_programs_are_routed_read_and_handed_the_memory(world, install):
    install("codex", """echo '{"type":"turn.failed","error":{"message":"You have hit your usage limit"}}'; exit 1""")
    result = {"is_error": False, "result": "VERDICT: PASS", "usage": {"input_tokens": 30, "output_tokens": 12}}
    install("claude", f"""echo "$*" >{world.notes}/$BEACON_ROLE; touch a; echo '{json.dumps(result)}'""")
    world.configure(agents=None, reviewer=None, memory=True)
    number = world.issue()
    record = world.run()[number]
    assert (record["state"], record["agent"], record["tokens_used"]) == ("merged", "claude-haiku", 84)
    assert "--model sonnet --permission-mode default --tools Read,Glob,Grep " in (world.notes / "reviewer").read_text()
    assert f"--mcp-config {world.folder.memory(number)}/mcp.json" in (world.notes / "worker").read_text()
    assert not world.folder.memory(number).exists()
    assert world.state()["tools"]["codex-spark"] == {"status": "available", "quota_pct": 0}
