import itertools

import pytest
from fastapi.testclient import TestClient

from beacon.field.api.app import create_app
from beacon.field.grids import parse_grid
from beacon.field.links.aip.entities import entity
from beacon.field.links.aip.mapping import EntityType
from tests.support import GRID, eventually


def unit(number):
    return {"__primaryKey": number, "name": f"Unit {number}", "location": {"type": "Point", "coordinates": [44, 33]}}


def test_without_a_set_up_nothing_is_connected(make_node):
    with TestClient(create_app(make_node()), base_url="http://127.0.0.1") as client:
        assert client.get("/aip/entities").json().items() >= {"entities": [], "connected": False}.items()
        assert client.get("/tak/status").json().items() >= {"connected": False, "backlog": 0}.items()
        assert [link["state"] for link in client.get("/links").json()] == ["not_configured"] * 2


def test_pages_are_followed_through_throttling_and_kept_for_an_outage(start, foundry):
    calls = itertools.count()
    foundry.listed |= {"Unit": [unit(n) for n in range(9)], "Order": [{"__rid": "ri.1", "title": "Hold"}]}
    del foundry.listed["Base"]
    foundry.trouble = lambda path: {1: (429, ""), 3: (503, "")}.get(next(calls))
    node = start()
    layer = node.aip.entities()
    assert [each.name for each in layer.entities] == [*(f"Unit {n}" for n in range(9)), "Hold"]
    assert (layer.connected, layer.entities[0].lat, layer.entities[-1].lat) == (True, 33, None)
    assert ["Base" in problem and "ObjectTypeNotFound" in problem for problem in layer.problems] == [True]

    foundry.trouble = lambda path: (500, "")
    node.services.stop()
    later = start()
    eventually(lambda: later.aip.status().state == "down")
    kept = later.aip.entities()
    assert (kept.entities, kept.connected, kept.age_s >= layer.age_s) == (layer.entities, False, True)


def test_a_page_token_that_repeats_ends_the_listing(start, foundry):
    foundry.trouble = lambda path: (200, {"data": [unit(1)], "nextPageToken": "again"})
    assert len(start().aip.entities().entities) == 3


@pytest.mark.parametrize(
    ("row", "location", "point"),
    [
        ({"geopoint": "33.5, 44.5"}, None, (33.5, 44.5)),
        ({"latitude": "33.5", "longitude": 44.5}, None, (33.5, 44.5)),
        ({"location": "north of the river", "grid": GRID}, None, parse_grid(GRID).point),
        ({"y": 1, "x": 2, "location": "3,4"}, ("y", "x"), (1, 2)),
        ({"location": {"type": "LineString", "coordinates": [[1, 2], [3, 4]]}}, None, (None, None)),
        ({"lat": 95, "lon": "NaN", "position": 7, "grid": [10**400, 1]}, None, (None, None)),
    ],
)
def test_where_an_object_is(row, location, point):
    found = entity(row, "base", EntityType(object_type="Base", location=location))
    assert (found.lat, found.lon) == point
    assert found.model_dump_json()


def test_a_type_that_fails_stays_as_it_was_while_the_others_are_read(start, foundry):
    foundry.listed |= {"Unit": [unit(1)], "Base": [unit(2)]}
    node = start()
    assert len(node.aip.entities().entities) == 2
    foundry.listed |= {"Unit": [], "Base": [unit(3)]}
    foundry.trouble = lambda path: path.endswith("Unit") and (500, "")
    layer = node.aip.entities()
    assert ([each.name for each in layer.entities], layer.connected) == (["Unit 1", "Unit 3"], True)
    assert layer.problems == ["Unit is shown as it was last read: Foundry answered 500"]
