"""`kill -9` in each state, against a real Gitea."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import httpx2
import pytest

from tests.loopback import Loopback
from tests.ship.world import is_running
from tests.support import eventually

pytestmark = pytest.mark.outside
WORK = "worker: echo work >>work"


@pytest.fixture
def server(gitea):
    return gitea


@pytest.fixture(params=["with state.json", "without"])
def restart(request, world):
    """Call it between the kill and the next start. It says whether the state is lost."""

    def restart():
        if request.param == "without":
            world.folder.state.unlink()
        return request.param == "without"

    return restart


class Tripwire(Loopback):
    """Passes requests on to the forge, and kills `victim` once the forge has acted on one: the worst moment."""

    def __init__(self, target, pattern):
        super().__init__()
        self.client, self.pattern, self.victim = httpx2.Client(base_url=target, timeout=60), pattern, None

    def answer(self, request):
        headers = {"Authorization": request.headers["authorization"]}
        response = self.client.request(request.command, request.path, json=request.body, headers=headers)
        if response.is_success and re.fullmatch(self.pattern, f"{request.command} {request.route}"):
            eventually(lambda: self.victim).kill()
        return response.status_code, response.json() if response.content else None, {}


def kill_at(world, pattern):
    with Tripwire(world.server.url, pattern) as wire:
        world.configure(forge_url=wire.url)
        with world.spawn("start", "--until-idle") as wire.victim:
            assert wire.victim.wait() == -signal.SIGKILL
    world.configure(forge_url=world.server.url)


def assert_shipped_once(world, number, files, runs=1):
    assert world.issues()[number]["state"] == "merged"
    assert (world.files(), len(world.pulls()), len(world.runs(number))) == (files, 1, runs)
    assert (world.marks(number), world.branches()) == ({"done"}, {"main"})
    assert not any(world.folder.workspaces.iterdir())


@pytest.mark.parametrize(
    ("state", "request_made"),
    [
        ("claimed", r"POST .*/issues/1/labels"),
        ("approved", r"POST .*/pulls"),
        ("approved", r"POST .*/merge"),
        ("merged", r"DELETE .*/branches/.*"),
    ],
)
def test_killed_just_after_a_write_to_the_forge(world, restart, state, request_made):
    number = world.issue(WORK)
    kill_at(world, request_made)
    assert world.issues()[number]["state"] == state
    restart()
    world.run()
    assert_shipped_once(world, number, {"work": "work"})


def test_killed_while_gitea_is_merging(world):
    number = world.issue(WORK)

    def holders(parent):
        listing = subprocess.run(["ps", "-eo", "ppid=,pid=,args="], capture_output=True, text=True).stdout
        return re.findall(rf"^ *{parent} +(\d+) sleep", listing, re.M)

    with world.spawn("start") as process:
        (holder,) = eventually(lambda: holders(process.pid), timeout=90)
        time.sleep(0.1)  # For the request to be on its way. The test holds whenever the kill comes.
    world.run()
    with suppress(ProcessLookupError):
        os.kill(int(holder), signal.SIGKILL)
    assert_shipped_once(world, number, {"work": "work"})
    assert world.pulls()[0]["merged"]


def test_killed_while_unclaimed(world, restart):
    number = world.issue(WORK)
    world.ship("pause")
    with world.spawn("start"):
        world.reaches(number, "unclaimed")
    restart()
    world.ship("resume")
    world.run()
    assert_shipped_once(world, number, {"work": "work"})


def test_an_agent_that_is_still_running_is_left_alone(world, restart):
    number = world.issue(f"{WORK}; gate agent; echo more >>work")
    with world.spawn("start"):
        world.at_gate("agent")
        world.reaches(number, "running")
    restart()
    with world.spawn("start", "--until-idle") as second:
        eventually(lambda: world.folder.orchestrator() == second.pid, timeout=90)
        world.reaches(number, "running")
        world.open_gate("agent")
        assert second.wait() == 0
    assert_shipped_once(world, number, {"work": "work\nmore"})


def test_an_agent_that_died_too_is_run_again_on_its_work_at_no_cost_in_attempts(world, restart):
    number = world.issue(f"{WORK}; gate agent")
    with world.spawn("start"):
        agent = world.at_gate("agent")
        world.reaches(number, "running")
    assert "not running" in world.ship("stop").stdout
    assert not is_running(agent)
    restart()
    world.open_gate("agent")
    assert world.run()[number]["attempt"] == 1
    assert_shipped_once(world, number, {"work": "work\nwork"}, runs=2)


def test_killed_while_verifying(world, restart):
    number = world.issue(f"{WORK}; touch slow")
    with world.spawn("start"):
        world.at_gate("tests")
    assert world.issues()[number]["state"] == "verifying"
    restart()
    world.open_gate("tests")
    world.run()
    assert_shipped_once(world, number, {"work": "work", "slow": ""})


def test_killed_while_explaining_a_block(world, restart):
    world.configure(max_attempts=2)
    number = world.issue(f"{WORK}; touch broken")
    kill_at(world, r"POST .*/comments")
    assert world.issues()[number]["state"] == "blocked"
    lost = restart()
    assert world.run()[number]["state"] == "blocked"
    assert (world.marks(number), len(world.runs(number)), len(world.comments(number))) == ({"blocked"}, 2, 1 + lost)
    assert world.files(f"beacon/issue-{number}")["work"] == "work\nwork"


def test_stopped_and_then_started(world, restart):
    number = world.issue(f"{WORK}; gate agent")
    with world.spawn("start") as first:
        agent = world.at_gate("agent")
        second = world.ship("start", check=False)
        assert (second.returncode, second.stderr.count("\n")) == (1, 1)
        assert f"already running here, as process {first.pid}" in second.stderr
        world.ship("stop")
        assert first.wait() == 0
    assert (world.issues()[number]["state"], world.marks(number)) == ("paused", {"in-progress", "paused"})
    assert not is_running(agent)
    restart()
    world.open_gate("agent")
    world.run()
    assert_shipped_once(world, number, {"work": "work\nwork"}, runs=2)


def test_a_new_clone_takes_up_an_open_pull_request(world):
    number = world.issue(WORK)
    kill_at(world, r"POST .*/pulls")
    shutil.rmtree(world.clone)
    world.git("clone", world.remote, world.clone)
    world.configure()
    world.run()
    assert_shipped_once(world, number, {"work": "work"})
