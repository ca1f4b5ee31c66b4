import json

import pytest

from beacon.core.errors import TooLarge, UnusableFile
from beacon.field import Node
from beacon.field.analysis.routes import geojson
from beacon.field.analysis.routes.geojson import read_geojson
from beacon.field.log.verify import verify
from tests.field.analysis.valley import FEATURES, LARCH, PECAN, VALLEY, collection, event, line, place


def way_of(**tags):
    ((way, points),) = read_geojson(collection(line([LARCH, PECAN], **tags)), "roads").lines
    return way, points


@pytest.mark.parametrize(
    ("tags", "kmh"),
    [
        ({"maxspeed": 80}, 80),
        ({"maxspeed": "30 mph"}, 48.28),
        ({"maxspeed": "70;50"}, 50),
        ({"maxspeed": ["70", "50"]}, 50),
        ({"maxspeed": "DE:urban", "highway": "residential"}, 25),
        ({"maxspeed": 0, "fclass": "primary_link"}, 60),
        ({"tags": {"maxspeed": "20"}}, 20),
        ({"other_tags": '"lanes"=>"2","maxspeed"=>"20"'}, 20),
        ({"maxspeed": "0.001;9999", "highway": "track"}, 15),
        ({"MAXSPEED": "20"}, 20),
    ],
)
def test_speeds_as_exports_give_them(tags, kmh):
    assert way_of(**tags)[0].kmh == pytest.approx(kmh, abs=0.01)


@pytest.mark.parametrize(
    ("tags", "oneway", "first"),
    [
        ({"oneway": "yes"}, True, LARCH),
        ({"oneway": True}, True, LARCH),
        ({"oneway": "-1"}, True, PECAN),
        ({"junction": "roundabout"}, True, LARCH),
        ({"highway": "motorway", "oneway": "no"}, False, LARCH),
        ({"oneway": None}, False, LARCH),
    ],
)
def test_directions(tags, oneway, first):
    way, points = way_of(**tags)
    assert (way.oneway, points[0]) == (oneway, first[::-1])


@pytest.mark.parametrize(
    "data",
    [
        VALLEY.decode().encode("utf-16"),
        b"\xef\xbb\xbf" + VALLEY,
        collection(*reversed(FEATURES)),
        json.dumps(FEATURES, indent=2).replace("\n", "\r\n").encode(),
        "".join(f"\x1e{json.dumps(feature)}\n" for feature in FEATURES).encode(),
    ],
    ids=["UTF-16", "BOM", "another order", "a bare list", "a sequence"],
)
def test_the_same_roads_saved_another_way_have_the_same_digest(mapped, data):
    digest = mapped.analysis.roads.digest()
    assert mapped.analysis.roads.import_geojson(data).digest == digest
    assert mapped.analysis.roads.import_geojson(collection(*FEATURES[1:])).digest != digest


def test_what_is_no_road_is_passed_over_and_counted(node):
    branches = {"type": "MultiLineString", "coordinates": [[[1, 1, 250], [1, 1.01, 260]], [[2, 2], [2, 2.01]]]}
    status = node.analysis.roads.import_geojson(
        collection(
            {"type": "Feature", "properties": None, "geometry": branches},
            line([LARCH, PECAN], highway="footway"),
            line([LARCH, PECAN], waterway="river"),
            {"type": "Feature", "properties": {}, "geometry": None},
        )
    )
    assert (status.edges, status.km, status.places) == (2, 2.2, 0)
    assert status.warnings == [
        "passed over 1 feature: not for vehicles",
        "passed over 1 feature: not a road",
        "passed over 1 feature: neither a line nor a named point",
        "the roads form 2 separate parts: lines join only where they share a position",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no roads"),
        (VALLEY[:-20], "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"<?xml version='1.0'?><osm/>", "is XML"),
        (b'{"elements": []}', "Overpass JSON"),
        (b"42", "not GeoJSON"),
        (b"\x00\x01\x02PBF", "not a text file"),
        (b'{"features": [7]}', "feature 1: it is not a GeoJSON feature"),
        (collection(place("Mill", LARCH)), "holds no roads"),
        (collection(FEATURES[0], line([(500100, 3650000), (500900, 3650000)])), "feature 2: .* WGS 84"),
        (collection(line([LARCH, (float("nan"), 33)])), "feature 1: .* WGS 84"),
        (collection(line([LARCH, "44"])), "feature 1: 44 is not a position"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault_and_changes_nothing(mapped, data, cause):
    before = mapped.analysis.roads.status()
    with pytest.raises(UnusableFile, match=cause):
        mapped.analysis.roads.import_geojson(data)
    assert mapped.analysis.roads.status() == before


def test_a_file_over_a_limit_is_refused_before_it_is_parsed(monkeypatch):
    with pytest.raises(TooLarge, match="12,000,000 JSON values"):
        read_geojson(b"[0," * 6_000_001, "roads")
    monkeypatch.setattr(geojson, "MAX_FILE_BYTES", 100)
    with pytest.raises(TooLarge, match="100 bytes"):
        read_geojson(VALLEY, "roads")


def test_a_name_that_many_places_have_closes_none_and_says_so(node):
    wells = (place("Well", (44.05, 33 + number / 1e5)) for number in range(101))
    node.analysis.roads.import_geojson(collection(*FEATURES, *wells))
    event(node, "ied", place="Well")
    assert "not on the map, so not avoided: Well" in node.analysis.planner.plan("Larch", "Pecan").warnings[0]


def test_a_long_zigzag_is_stored_with_few_points(node):
    zigzag = [(44 + step / 2e5, 33 + step % 2 * step / 1e6) for step in range(20_001)]
    node.analysis.roads.import_geojson(collection(line(zigzag)))
    (route,) = node.analysis.planner.recommend("33.0, 44.0", "32.9999, 44.1").routes
    assert 2 <= len(route.geometry.coordinates) <= 150


def test_roads_outlast_a_rebuild_and_are_in_a_backup(mapped, tmp_path):
    verify(mapped.log)
    mapped.log.database.backup(tmp_path / "copy.db")
    with Node(tmp_path / "copy.db") as restored:
        assert restored.analysis.planner.plan("Larch", "Pecan").routes[0].roads == ["Route Copper"]


def test_the_upload_and_the_map_layer(client):
    assert client.get("/roads").json()["features"] == []
    assert client.post("/roads", files={"file": ("notes.txt", b"hello")}).status_code == 415
    status = client.post("/roads", files={"file": ("valley.geojson", VALLEY)}).json()
    assert (status["places"], status["bounds"]) == (4, [44.0, 32.96, 44.13, 33.02])
    assert client.get("/roads/status").json() == status
    again = client.post("/roads", files={"file": ("layer.geojson", client.get("/roads").content)}).json()
    assert again["digest"] == status["digest"]
