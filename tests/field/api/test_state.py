import pytest

from beacon.field.api.cards import Held, lacking
from tests.support import REPORT


@pytest.mark.parametrize("limit", [0, 1, 200])
def test_the_route_says_what_the_python_api_does(node, client, clock, limit):
    node.confirm(node.ask(REPORT).records[0].event_uuid)
    node.request_fires(unit="Żubr 2", grid="38SMB12345678")
    for quantity in (300, 200, 100):
        clock.advance(hours=1)
        node.report_consumption(unit='Team "4"', item="diesel", quantity=quantity, uom="gal")
    assert client.get("/state", params={"limit": limit}).json() == node.state(limit).model_dump(mode="json")


def test_stream_clients_that_joined_apart_come_to_hold_the_same(node, monkeypatch):
    """Equal cursors are what lets one frame serve them all."""
    monkeypatch.setattr("time.monotonic", lambda: 1.0)
    early, _ = lacking(node, Held(limit=1, seq=None))
    for unit in ("Alpha Co", "Bravo Co"):
        node.request_medevac(unit=unit, urgent=1)
    early, _ = lacking(node, early)
    late, _ = lacking(node, Held(limit=1, seq=None))
    monkeypatch.setattr("time.monotonic", lambda: 2.0)
    assert lacking(node, early) == lacking(node, late)
