"""Reading roads and places from GeoJSON, as the tools around OpenStreetMap export it."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from beacon.core.errors import TooLarge, UnusableFile
from beacon.core.files import decode_text, require_size
from beacon.core.text import without_surrogates

Point = tuple[float, float]
"""Latitude and longitude."""

MAX_FILE_BYTES = 128 << 20
MAX_VALUES = 12_000_000
"""A position is three. They are counted by commas and brackets, since parsing them takes 50 bytes each."""

KMH_OF_HIGHWAY = {
    "motorway": 90,
    "trunk": 70,
    "primary": 60,
    "secondary": 50,
    "tertiary": 40,
    "unclassified": 30,
    "residential": 25,
    "service": 15,
    "track": 15,
    "living_street": 10,
}
"""For a road with no `maxspeed`. A link has the speed of its kind."""
USUAL_KMH = 40
SLOWEST_KMH, FASTEST_KMH = 1, 300
NOT_FOR_VEHICLES = frozenset(
    "footway path steps cycleway bridleway pedestrian corridor platform elevator via_ferrata "
    "construction proposed planned abandoned razed".split()
)
NOT_ROADS = ("waterway", "railway", "power", "boundary", "barrier", "natural", "aerialway", "building", "landuse")

_KMH_OF_UNIT = {"mph": 1.609344, "knots": 1.852}
_SPEED = re.compile(r"(\d+(?:[.,]\d+)?)\s*(mph|knots)?")
_OTHER_TAG = re.compile(r'"([^"]+)"=>"([^"]*)"')
_BETWEEN_TEXTS = re.compile(r"[\s\x1e]*")


class Way(NamedTuple):
    """What is known of a stretch of road. Lines that are one-way run in their direction of travel."""

    name: str
    ref: str
    highway: str
    kmh: float
    oneway: bool

    @property
    def label(self) -> str:
        """What a route calls it; empty if it has neither name nor number."""
        return self.name or self.ref


class Place(NamedTuple):
    """A named point."""

    name: str
    point: Point


@dataclass
class Survey:
    """What a file holds, and a count of what was passed over for each cause."""

    lines: list[tuple[Way, list[Point]]] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)


def read_geojson(data: bytes, name: str) -> Survey:
    """A feature collection, or features one after another. One broken feature refuses the file."""
    require_size(len(data), name, MAX_FILE_BYTES)
    if sum(map(data.count, b",[{")) > MAX_VALUES:
        raise TooLarge(f"{name} has more than the limit of {MAX_VALUES:,} JSON values: export a smaller area")
    survey = Survey()
    for number, feature in enumerate(_features(decode_text(data, name), name), 1):
        try:
            tags = _tags(feature)
            for kind, coordinates in _shapes(feature.get("geometry", feature)):
                _add(survey, tags, kind, coordinates)
        except ValueError as error:
            raise UnusableFile(f"{name}, feature {number}: {error}") from None
        except (TypeError, KeyError, AttributeError, RecursionError):
            raise UnusableFile(f"{name}, feature {number}: it is not a GeoJSON feature with a geometry") from None
    if not survey.lines:
        passed = "".join(f"; {count} passed over as {cause}" for cause, count in survey.skipped.items())
        raise UnusableFile(f"{name} holds no roads, which are LineString features{passed}")
    return survey


def _features(text: str, name: str) -> Iterator[Any]:
    if text.lstrip().startswith("<"):
        raise UnusableFile(f"{name} is XML, not GeoJSON: convert it, with osmium export or ogr2ogr -f GeoJSON")
    decoder, position = json.JSONDecoder(), 0
    while (gap := _BETWEEN_TEXTS.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise UnusableFile(f"{name} is not valid JSON: {error}") from None
        except (ValueError, RecursionError):
            raise UnusableFile(f"{name} is nested too deeply, or has a number that is too long") from None
        if isinstance(value, dict) and "elements" in value:
            raise UnusableFile(f"{name} is Overpass JSON, not GeoJSON: in Overpass Turbo choose Export, GeoJSON")
        features = value.get("features", [value]) if isinstance(value, dict) else value
        if not isinstance(features, list):
            raise UnusableFile(f"{name} is not GeoJSON: it has no list of features")
        yield from features


def _tags(feature: dict[str, Any]) -> dict[str, str]:
    """OSM's tags stand among the properties, under `tags`, or packed into `other_tags` by GDAL."""
    properties = feature.get("properties") or {}
    nested, packed = properties.get("tags"), properties.get("other_tags")
    merged = dict(_OTHER_TAG.findall(packed)) if isinstance(packed, str) else {}
    merged |= nested if isinstance(nested, dict) else {}
    merged |= {key: value for key, value in properties.items() if value is not None}
    texts = {key: ";".join(map(str, value)) if isinstance(value, list) else str(value) for key, value in merged.items()}
    return {key.strip().lower(): " ".join(without_surrogates(text).split())[:200] for key, text in texts.items()}


