"""Each way to install Beacon, outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest

from tests.air.conftest import OTHERS_VARIABLES
from tests.air.open_meteo import OpenMeteo
from tests.installs import copy_of_tree, environment, run
from tests.local_models import MODELS
from tests.manual import ROOT
from tests.ship.github_server import IDENTITY, GitHubServer
from tests.ship.world import World
from tests.support import REPORT, serving

pytestmark = [pytest.mark.outside, pytest.mark.timeout(900)]

UV = shutil.which("uv", path=f"{os.environ['PATH']}{os.pathsep}{ROOT / '.tools' / 'bin'}")
LOCK = str(ROOT / "requirements.lock")
FIRST_COMMANDS = {
    name: arguments
    for name, *arguments in map(
        shlex.split, re.findall(r"^\| `beacon (.+?)` \|", (ROOT / "README.md").read_text(), re.M)
    )
}
"""Those that the README gives for the other four apps."""


@dataclass
class Install:
    folder: Path

    @property
    def program(self):
        return self.folder / "venv" / "bin" / "beacon"

    def env(self, **variables):
        """The PATH has git and no coding agent."""
        return environment(PATH=str(self.folder / "tools"), **variables)

    def beacon(self, *arguments, cwd=None, **variables):
        return run(self.program, *arguments, cwd=cwd or self.folder, env=self.env(**variables))

    def first(self, app, **options):
        return self.beacon(app, *FIRST_COMMANDS[app], **options)

    def advice(self, app, cwd=None, **variables):
        """The command that an app's refusal names, which must be all that it prints."""
        command, env = [self.program, app, *FIRST_COMMANDS[app]], self.env(**variables)
        done = subprocess.run(command, cwd=cwd or self.folder, env=env, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (1, ""), done.stderr
        refusal = re.fullmatch(rf"beacon: .* needs the {app} extra: run `(.+)`\n", done.stderr)
        assert refusal, done.stderr
        return shlex.split(refusal[1])


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    if not UV:
        pytest.skip("uv is not installed")
    folder = copy_of_tree(tmp_path_factory.mktemp("repository"))
    env = environment(GIT_CONFIG_GLOBAL=os.devnull, **IDENTITY)
    run("sh", "-ec", "git init; git add --all; git commit --message Beacon", cwd=folder, env=env)
    return folder


@pytest.fixture(scope="module")
def dist(repository, tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--out-dir", folder, cwd=repository)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def install(request, repository, dist, tmp_path_factory):
    """Makes an install with some extras. The wheel's environment has pip, and the other only uv."""
    source = next(dist.glob("*.whl")).as_uri() if request.param == "wheel" else f"git+{repository.as_uri()}"

    def make(extras=""):
        made = Install(tmp_path_factory.mktemp("install"))
        (made.folder / "tools").mkdir()
        for tool in map(shutil.which, ("git", "sh")):
            (made.folder / "tools" / Path(tool).name).symlink_to(tool)
        run(UV, "venv", "venv", *["--seed"] * (request.param == "wheel"), cwd=made.folder)
        requirement = f"beacon-fieldkit{extras} @ {source}"
        run(UV, "pip", "install", "--python", "venv", "--constraint", LOCK, requirement, cwd=made.folder)
        return made

    return make


@pytest.fixture
def world(tmp_path):
    """A project with some code and a labelled issue, on a stand-in for GitHub."""
    with GitHubServer(tmp_path / "github") as github:
        world = World(github, tmp_path)
        world.issue("Try three times.", title="Retry more often")
        (world.clone / "uploads.py").write_text('def retry_upload(file):\n    """Failed uploads are retried here."""\n')
        yield world


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    """air would take up another program's key, and call that program's service."""
    for name in OTHERS_VARIABLES:
        monkeypatch.delenv(name, raising=False)


def assert_serves_its_page(http):
    assets = re.findall(r'(?:src|href)="\.?(/assets/[^"]+)"', http.get("/").raise_for_status().text)
    assert {Path(asset).suffix for asset in assets} >= {".js", ".css"}
    assert all(http.get(asset).raise_for_status().content for asset in assets)


def assert_field_and_air_work(install):
    """They need no extra."""
    options = {"program": ["env", "-C", install.folder, "-u", "PYTHONPATH", install.program]}
    with serving(command="demo", **options) as demo, httpx2.Client(base_url=demo.url, timeout=60) as http:
        assert_serves_its_page(http)
        state = http.get("/state").json()
        assert all(state[board] for board in ("pending", "medevacs", "consumption", "events"))
    assert "2B (2 urgent surgical)" in install.beacon("ask", REPORT)
    with OpenMeteo() as meteo:
        assert "Chennai" in install.first("air", **meteo.environment)
        with (
            serving(command="air serve", env=meteo.environment, **options) as air,
            httpx2.Client(base_url=air.url, timeout=60) as http,
        ):
            assert_serves_its_page(http)


def test_the_base_install_works_and_says_how_to_add_the_rest(install, world):
    base = install()
    assert_field_and_air_work(base)
    assert "Scenarios" in run(base.program.with_name("beacon-eval"), "--category", "showcase", cwd=base.folder)
    base.advice("arena")
    base.advice("ship", cwd=world.clone, **world.environment)
    shell = environment(PATH=f"{Path(UV).parent}:{os.environ['PATH']}", UV_CONSTRAINT=LOCK, PIP_CONSTRAINT=LOCK)
    run(*base.advice("memory"), cwd=base.folder, env=shell)
    assert "uploads.py" in base.first("memory", cwd=world.clone)


def test_with_every_extra_each_app_works(install, world):
    full = install("[all]")
    assert_field_and_air_work(full)
    assert "uploads.py" in full.first("memory", cwd=world.clone)
    assert "Retry more often" in full.first("ship", cwd=world.clone, **world.environment)
    assert "The report is" in full.first("arena", BEACON_MODELS_DIR=str(MODELS))


def test_the_sdist_holds_the_sources_and_nothing_else(repository, dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        packed = {name.partition("/")[2] for name in sdist.getnames()}
    assert packed - {"PKG-INFO"} == set(run("git", "ls-files", cwd=repository).splitlines())
