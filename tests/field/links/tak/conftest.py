import itertools

import pytest

from beacon.field.links import link
from beacon.field.links.tak import service
from tests.field.cli.conftest import cli  # noqa: F401 - a fixture
from tests.field.links.tak.far_side import FarSide, position
from tests.support import eventually


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(link, "FIRST_RETRY_S", 0.02)
    monkeypatch.setattr(service, "TICK_S", 0.02)


@pytest.fixture
def far():
    with FarSide() as far_side:
        yield far_side


@pytest.fixture
def node(make_node, far):
    node = make_node(tak_url=far.url)
    node.start()
    return node


@pytest.fixture
def hear(node, far):
    """Sends events, and returns once the node has dealt with them."""
    numbers = itertools.count()

    def send(*events, far=far, node=node):
        last = f"last-{next(numbers)}"
        far.send(*events, position(last).replace(' endpoint="*:-1:stcp"', ""))
        eventually(lambda: last in {each.uid for each in node.tak.picture().positions})

    return send
