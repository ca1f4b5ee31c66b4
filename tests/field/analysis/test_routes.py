import itertools
import math
import random

import pytest

from beacon.field.grids import distance_m
from tests.field.analysis.valley import FEATURES, VALLEY, collection, event, grid, line, place
from tests.support import sync

ON_COPPER, ON_IRON, ON_ZINC = grid(44.07, 33.0), grid(44.05, 33.02), grid(44.05, 32.96)


def plan(node, start="Larch", end="Pecan", avoid=()):
    return node.analysis.planner.plan(start, end, avoid)


def roads(node, *journey):
    return [" > ".join(route.roads) for route in plan(node, *journey).routes]


def test_the_best_route_and_its_alternatives_have_distance_time_and_shape(mapped, client):
    reply = client.post("/routes", json={"from": "camp larch", "to": "PECAN"}).json()
    assert [route["roads"] for route in reply["routes"]] == [["Route Copper"], ["Route Iron"], ["Route Zinc"]]
    best = reply["routes"][0]
    assert (best["km"], best["minutes"]) == (pytest.approx(9.326, abs=0.002), pytest.approx(9.33, abs=0.01))
    assert best["geometry"] == {"type": "LineString", "coordinates": [[44.0, 33.0], [44.05, 33.0], [44.1, 33.0]]}
    assert (reply["avoided"], reply["reason"], mapped.log.head()) == ([], None, 0)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_route_takes_the_time_that_floyd_warshall_finds(node, seed):
    dice = random.Random(seed)
    points = [(round(44 + dice.random(), 5), round(33 + dice.random(), 5)) for _ in range(12)]
    minutes = {(a, b): 0 if a == b else math.inf for a in points for b in points}
    features = [place(f"P{index}", point) for index, point in enumerate(points)]
    for a, b in [*itertools.pairwise(points), *(dice.sample(points, 2) for _ in range(12))]:
        kmh, oneway = dice.choice((20, 50, 90)), dice.random() < 0.4
        features.append(line([a, b], maxspeed=kmh, oneway=oneway))
        for pair in [(a, b)] if oneway else [(a, b), (b, a)]:
            minutes[pair] = min(minutes[pair], distance_m(a[::-1], b[::-1]) / 1000 / kmh * 60)
    for via, a, b in itertools.product(points, repeat=3):
        minutes[a, b] = min(minutes[a, b], minutes[a, via] + minutes[via, b])
    node.analysis.roads.import_geojson(collection(*features))
    for a, b in itertools.product(range(0, 12, 2), range(0, 12, 3)):
        found = plan(node, f"P{a}", f"P{b}").routes
        assert (found[0].minutes if found else math.inf) == pytest.approx(minutes[points[a], points[b]], abs=0.01)


def test_a_trip_can_start_and_end_inside_one_edge_and_keeps_to_its_direction(mapped):
    near, far = grid(44.11, 33.0), grid(44.12, 33.0)
    (route,) = plan(mapped, near, far).routes
    assert (route.roads, route.km) == (["Mill Lane"], pytest.approx(0.933, abs=0.003))
    assert plan(mapped, far, near).reason == "no route: one-way roads allow none in this direction"


@pytest.mark.parametrize("start", ["33.0, 44.0", grid(44, 33, 6), "grid " + grid(44, 33)[3:], "Mule 3", "Camp Larhc"])
def test_an_end_can_be_coordinates_a_grid_a_unit_or_misspelt(mapped, start):
    event(mapped, "position", unit="Mule Three", grid=grid(44, 33))
    best = plan(mapped, start).routes[0]
    assert (best.roads, best.km) == (["Route Copper"], pytest.approx(9.33, abs=0.1))


def test_an_end_that_cannot_be_found_is_an_error_that_says_why(mapped, client):
    mapped.analysis.roads.import_geojson(collection(*FEATURES, place("LZ Larch", (44.05, 33.02))))
    for start, status, cause in [
        ("Atlantis", 404, "not a place on the map"),
        ("Route Iron", 404, "is a road"),
        ("Larch", 422, "can mean Camp Larch at 38S"),
        ("38SMB1234567", 422, "7 digits"),
    ]:
        reply = client.post("/routes", json={"from": start, "to": "Pecan"})
        assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)
    assert "over 5 km from any loaded road" in plan(mapped, grid(45, 33)).reason


