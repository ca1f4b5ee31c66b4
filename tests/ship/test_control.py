"""The operator's commands, the event queue, and files that the shell-script Beacon wrote."""

import json
import os
import subprocess

import pytest

from beacon.ship.events import Queue
from tests.ship.world import is_running
from tests.support import eventually, free_port


def writes(github):
    return [entry for entry in github.log if entry[0] != "GET"]


def test_init_writes_what_it_detects_once_and_makes_the_labels(world, ship):
    world.folder.config.unlink()
    world.git("remote", "set-url", "origin", f"{world.server.url}/dev/{world.name}.git", cwd=world.clone)
    (world.clone / "go.mod").touch()
    ship("init")
    written = json.loads(world.folder.config.read_text())
    assert (written["forge_url"], written["repo"]) == (world.server.url, f"dev/{world.name}")
    assert (written["test_command"], world.state()["version"]) == ("go test ./...", 1)
    world.configure()
    assert json.loads(ship("init", "--json"))["labels_made"]
    assert json.loads(world.folder.config.read_text()) == world.config
    assert {label["name"]: label["color"] for label in world.api("GET", "/labels")}["beacon:blocked"] == "F44336"


def test_plan_changes_nothing_and_says_what_is_held(world, ship, github):
    world.configure(excluded_labels=["Wontfix"], excluded_issues=["#6"])
    world.issue("blocks #2", title="\x1b[31mFirst")
    world.issue("Redesign it all", labels=["agent:ready"])
    world.issue(labels=["agent:ready", "beacon:blocked"])
    world.issue("depends on #3")
    world.issue(labels=["agent:ready", "wontfix"])
    world.issue()
    world.issue("after #5")
    world.issue("after #99")
    github.log.clear()
    before = sorted(world.clone.rglob("*"))
    plan = json.loads(ship("plan", "--json"))
    assert [[(one["number"], one["complexity"], one["tool"]) for one in p["issues"]] for p in plan["phases"]] == [
        [(1, "simple", "junior")],
        [(2, "complex", "junior")],
    ]
    assert {one["number"]: one["reason"] for one in plan["held"]} == {
        3: "blocked: see `beacon ship retry 3`",
        4: "depends on #3, which is blocked",
        7: "depends on #5, which has the label Wontfix",
        8: "depends on #99, which does not exist",
    }
    assert "\ufffd[31mFirst" in ship("plan")
    assert (writes(github), sorted(world.clone.rglob("*"))) == ([], before)


@pytest.mark.parametrize(
    ("change", "token", "told"),
    [
        ({}, "", "set BEACON_FORGE_TOKEN"),
        ({}, "wrong", "check the token"),
        ({"max_concurrent": 51}, None, "max_concurrent: Input should be less than or equal to 50"),
        ({"test_comand": "make"}, None, "did you mean test_command?"),
        ({"reviewer": "nobody"}, None, "names nobody, but the agents are junior, senior and critic"),
        ({"agents": None, "reviewer": None}, None, "cannot find claude, codex or gemini"),
        ({"discord_channel_id": 1}, None, "set BEACON_DISCORD_TOKEN"),
    ],
)
def test_a_bad_set_up_is_one_line_before_anything_changes(world, ship, github, monkeypatch, change, token, told):
    world.configure(**change)
    monkeypatch.setenv("BEACON_FORGE_TOKEN", world.token if token is None else token)
    before = sorted(world.clone.rglob("*"))
    error = ship("start", "--until-idle")
    assert told in error
    assert ("\n" in error, writes(github), sorted(world.clone.rglob("*"))) == (False, [], before)


def test_pause_skip_and_retry_work_with_nothing_running_and_a_skip_outlasts_the_state(world, ship):
    skipped, other = world.issue("worker: touch a"), world.issue("worker: echo Hello $((6 * 7)); touch b")
    ship("pause")
    ship("skip", f"#{skipped}")
    status = json.loads(ship("status", "--json"))
    assert (status["paused"], status["excluded_issues"], status["running"]) == (True, [skipped], False)
    assert "waits for `beacon ship resume`" in ship("start", "--until-idle")
    assert "nothing has been run" in ship("logs", other)
    world.folder.state.unlink()
    world.run()
    assert world.files() == {"b": ""}
    assert "Hello 42" in ship("logs", other)
    ship("retry", skipped)
    assert json.loads(ship("start", "--until-idle", "--json"))["stats"]["completed"] == 2


def test_a_skipped_agent_finishes_without_a_merge_and_a_closed_issue_s_is_killed(world, ship):
    world.configure(poll_ms=100)
    skipped, closed = world.issue("worker: gate one; touch a"), world.issue("worker: touch b; gate two")
    with world.running():
        world.at_gate("one")
        agent = world.at_gate("two")
        ship("skip", skipped)
        world.close(closed)
        world.open_gate("one")
        eventually(lambda: closed not in world.issues() and world.issues()[skipped]["reason"] == "it is skipped")
        assert (is_running(agent), world.pulls(), world.marks(closed)) == (False, [], set())
        ship("retry", skipped)
        world.reaches(skipped, "merged")
    assert len(world.runs(skipped)) == 1
    assert world.git("ls-tree", "--name-only", f"beacon/issue-{closed}", cwd=world.clone).split() == ["b", "check.sh"]


