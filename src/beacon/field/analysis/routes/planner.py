"""Routes between named places, over this node's roads and around what its log says is closed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta, tzinfo
from functools import lru_cache
from typing import TYPE_CHECKING

from beacon.core.errors import InvalidInput, NotFound
from beacon.core.text import listed
from beacon.field.analysis.routes import hazards
from beacon.field.analysis.routes.geojson import Point
from beacon.field.analysis.routes.hazards import Closure
from beacon.field.analysis.routes.roads import Roads
from beacon.field.analysis.situation import THREATS, Situation
from beacon.field.analysis.thresholds import SharedThresholds
from beacon.field.forms.reroute import Plan, Reroute
from beacon.field.grids import GridError, complete_grid, distance_m, grid_at, parse_grid, parse_partial_grid
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log

if TYPE_CHECKING:
    from beacon.field.analysis.routes.network import Network
    from beacon.field.analysis.routes.paths import RoadGraph

NO_ROADS = "no roads are loaded: import some with `beacon roads import FILE`"
ONE_PLACE_M = 1000
"""Points of one name that lie this close together, such as a village and its bus stop, are one place."""

_LAT_LON = re.compile(r"([-+]?\d{1,2}\.\d+)[,;\s]+([-+]?\d{1,3}\.\d+)")
_LIKE_A_GRID = re.compile(r"\d{1,2} ?[A-Z] ?[A-Z] ?[A-Z] ?\d[\d ]+", re.IGNORECASE)


class Planner:
    """The ends of a route are places, full or partial grids, `latitude, longitude`, or units with a position."""

    def __init__(
        self, log: Log, roster: Roster, roads: Roads, situation: Situation, thresholds: SharedThresholds, zone: tzinfo
    ) -> None:
        self._log = log
        self._roster = roster
        self._roads = roads
        self._situation = situation
        self._thresholds = thresholds
        self._zone = zone
        self._graph = lru_cache(maxsize=1)(_graph_of)

    def plan(self, start: str, end: str, avoid: Sequence[str] = (), assumed: Sequence[Closure] = ()) -> Plan:
        """Routes as things stand now. An end that cannot be found is an error; having no route is an answer."""
        with self._log.database.read():
            network = self._roads.network()
            if network is None:
                return Plan(reason=NO_ROADS)
            points = self._locate(start, network), self._locate(end, network)
            closed = [*self.closures(), *self.closing(avoid, "asked to avoid"), *assumed]
        from beacon.field.analysis.routes.planning import plan

        return plan(self._graph(network), *points, closed)

    def recommend(self, start: str, end: str, avoid: Sequence[str] = ()) -> Plan:
        """As `plan`, to be stored in a request, which is kept whatever is wrong with it."""
        try:
            found = self.plan(start, end, avoid)
        except (NotFound, InvalidInput) as error:
            return Plan(reason=f"no route: {error}")
        if not found.routes:
            return found
        from beacon.field.analysis.routes.planning import compact

        return compact(found)

    def closures(self) -> list[Closure]:
        """What the log says is closed now. A threat grows old; a block stays until the route is reported open."""
        with self._log.database.read():
            thresholds = self._thresholds.current()
            since = self._log.clock() - timedelta(hours=thresholds.hazard_hours)
            events = self._situation.events(dict.fromkeys(THREATS, since) | {"route_blocked": None, "route_open": None})
            return hazards.closures(events, self._roads.network() if events else None, thresholds, self._zone)

    def closing(self, names: Sequence[str], why: str) -> list[Closure]:
        """Closures for roads, places and grids that a person names."""
        network = self._roads.network()
        return [closure for name in names for closure in self._closing(name, why, network)] if network else []

    def cutting(self, request: Reroute, closures: Sequence[Closure]) -> list[Closure]:
        """Those that lie on the route recommended for a request, and that the recommendation did not know of."""
        route = request.best()
        if not (route and request.recommendation and closures):
            return []
        from beacon.field.analysis.routes.planning import cutting

        known = {source for avoided in request.recommendation.avoided for source in avoided.sources}
        return cutting(route, [closure for closure in closures if closure.source not in known], self._roads.network())

    def _closing(self, name: str, why: str, network: "Network") -> Iterator[Closure]:
        ways, places = network.ways_named(name), network.places_meant(name)
        spots = [(place.name, place.point) for place in places]
        if not (ways or places):
            with suppress(NotFound, InvalidInput):
                spots = [(name, self._locate(name, network))]
        if ways:
            yield Closure(listed(hazards.road_names(ways, network)), why, ways=ways)
        radius = self._thresholds.current().avoid_radius_m
        yield from (Closure(f"{radius:,.0f} m around {at}", why, centre=point, radius_m=radius) for at, point in spots)
        if not (ways or spots):
            # Readers and people alike write "Copper and Zinc" as one value.
            parts = re.split(r"[,;&]|\band\b|\bor\b", name, flags=re.IGNORECASE)
            names = list(filter(None, map(str.strip, parts)))
            yield from self.closing(names, why) if len(parts) > 1 else [Closure(name, why)]

    def _locate(self, name: str, network: "Network") -> Point:
        if places := network.places_named(name):
            if any(distance_m(places[0].point, place.point) > ONE_PLACE_M for place in places):
                choices = [f"{place.name} at {grid_at(*place.point, digits=8)}" for place in places[:5]]
                raise InvalidInput(f"{name} can mean {listed(choices, 'or')}: give its whole name or its grid")
            return places[0].point
        if point := _reference(name.strip(), network):
            return point
        if (position := self._situation.position(name, self._roster.current())) and position.point:
            return position.point
        what = "is a road, not a point" if network.ways_named(name) else "is not a place on the map"
        raise NotFound(f"{name} {what}: give a named place or a grid")


def _reference(text: str, network: "Network") -> Point | None:
    text = re.sub(r"^grid\s+", "", text, flags=re.IGNORECASE)
    if (match := _LAT_LON.fullmatch(text)) and abs(float(match[1])) <= 90 and abs(float(match[2])) <= 180:
        return float(match[1]), float(match[2])
    if _LIKE_A_GRID.fullmatch(text):
        try:
            return parse_grid(text).point
        except GridError as error:
            raise InvalidInput(str(error)) from None
    with suppress(GridError):
        middle = grid_at(*network.nodes.mean(axis=0))
        if middle and (grid := complete_grid(parse_partial_grid(text), parse_grid(middle))):
            return grid.point
    return None


def _graph_of(network: "Network") -> "RoadGraph":
    from beacon.field.analysis.routes.paths import RoadGraph

    return RoadGraph(network)