@pytest.mark.parametrize(
    "where",
    [{"route": "Copper"}, {"route": "MSR COPPER"}, {"route": "b12"}, {"route": "Alder bridge"}, {"grid": ON_COPPER}],
)
def test_a_block_is_avoided_until_it_is_lifted(mapped, where):
    block = event(mapped, "route_blocked", hours_ago=500, unit="Mule 3", **where)
    assert roads(mapped) == ["Route Iron", "Route Zinc"]
    (avoided,) = plan(mapped).avoided
    assert (avoided.why, avoided.sources) == ("reported blocked 16 Feb 16:00 UTC by Mule 3", [block.event_uuid])
    event(mapped, "route_open", hours_ago=501, **where)
    event(mapped, "route_open", route="Route Iron")
    assert roads(mapped)[0] == "Route Iron"
    event(mapped, "route_open", **where)
    assert roads(mapped)[0] == "Route Copper"


@pytest.mark.parametrize(
    ("block", "opening"),
    [({"route": "B12"}, {"route": "Copper"}), ({"grid": ON_COPPER}, {"route": "Copper"})],
)
def test_a_block_is_lifted_under_another_name(mapped, block, opening):
    event(mapped, "route_blocked", **block)
    event(mapped, "route_open", **opening)
    assert roads(mapped)[0] == "Route Copper"


def test_one_open_spot_lifts_only_a_block_that_is_there(mapped):
    event(mapped, "route_blocked", route="Copper", grid=ON_COPPER)
    event(mapped, "route_open", grid=grid(44.01, 33.0))
    assert roads(mapped)[0] == "Route Iron"
    event(mapped, "route_open", grid=grid(44.071, 33.0))
    assert roads(mapped)[0] == "Route Copper"


def test_a_block_whose_name_and_grid_disagree_closes_both(mapped):
    event(mapped, "route_blocked", route="Copper", grid=ON_IRON)
    assert roads(mapped) == ["Route Zinc"]


def test_a_grid_beside_a_junction_does_not_strand_a_unit_on_the_closed_road(mapped):
    event(mapped, "route_blocked", route="Copper")
    assert roads(mapped, grid(44.0008, 33.0))[0] == "Route Iron"


@pytest.mark.parametrize(("threat", "north_m"), [("ied", 400), ("contact", 400), ("indirect_fire", 400), ("cbrn", 900)])
def test_the_ground_around_a_recent_threat_is_avoided(mapped, clock, threat, north_m):
    event(mapped, threat, grid=grid(44.07, 33 + (north_m + 200) / 111_195))
    assert roads(mapped)[0] == "Route Copper"
    near = event(mapped, threat, grid=grid(44.07, 33 + north_m / 111_195))
    event(mapped, "route_open", route="Copper")
    assert (roads(mapped)[0], plan(mapped).avoided[0].sources) == ("Route Iron", [near.event_uuid])
    clock.advance(hours=25)
    assert roads(mapped)[0] == "Route Copper"


def test_a_sighting_and_a_retracted_threat_close_nothing(mapped):
    event(mapped, "sighting", grid=ON_COPPER)
    mapped.retract(event(mapped, "ied", grid=ON_COPPER).event_uuid)
    assert roads(mapped)[0] == "Route Copper"


def test_a_unit_near_a_threat_may_drive_away_from_it_but_not_past_it(mapped):
    event(mapped, "ied", grid=ON_COPPER)
    found = plan(mapped, grid(44.067, 33.0))
    assert found.routes[0].roads == ["Route Copper", "Route Iron"]
    assert found.warnings[0].startswith("the start lies within 500 m around 38S")
    assert plan(mapped, "Larch", grid(44.067, 33.0)).reason.startswith("no safe route")


def test_no_safe_route_is_an_answer_with_its_causes(mapped, client):
    event(mapped, "route_blocked", route="Copper")
    event(mapped, "ied", grid=ON_IRON)
    reply = client.post("/routes", json={"from": "Larch", "to": "Pecan", "avoid": "Zinc"})
    assert (reply.status_code, reply.json()["routes"], len(reply.json()["avoided"])) == (200, [], 3)
    assert reply.json()["reason"].startswith("no safe route: every way is closed by Route Copper")


@pytest.mark.parametrize("avoid", [["Copper", "Iron"], ["Copper and Iron"], ["Alder Bridge", ON_IRON]])
def test_roads_places_and_grids_are_avoided_on_request(mapped, avoid):
    assert roads(mapped, "Larch", "Pecan", avoid) == ["Route Zinc"]


