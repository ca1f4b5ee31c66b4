"""How fast routes are on a large network: `python -m benchmarks.routes [--edges N]`."""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from beacon.core.console import say_table
from beacon.field import Node
from beacon.field.grids import grid_at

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, default=100_000)
    side, dice = math.ceil(math.sqrt(parser.parse_args().edges / 2) + 0.5), random.Random(1)

    def spot(low: float, high: float) -> str:
        return grid_at(*(edge + dice.uniform(low, high) * side * STEP for edge in (SOUTH, WEST)), digits=8)

    data = lattice(side, dice)
    with tempfile.TemporaryDirectory() as folder, Node(Path(folder) / "field.db", home=folder) as node:
        started = time.perf_counter()
        status = node.analysis.roads.import_geojson(data)
        rows = [(f"import of {status.edges:,} edges ({len(data) >> 20} MiB)", time.perf_counter() - started)]
        for _ in range(HAZARDS):
            node.report_event(type="ied", grid=spot(0.15, 0.85))
        node.report_event(type="route_blocked", route=f"North {side // 2} Street")
        times = []
        for _ in range(1 + QUERIES):
            started = time.perf_counter()
            plan = node.analysis.planner.plan(spot(0, 0.1), spot(0.9, 1))
            times.append(time.perf_counter() - started)
            assert len(plan.routes) == 3, plan.reason
        rows += [
            ("first query, which loads the network", times[0]),
            (f"corner to corner, 3 routes, {HAZARDS + 1} hazards: median", statistics.median(times[1:])),
            (f"the slowest of {QUERIES}", max(times[1:])),
        ]
        started = time.perf_counter()
        command = [sys.executable, "-m", "beacon", "route", spot(0, 0.1), spot(0.9, 1), "--db", node.settings.database]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"BEACON_HOME": folder})
        rows.append(("`beacon route` in a new process", time.perf_counter() - started))
    say_table([(label, f"{seconds:.2f} s") for label, seconds in rows])


if __name__ == "__main__":
    main()