def test_an_event_stays_queued_until_the_forge_is_back(world, github, capsys):
    world.configure(poll_ms=50)
    number, queue = world.issue(labels=[]), Queue(world.folder)
    with world.running():
        eventually(world.folder.state.exists)
        github.interruptions += [(502, {}, {})] * 100_000
        event = queue.put("skip", number)
        eventually(lambda: len(github.interruptions) < 99_997)
        assert (queue.pending(), world.state()["excluded_issues"]) == ([event], [number])
        github.interruptions.clear()
        eventually(lambda: not queue.pending())
    assert world.marks(number) == {"skipped"}
    assert capsys.readouterr().err.count("Waiting for the forge") == 1


def test_files_of_the_shell_script_beacon_are_taken_up(world):
    done, labelled, excluded = (world.issue("worker: touch redone") for _ in range(3))
    forced = world.issue("worker: touch forced", f"depends on #{excluded}", labels=["complexity:simple"])
    world.label(done, "beacon:in-progress")
    world.label(labelled, "beacon:blocked")
    workspace = world.folder.workspaces / f"issue-{done}"
    world.git("worktree", "add", "-b", f"beacon/issue-{done}", workspace, cwd=world.clone)
    (workspace / "earlier").touch()
    (workspace / "BEACON_RESULT.md").write_text("## Status: DONE")
    old = {"state": "running", "complexity": "", "agent": "codex-spark", "attempt": 1, "pane_id": "%3", "theirs": 1}
    state = {"version": 1, "started_at": "2026-04-01T10:00:00Z", "excluded_issues": [str(excluded)]}
    state |= {"issues": {f"issue-{done}": old, str(labelled): old}, "stats": {"total_completed_all_time": 7}}
    world.folder.state.write_text(json.dumps(state))
    events = [("unknown", "", 3), ("verify", str(done), 2), ("force_dispatch", f"issue-{forced}", 1)]
    world.folder.queue.write_text(json.dumps([{"type": t, "issue": n, "priority": p} for t, n, p in events]))
    assert [event.priority for event in Queue(world.folder).pending()] == [1, 2, 3]
    issues = world.run()
    assert (world.files().keys(), issues[labelled]["state"]) == ({"earlier", "forced"}, "blocked")
    assert (issues[done]["theirs"], world.state()["stats"]["completed"], Queue(world.folder).pending()) == (1, 9, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("state.json", '{"version": 2, "issues": []}'),
        ("config.json", '{"version": 2, "agents": []}'),
        ("event-queue.json", '[{"version": 2, "priority": "high"}]'),
        ("quota.json", '{"junior": {"version": 2}}'),
        ("token-ledger.json", '{"version": 2}'),
    ],
)
def test_a_file_from_a_later_version_is_refused_and_kept(world, ship, name, text):
    world.issue("worker: touch a")
    (world.folder.path / name).write_text(text)
    assert f"{name} has a format above 1, from a later Beacon" in ship("start", "--until-idle")
    assert (world.folder.path / name).read_text() == text


def test_status_says_that_the_state_is_damaged_and_leaves_it(world):
    world.folder.state.write_text('{"issues": ')
    assert "state.json is damaged" in world.ship("status").stderr
    assert world.folder.state.read_text() == '{"issues": '


def test_an_agent_or_a_route_that_cannot_be_used_is_reported(world, capsys):
    world.configure(agents=world.config["agents"] | {"ghost": {"command": ["absent"]}}, routing={"docs": ["junoir"]})
    world.run()
    told = capsys.readouterr().err
    assert "ghost is left out: cannot find absent" in told
    assert "routing names junoir, but the agents are junior," in told


def test_an_unreachable_forge_is_one_line(world, ship):
    world.configure(forge_url=f"http://127.0.0.1:{free_port()}")
    assert "cannot be reached" in ship("plan")


@pytest.mark.outside
def test_tmux_shows_each_running_issue(world, programs, monkeypatch, tmp_path_factory):
    if not (programs / "tmux").exists():
        pytest.skip("tmux is not installed")
    monkeypatch.delenv("TMUX", raising=False)
    monkeypatch.setenv("TMUX_TMPDIR", str(tmp_path_factory.mktemp("t")))

    def tmux(*arguments):
        return subprocess.run(["tmux", *arguments], capture_output=True, text=True, env=os.environ).stdout

    world.configure(tmux=True)
    number = world.issue("worker: echo Watch $((6 * 7)); gate agent; touch a")
    try:
        with world.running():
            world.reaches(number, "running")
            eventually(lambda: "Watch 42" in tmux("capture-pane", "-p", "-t", world.issues()[number]["pane_id"]))
            assert world.token not in tmux("show-environment", "-g")
            world.open_gate("agent")
            eventually(lambda: not tmux("list-panes", "-a"))
    finally:
        tmux("kill-server")
