"""Foundry's units, orders and bases as the map shows them."""

import json
from contextlib import suppress
from typing import Any

from beacon.field.grids import parse_grid
from beacon.field.links.aip.mapping import EntityKind, EntityType
from beacon.field.log.records import View
from beacon.field.times import Instant

_NAMES = ("name", "title", "callsign", "__title")
_LOCATIONS = ("location", "geopoint", "position", ("latitude", "longitude"), ("lat", "lon"), "grid", "mgrs")


class Entity(View):
    """One object."""

    id: str
    kind: EntityKind
    name: str
    lat: float | None
    lon: float | None
    properties: dict[str, Any]


class Layer(View):
    """The objects as they were last read."""

    entities: list[Entity] = []
    fetched_at: Instant | None = None
    problems: list[str] = []
    """Why a type is missing or cut short."""


def entity(row: dict[str, Any], kind: EntityKind, source: EntityType) -> Entity:
    """An object without a usable place is listed all the same."""
    names = (row.get(name) for name in ([source.name] if source.name else _NAMES))
    name = next(filter(None, names), None)
    id = str(next((row[key] for key in ("__primaryKey", "id", "__rid") if key in row), name or json.dumps(row)))
    places = (
        row.get(where) if isinstance(where, str) else [row.get(part) for part in where]
        for where in ([source.location] if source.location else _LOCATIONS)
    )
    lat, lon = next(filter(None, map(_point, places)), (None, None))
    properties = {key: value for key, value in row.items() if not key.startswith("__")}
    return Entity(id=id, kind=kind, name=str(name or id), lat=lat, lon=lon, properties=properties)


def _point(value: Any) -> tuple[float, float] | None:
    with suppress(ValueError, TypeError, KeyError, OverflowError):
        if isinstance(value, dict):
            value = value["coordinates"][1::-1]  # GeoJSON has the longitude first.
        elif isinstance(value, str):
            value = value.split(",") if "," in value else parse_grid(value).point
        lat, lon = map(float, value)
        if abs(lat) <= 90 and abs(lon) <= 180:
            return lat, lon
    return None
