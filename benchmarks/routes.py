"""A lattice of wandering streets has 100,800 edges, each with its own speed and 5% of them one-way. 50 IEDs and a
blocked street are reported on it. A query asks for the best route and two alternatives from one corner to the
opposite one.
"""

import json
import random
from collections.abc import Iterator

from beacon.field import Node
from beacon.field.grids import grid_at
from benchmarks.figures import Figure, percentile, seconds
from tests.support import beacon

SIDE = 225
SOUTH, WEST, STEP = 33.0, 44.0, 0.003
HAZARDS = 50
QUERIES = 20


def lattice(side: int, dice: random.Random) -> bytes:
    """Streets that wander, with each edge a feature of its own speed: the most work for a given number of edges."""
    points = {
        (row, column): [WEST + (column + dice.random() / 2) * STEP, SOUTH + (row + dice.random() / 2) * STEP]
        for row in range(side)
        for column in range(side)
    }
    features = [
        {
            "type": "Feature",
            "properties": {"name": name, "maxspeed": dice.choice((30, 50, 70)), "oneway": dice.random() < 0.05},
            "geometry": {"type": "LineString", "coordinates": [point, points[neighbour]]},
        }
        for (row, column), point in points.items()
        for name, neighbour in (
            (f"East {row} Street", (row, column + 1)),
            (f"North {column} Street", (row + 1, column)),
        )
        if neighbour in points
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def figures() -> Iterator[Figure]:
    dice = random.Random(1)
    data = lattice(SIDE, dice)

    def spot(low: float, high: float) -> str:
        return grid_at(*(edge + dice.uniform(low, high) * SIDE * STEP for edge in (SOUTH, WEST)), digits=8)

    def query() -> None:
        plan = node.analysis.planner.plan(spot(0, 0.1), spot(0.9, 1))
        assert len(plan.routes) == 3, plan.reason

    def command() -> None:
        beacon("route", spot(0, 0.1), spot(0.9, 1)).check_returncode()

    with Node() as node:
        yield Figure(
            f"import {len(data) >> 20} MiB of GeoJSON", seconds(lambda: node.analysis.roads.import_geojson(data)), "s"
        )
        for _ in range(HAZARDS):
            node.report_event(type="ied", grid=spot(0.15, 0.85))
        node.report_event(type="route_blocked", route=f"North {SIDE // 2} Street")
        yield Figure("the first query, which loads the network", seconds(query), "s")
        times = [seconds(query) for _ in range(QUERIES)]
        yield Figure("a query, median", percentile(times, 50), "s", at_most=1)
        yield Figure(f"a query, slowest of {QUERIES}", max(times), "s", at_most=1)
        yield Figure("`beacon route` in a new process", seconds(command), "s")
