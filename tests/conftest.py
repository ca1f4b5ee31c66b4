import os
import random

import pytest
from hypothesis import HealthCheck, settings

from beacon.field import Node
from tests.support import THOROUGH, FakeClock

settings.register_profile("beacon", deadline=None, derandomize=not THOROUGH, suppress_health_check=list(HealthCheck))
settings.load_profile("beacon")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failed one")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home of its own, and none of the developer's settings."""
    for name in list(os.environ):
        if name.startswith(("BEACON_", "AIP_", "OPENAI_", "ANTHROPIC_")) and name != "BEACON_E2E":
            monkeypatch.delenv(name)
    monkeypatch.setenv("BEACON_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def chance():
    """For fuzzing: the same throws each time, unless the run is thorough."""
    return random.Random(None if THOROUGH else 0)


@pytest.fixture
def make_node(tmp_path):
    """Opens nodes by name, and closes them after the test."""
    nodes = []

    def make(name="alpha", **options):
        nodes.append(Node(tmp_path / f"{name}.db", node_name=name, **options))
        return nodes[-1]

    yield make
    for node in nodes:
        node.close()


@pytest.fixture
def node(make_node, clock):
    return make_node(clock=clock)


@pytest.fixture
def client(node):
    """The node's routes, called in this process."""
    from fastapi.testclient import TestClient

    from beacon.field.api.app import create_app

    with TestClient(create_app(node), base_url="http://127.0.0.1") as test_client:
        yield test_client
