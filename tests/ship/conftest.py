import asyncio
import shutil

import pytest

from beacon.ship.agents.crew import all_jobs
from tests.ship.gitea_server import running_gitea
from tests.ship.github_server import GitHubServer
from tests.ship.world import World

GITEA = shutil.which("gitea")
PROGRAMS = "git sh cat sed mv rm mkdir touch sleep env grep ps tail ls tmux".split()


@pytest.fixture(scope="session")
def gitea():
    if not GITEA:
        pytest.skip("gitea is not on PATH")
    with running_gitea(GITEA) as server:
        yield server


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The whole of PATH, so that no test can reach a real agent or `gh`. Nor does git see the developer's settings."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in PROGRAMS:
        if found := shutil.which(name):
            (folder / name).symlink_to(found)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("GH_TOKEN", raising=False)
    return folder


@pytest.fixture
def install(programs):
    """Puts a shell script on PATH."""

    def write(name, script=""):
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)

    return write


@pytest.fixture
def github(tmp_path):
    with GitHubServer(tmp_path / "github") as server:
        yield server


@pytest.fixture
def server(github):
    """A module that wants Gitea has a `server` of its own."""
    return github


@pytest.fixture
def world(server, tmp_path, monkeypatch):
    world = World(server, tmp_path)
    monkeypatch.setenv("BEACON_FORGE_TOKEN", world.token)
    yield world
    for job in all_jobs(world.folder):
        asyncio.run(job.stop())


@pytest.fixture
def anyio_backend():
    return "asyncio"