def test_what_is_not_on_the_map_is_never_passed_over_in_silence(mapped):
    event(mapped, "route_blocked", route="Route Gold")
    assert plan(mapped, avoid=["Eastwick"]).warnings == [
        "Eastwick is not on the map, so it could not be avoided",
        "not on the map, so not avoided: Route Gold (reported blocked 09 Mar 12:00 UTC)",
    ]


def test_hazards_as_a_map_layer(mapped, client):
    event(mapped, "route_blocked", hours_ago=2, route="Copper")
    event(mapped, "cbrn", hours_ago=1, grid=ON_ZINC)
    event(mapped, "route_blocked", route="Route Gold")
    road, area, unknown = (feature["geometry"] for feature in client.get("/roads/hazards").json()["features"])
    assert (road["coordinates"], unknown) == ([[[44.0, 33.0], [44.05, 33.0], [44.1, 33.0]]], None)
    assert all(
        distance_m((lat, lon), (32.96, 44.05)) == pytest.approx(1000, abs=5) for lon, lat in area["coordinates"][0]
    )


def request(node, **fields):
    return node.recommend_reroute(**{"unit": "Mule 3", "from": "Larch", "to": "Pecan"} | fields)


def recommended(values):
    return values.fields["recommendation"]["routes"][0]["roads"]


def test_a_recommendation_waits_for_confirmation_and_reaches_other_nodes(mapped, make_node):
    record = request(mapped, avoid="Copper")
    assert (record.status, recommended(record), mapped.log.trigger_lane()) == ("pending", ["Route Iron"], [])
    assert "Recommended  Route Iron: 13.8 km, 14 min" in mapped.record(record.event_uuid).printed
    mapped.confirm(record.event_uuid)
    without_roads = make_node("bravo")
    sync(mapped, without_roads)
    edited = without_roads.amend(record.event_uuid, {"remarks": "six trucks"})
    assert (recommended(edited), edited.proposal.changed) == (["Route Iron"], ["remarks"])


def test_it_is_worked_out_again_when_its_ends_change_or_on_request(mapped):
    uuid = request(mapped).event_uuid
    assert recommended(mapped.amend(uuid, {"to": "The Mill"})) == ["Route Copper", "Mill Lane"]
    event(mapped, "route_blocked", route="Copper")
    assert mapped.pending()[0].warnings[0].startswith("the recommended route is no longer open: Route Copper")
    record = mapped.amend(uuid, {"recommendation": None})
    assert (recommended(record), record.warnings) == (["Route Iron", "Mill Lane"], [])


def test_a_recommendation_cannot_be_sent_in(mapped):
    record = request(mapped, recommendation={"reason": "trust me"}, from_source="hearsay")
    assert (recommended(record), record.warnings) == (["Route Copper"], [])
    assert mapped.amend(record.event_uuid, {"recommendation": {"reason": "trust me"}}).version == record.version


def test_a_missing_start_is_the_last_position_and_is_marked(mapped):
    event(mapped, "position", unit="Mule 3", grid=ON_IRON)
    record = mapped.recommend_reroute(unit="Mule 3", to="Pecan")
    assert (record.fields["from"], recommended(record)) == (ON_IRON, ["Route Iron"])
    assert record.warnings == ["the start is the last position of Mule 3: the request gave none"]
    assert mapped.amend(record.event_uuid, {"unit": "Mule 4"}).missing == ["from"]
    assert mapped.amend(record.event_uuid, {"from": "Larch"}).warnings == []


def test_with_no_roads_or_an_unknown_place_the_request_is_kept_and_says_so(node, client):
    assert client.post("/routes", json={"from": "A", "to": "B"}).json()["reason"].startswith("no roads are loaded")
    record = request(node)
    assert (record.status, record.warnings[0].startswith("no roads are loaded")) == ("pending", True)
    node.analysis.roads.import_geojson(VALLEY)
    assert request(node, to="Atlantis").warnings[0].startswith("no route: Atlantis is not a place on the map")


def test_a_long_winding_route_is_stored_small(node):
    points = [(44 + step / 5000, 33 + math.sin(step / 9) / 300) for step in range(3000)]
    node.analysis.roads.import_geojson(collection(line(points), place("Larch", points[0]), place("Pecan", points[-1])))
    (stored,) = request(node).fields["recommendation"]["routes"]
    assert len(stored["geometry"]["coordinates"]) <= 150
    assert stored["km"] == plan(node).routes[0].km
