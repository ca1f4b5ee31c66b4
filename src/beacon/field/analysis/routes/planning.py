"""From two points and what is closed to a plan: the routes, what they avoid and why."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from beacon.core.text import listed
from beacon.field.analysis.routes.gazetteer import same_name
from beacon.field.analysis.routes.geojson import Point
from beacon.field.analysis.routes.geometry import METRES_PER_DEGREE, Stretches
from beacon.field.analysis.routes.hazards import Closure, road_names
from beacon.field.analysis.routes.network import Network
from beacon.field.analysis.routes.paths import MAX_OFF_ROAD_M, Access, RoadGraph, Trip
from beacon.field.forms.reroute import Avoided, LineString, Plan, Route

MOST_AVOIDED = 20
RELEVANT_DETOUR = 2.0
"""A closure is listed if a route over it could be within this many times the length of the longest one offered."""
FAR_OFF_ROAD_M = 250
STORED_TOLERANCE_M = 10
STORED_POINTS = 150
SIMPLIFIED_POINTS = 3000
"""A longer line is first thinned evenly: simplifying a zigzag takes quadratic time."""


def plan(roads: RoadGraph, start: Point, end: Point, closures: Sequence[Closure]) -> Plan:
    """The quickest open route and its alternatives, or why there is none."""
    closed_ways = {way for closure in closures for way in closure.ways}
    starts, ends = roads.accesses(start, closed_ways), roads.accesses(end, closed_ways)
    for label, accesses in (("start", starts), ("destination", ends)):
        if not accesses:
            return Plan(reason=f"no route: the {label} is over {MAX_OFF_ROAD_M / 1000:.0f} km from any loaded road")
    part = min(starts.keys() & ends.keys(), key=lambda one: starts[one].off_road_m + ends[one].off_road_m, default=None)
    if part is None:
        return Plan(reason="no route: the loaded roads do not connect the two places")
    trip = Trip(roads, starts[part], ends[part])
    closed = [(closure, trip.closed_by(closure)) for closure in closures if closure.is_placed]
    routes = trip.routes([arcs for _, arcs in closed])
    if not routes and not trip.routes(most=1):
        return Plan(reason="no route: one-way roads allow none in this direction")
    within_km = RELEVANT_DETOUR * max((route.km for route in routes), default=math.inf)
    ranked = sorted(((trip.least_km_over(arcs), closure) for closure, arcs in closed), key=lambda pair: pair[0])
    relevant = [closure for km, closure in ranked if km < within_km or closure.source is None]
    avoided = _avoided(relevant)
    warnings = [*_about_ends(starts[part], ends[part], closures), *_about_unplaced(closures)]
    if len(avoided) > MOST_AVOIDED:
        warnings.append(f"{len(avoided) - MOST_AVOIDED} more closures were avoided than are listed")
    reason = None if routes else f"no safe route: every way is closed by {_some([one.what for one in avoided])}"
    return Plan(routes=routes, avoided=avoided[:MOST_AVOIDED], reason=reason, warnings=warnings)


def cutting(route: Route, closures: Sequence[Closure], network: Network | None) -> list[Closure]:
    """Those closures that lie on a route. The route may come from another node, with other roads."""
    points = np.array(route.geometry.coordinates)[:, ::-1]
    stretches = Stretches(points[:-1], points[1:])

    def cuts(closure: Closure) -> bool:
        if closure.centre:
            return bool(stretches.near(closure.centre, closure.radius_m)[0].size)
        if closure.ways and network:
            return not set(route.roads).isdisjoint(road_names(closure.ways, network))
        return any(same_name(closure.route, road) for road in route.roads) if closure.route else False

    return [closure for closure in closures if cuts(closure)]


def compact(plan: Plan) -> Plan:
    """With few enough points for a record that crosses a poor link. The best route keeps the most."""
    budgets = [STORED_POINTS, *[STORED_POINTS // 3] * len(plan.routes)]
    return plan.model_copy(update={"routes": list(map(_simplified, plan.routes, budgets))})


def _simplified(route: Route, most_points: int) -> Route:
    import shapely

    *leading, last = route.geometry.coordinates
    line = shapely.LineString([*leading[:: math.ceil(len(leading) / SIMPLIFIED_POINTS)], last])
    tolerance = STORED_TOLERANCE_M / METRES_PER_DEGREE
    while len(points := shapely.get_coordinates(line.simplify(tolerance, preserve_topology=False))) > most_points:
        tolerance *= 1.5
    ends = [leading[0], last]
    coordinates = points.round(5).tolist() if len(points) > 1 else ends
    return route.model_copy(update={"geometry": LineString(coordinates=coordinates)})


def _avoided(closures: Sequence[Closure]) -> list[Avoided]:
    """One entry for each thing, however many reports and requests name it."""
    alike: dict[str, list[Closure]] = {}
    for closure in closures:
        alike.setdefault(closure.what, []).append(closure)
    return [
        Avoided(
            what=what,
            why="; ".join(list(dict.fromkeys(closure.why for closure in group))[-3:]),
            sources=list(dict.fromkeys(closure.source for closure in group if closure.source))[-10:],
        )
        for what, group in alike.items()
    ]


def _about_ends(start: Access, end: Access, closures: Sequence[Closure]) -> Iterator[str]:
    for label, access in (("start", start), ("destination", end)):
        if access.off_road_m > FAR_OFF_ROAD_M:
            yield f"the {label} is {access.off_road_m / 1000:.1f} km from the nearest road, which is not counted"
        if around := [closure for closure in closures if closure.surrounds(access.point)]:
            yield f"the {label} lies within {around[-1].what}: {around[-1].why}"


def _about_unplaced(closures: Sequence[Closure]) -> Iterator[str]:
    unplaced = [closure for closure in closures if not closure.is_placed]
    yield from (f"{one.what} is not on the map, so it could not be avoided" for one in unplaced if not one.source)
    if reported := [f"{one.what} ({one.why})" for one in reversed(unplaced) if one.source]:
        yield f"not on the map, so not avoided: {_some(reported)}"


def _some(names: Sequence[str]) -> str:
    return listed([*names[:3], f"{len(names) - 3} more"] if len(names) > 3 else names)
