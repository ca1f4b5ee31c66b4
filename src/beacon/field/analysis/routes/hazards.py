"""From event reports to what they close: named roads, spots on a road, and the ground around a threat."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, cast

from beacon.core.text import listed
from beacon.field.analysis.routes.gazetteer import same_name
from beacon.field.analysis.routes.geojson import Point
from beacon.field.analysis.thresholds import Thresholds
from beacon.field.forms import Event, Located
from beacon.field.forms.base import phrase
from beacon.field.grids import distance_m
from beacon.field.log.records import Record
from beacon.field.times import shown

if TYPE_CHECKING:
    from beacon.field.analysis.routes.network import Network

BLOCK_REACH_M = 500
"""A block that is reported by its grid alone lies on the nearest road within this distance."""
BLOCK_RADIUS_M = 30
UNMAPPED_BLOCK_RADIUS_M = 150

_SAID = {"ied": "IED", "cbrn": "CBRN", "contact": "contact", "indirect_fire": "indirect fire"}


@dataclass(frozen=True)
class Closure:
    """Roads that are closed from end to end, or a circle that no route enters. With neither, it is not on the map."""

    what: str
    why: str
    type: str = "asked"
    source: str | None = None
    at: datetime | None = None
    route: str | None = None
    """The name as it was reported."""
    spot: Point | None = None
    """The grid that was reported."""
    ways: frozenset[int] = frozenset()
    """Indices into the network's ways."""
    centre: Point | None = None
    radius_m: float = 0

    @property
    def is_placed(self) -> bool:
        """Whether it closes anything that is on the map."""
        return bool(self.ways or self.centre)

    @property
    def is_threat(self) -> bool:
        """Whether it is the ground around a threat."""
        return self.type in _SAID and self.centre is not None

    def surrounds(self, point: Point) -> bool:
        """Whether a point lies in its circle."""
        return self.centre is not None and distance_m(self.centre, point) <= self.radius_m


def imprecision_m(form: Located) -> float:
    """How far from the middle of its cell a reported point may lie: 707 m for a grid of four digits."""
    if not form.grid or form.lat is not None:
        return 0
    digits = len(re.split("[A-Z]", form.grid)[-1])
    return float(10 ** (5 - digits // 2) / math.sqrt(2))


def road_names(ways: frozenset[int], network: "Network") -> list[str]:
    """What routes call these ways."""
    return sorted({network.ways[way].label for way in ways})


def closures(
    events: Sequence[Record], network: "Network | None", thresholds: Thresholds, zone: tzinfo
) -> list[Closure]:
    """What these events, oldest first, leave closed. `route_open` lifts blocks, never the ground around a threat."""
    found: list[Closure] = []
    for record in events:
        form = cast(Event, record.form())
        if form.type == "route_open":
            lifted = _Opening(form, network)
            found = [closure for closure in found if closure.is_threat or not lifted.covers(closure)]
        else:
            found += _closed_by(record, form, network, thresholds, zone)
    return found


def _closed_by(
    record: Record, form: Event, network: "Network | None", thresholds: Thresholds, zone: tzinfo
) -> Iterator[Closure]:
    at = form.occurred_at or record.reported_at
    when = phrase(shown(at, zone), form.unit and f"by {form.unit}")
    what = phrase(form.route, form.where(), separator=" at ") or "a place that was not given"
    why = f"{_SAID[form.type]} reported {when}" if form.type in _SAID else f"reported blocked {when}"
    closure = Closure(what, why, str(form.type), record.event_uuid, at, form.route, form.point())
    points = _points(form, network)
    ways = network.ways_named(form.route) if network and form.route else frozenset()
    if form.type in _SAID and points:
        radii = {"ied": thresholds.ied_radius_m, "cbrn": thresholds.cbrn_radius_m}
        radius = radii.get(form.type, thresholds.contact_radius_m) + imprecision_m(form)
        around = f"{round(radius, -1):,.0f} m around {form.where() or form.route}"
        yield from (replace(closure, what=around, centre=point, radius_m=radius) for point in points)
        return
    if ways and network:
        yield replace(closure, what=listed(road_names(ways, network)), ways=ways)
    for point in points:
        nearest = network.nearest(point, BLOCK_REACH_M + imprecision_m(form)) if network else None
        if nearest is None and not ways:
            yield replace(closure, centre=point, radius_m=UNMAPPED_BLOCK_RADIUS_M + imprecision_m(form))
        # Where the name and the grid disagree, both are believed.
        elif nearest and network and not ways & _ways_near(network, point, BLOCK_REACH_M + imprecision_m(form)):
            yield replace(closure, centre=nearest[0], radius_m=BLOCK_RADIUS_M)
    if not (ways or points):
        yield closure


def _points(form: Event, network: "Network | None") -> list[Point]:
    """Its grid; else the places of that name, since a bridge is reported as a route and mapped as a point."""
    if point := form.point():
        return [point]
    names = [name for name in (form.place, form.route) if name]
    return [place.point for name in names for place in network.places_meant(name)] if network else []


def _ways_near(network: "Network", point: Point, radius_m: float) -> set[int]:
    return set(network.edges[network.stretches.near(point, radius_m)[0], 2].tolist())


class _Opening:
    """A report that a route is open."""

    def __init__(self, form: Event, network: "Network | None") -> None:
        self._network = network
        self._route = form.route
        self._points = _points(form, network)
        self._reach_m = BLOCK_REACH_M + imprecision_m(form)
        self._ways = network.ways_named(form.route) if network and form.route else frozenset()
        if network and not form.route:
            spots = [network.nearest(point, self._reach_m) for point in self._points]
            self._ways = frozenset(spot[1] for spot in spots if spot)

    def covers(self, block: Closure) -> bool:
        """Whether it is about the road or the spot of a block. In doubt the block stays."""
        if block.spot and not self._route:
            return self._reaches(block.spot)
        if block.ways:
            return block.ways <= self._ways if self._route else bool(block.ways & self._ways)
        if self._route and block.route:
            return same_name(self._route, block.route)
        if block.centre is None:
            return False
        if self._route and self._ways and self._network:
            return bool(self._ways & _ways_near(self._network, block.centre, 1))
        return self._reaches(block.centre)

    def _reaches(self, spot: Point) -> bool:
        return any(distance_m(point, spot) <= self._reach_m for point in self._points)
