import asyncio
import shutil

import pytest

from beacon.cli import main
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
def server(request):
    """The GitHub stand-in, unless a test names `gitea` as this fixture's parameter or its module has its own."""
    return request.getfixturevalue(getattr(request, "param", "github"))


@pytest.fixture
def world(server, tmp_path, monkeypatch):
    world = World(server, tmp_path)
    monkeypatch.setenv("BEACON_FORGE_TOKEN", world.token)
    yield world
    for job in all_jobs(world.folder):
        asyncio.run(job.stop())


@pytest.fixture
def ship(world, monkeypatch, capsys):
    """Runs a command in this process, and returns what it printed."""
    monkeypatch.chdir(world.clone)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main(["ship", *map(str, arguments)])
        return ended.value.code or capsys.readouterr().out

    return run


@pytest.fixture
def anyio_backend():
    return "asyncio"
