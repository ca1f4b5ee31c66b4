import pytest

from beacon.field.links import link
from beacon.field.links.aip import service
from tests.field.cli.conftest import cli  # noqa: F401 - a fixture
from tests.field.links.aip.stand_in import StandIn


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(link, "FIRST_RETRY_S", 0.02)
    monkeypatch.setattr(service, "FRESH_FOR_S", 0)
    monkeypatch.setattr(service, "LONGEST_WAIT_S", 60)


@pytest.fixture
def foundry():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def start(make_node, foundry):
    def started(**settings):
        node = make_node(**foundry.settings | settings)
        node.start()
        return node

    return started


@pytest.fixture
def node(start):
    return start()