def _shapes(geometry: dict[str, Any] | None) -> Iterator[tuple[str, Any]]:
    if geometry is None:
        yield "None", None
    elif geometry["type"] == "GeometryCollection":
        for part in geometry["geometries"]:
            yield from _shapes(part)
    elif geometry["type"].startswith("Multi"):
        yield from ((geometry["type"].removeprefix("Multi"), part) for part in geometry["coordinates"])
    else:
        yield geometry["type"], geometry["coordinates"]


def _add(survey: Survey, tags: dict[str, str], kind: str, coordinates: Any) -> None:
    if kind == "Point" and tags.get("name"):
        survey.places.append(Place(tags["name"], _point(coordinates)))
    elif kind != "LineString":
        survey.skipped["neither a line nor a named point"] += 1
    elif cause := _not_driven(tags):
        survey.skipped[cause] += 1
    elif len(points := [point for point, _ in groupby(map(_point, coordinates))]) < 2:
        survey.skipped["a line with no length"] += 1
    else:
        direction = _direction(tags)
        highway = _highway(tags)
        way = Way(tags.get("name", ""), tags.get("ref", ""), highway, _kmh(tags, highway), oneway=direction != 0)
        survey.lines.append((way, points[::-1] if direction < 0 else points))


def _point(position: Any) -> Point:
    try:
        lon, lat = map(float, position[:2] if isinstance(position, list) else ())
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{str(position)[:60]} is not a position, [longitude, latitude]") from None
    if not (abs(lon) <= 180 and abs(lat) <= 90):
        raise ValueError(f"[{lon}, {lat}] is not [longitude, latitude] in degrees: export it in WGS 84 (EPSG:4326)")
    return round(lat, 7), round(lon, 7)


def _highway(tags: dict[str, str]) -> str:
    return (tags.get("highway") or tags.get("fclass", "")).lower()  # Geofabrik's extracts say `fclass`.


def _not_driven(tags: dict[str, str]) -> str | None:
    if not _highway(tags) and any(tags.get(key) for key in NOT_ROADS):
        return "not a road"
    access = tags.get("motor_vehicle") or tags.get("vehicle") or tags.get("access", "")
    return "not for vehicles" if _highway(tags) in NOT_FOR_VEHICLES or access.lower() == "no" else None


def _direction(tags: dict[str, str]) -> int:
    """1 along the line, -1 against it, 0 both ways. Geofabrik's extracts say F, T and B."""
    oneway = tags.get("oneway", "").lower().removesuffix(".0")
    if not oneway:
        return int(tags.get("junction", "").lower() in ("roundabout", "circular") or _highway(tags) == "motorway")
    return 1 if oneway in ("yes", "y", "true", "1", "f") else -1 if oneway in ("-1", "reverse", "t") else 0


def _kmh(tags: dict[str, str], highway: str) -> float:
    stated = _SPEED.findall(tags.get("maxspeed", "").lower())
    speeds = [float(value.replace(",", ".")) * _KMH_OF_UNIT.get(unit, 1) for value, unit in stated]
    lowest = min((speed for speed in speeds if SLOWEST_KMH <= speed <= FASTEST_KMH), default=None)
    return lowest or float(KMH_OF_HIGHWAY.get(highway.removesuffix("_link"), USUAL_KMH))
