import pytest

from beacon.field import Node
from tests.field.analysis.valley import VALLEY, event, grid, supply


@pytest.fixture
def node():
    """The node that commands open when they are given no database."""
    with Node() as default:
        yield default


def test_forecasts_sizes_and_requests(cli, node):
    assert cli("forecast").out == "No supply has been reported.\n"
    supply(node, 0, "used", 700, hours=10)
    supply(node, 0, "on_hand", percent=65)
    supply(node, 0, "requested", 500)
    assert "set a capacity" in cli("forecast").out
    assert cli("supply", "capacity", "B Co", "diesel", 2000, "gallons").failure is None
    assert (
        cli("forecast", "--class", "iii").out.splitlines()[1].split()[:9]
        == "Bravo Co diesel red 1,300 gal 70 gal 18.6".split()
    )
    assert cli("forecast", "--item", "fuel", "--json").json[0]["hours_left"] == 18.57
    assert "0 of 500 gal  open" in cli("supply", "requests").out
    assert "quantity: Field required" in cli("supply", "pack", "MRE", "case").failure
    cli("supply", "pack", "MRE", "case", 12, "each")
    cli("supply", "capacity", "Bravo", "diesel", "--remove")
    assert cli("supply", "sizes").out == "Cases of MRE hold 12 each.\n"


def test_thresholds(cli):
    assert cli("thresholds", "red_hours=12", "--json").json["red_hours"] == 12
    assert "red_hours: Input should be a valid number" in cli("thresholds", "red_hours=soon").failure
    assert cli("thresholds", "red_hours=").out.splitlines()[1].split()[:2] == ["red_hours", "24"]


def test_roads_routes_and_what_if(cli, node, tmp_path):
    assert "no roads are loaded" in cli("route", "Larch", "Pecan").out
    assert "cannot read" in cli("roads", "import", tmp_path / "valley.geojson").failure
    (tmp_path / "valley.geojson").write_bytes(VALLEY)
    assert "in 9 edges, and 4 places" in cli("roads", "import", tmp_path / "valley.geojson").out
    event(node, "route_blocked", route="Copper")
    assert "Route Copper  reported blocked" in cli("roads", "hazards").out
    assert cli("route", "Larch", "Pecan").out.startswith("Recommended  Route Iron: 13.8 km, 14 min\n")
    assert cli("route", "Larch", "Pecan", "--avoid", "Iron", "--json").json["routes"][0]["roads"] == ["Route Zinc"]
    assert "Atlantis is not a place" in cli("route", "Larch", "Atlantis").failure
    assert "After   Route Zinc" in cli("whatif", "--close", "Iron", "--from", "Larch", "--to", "Pecan").out
    supply(node, 0, "used", 500, hours=10)
    supply(node, 0, "on_hand", 500)
    assert "2.0 h before the resupply" in cli("whatif", "--late", 12).out


def test_insights_and_the_warnings_on_pending_cards(cli, node):
    assert cli("insights").out == "Nothing needs attention.\n"
    supply(node, 0, "on_hand", 0)
    assert "CRITICAL\n  Bravo Co is out of diesel" in cli("insights").out
    assert cli("insights", "--dismiss", cli("insights").out[:8], "--json").json["state"] == "dismissed"
    assert (cli("insights", "--json").json, len(cli("insights", "--dismissed", "--json").json)) == ([], 1)
    event(node, "position", unit="Bravo Co", grid=grid(44, 33))
    node.request_fires(unit="Hawk 3", grid=grid(44, 33.001))
    assert "! DANGER CLOSE: within 600 m of the friendly position of Bravo Co" in cli("pending").out
