"""How fast forecasts and insights are as the log grows: `python -m benchmarks.forecast [--events N ...]`."""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from fastapi.testclient import TestClient

from beacon.core.console import progress, say_table
from beacon.field import Node
from beacon.field.api.app import create_app
from beacon.field.grids import grid_at

UNITS = [f"Team {number}" for number in range(1, 21)]
ITEMS = {"diesel": "gal", "water": "l", "MRE": "cases", "5.56": "rounds", "batteries": "each"}
NOW = datetime(2026, 3, 9, tzinfo=UTC)
WRITTEN = 10_000
RUNS = 30

# Signing a million events takes far longer than all the rest, and no forecast reads one. So older history is made
# by copying the projected rows of the written events, with new ids and earlier times.
COPY = """
    INSERT INTO records (uuid, kind, status, stands, urgency, unit_key, reported_at, first_seq, changed_seq, json)
    SELECT uuid || ?1, kind, status, stands, urgency, unit_key, reported_at - ?2, first_seq, changed_seq, json
    FROM records WHERE id <= ?3
"""


def write_events(node: Node) -> None:
    """A report a minute: four in five on supply, the rest positions and threats."""
    dice = random.Random(1)
    with node.log.write(), progress("Writing events", WRITTEN) as advance:
        for number in range(WRITTEN):
            at, unit = NOW - timedelta(minutes=WRITTEN - number), dice.choice(UNITS)
            if number % 5:
                item, measure = dice.choice(list(ITEMS)), dice.choice(("on_hand", "on_hand", "used", "received"))
                quantity = dice.randint(500, 2000) if measure == "on_hand" else dice.randint(20, 200)
                fields = {"item": item, "measure": measure, "quantity": quantity, "uom": ITEMS[item]}
            else:
                grid = grid_at(33 + dice.random() / 2, 44 + dice.random() / 2, digits=8)
                fields = {"type": dice.choice(("position", "position", "sighting", "contact")), "grid": grid}
            node.enter("consumption" if number % 5 else "event", fields | {"unit": unit}, at=at)
            advance(number)
    node.request_medevac(unit=UNITS[0], grid=grid_at(33.2, 44.2), urgent=1)
    node.request_fires(unit=UNITS[1], grid=grid_at(33.3, 44.3))


def grow(node: Node, held: int, wanted: int) -> None:
    with node.log.write() as db, progress("Adding history", wanted) as advance:
        for size in range(held, wanted, WRITTEN):
            db.execute(COPY, (uuid4().hex[:4] + str(size), size * 60_000_000, WRITTEN))
            advance(size)


def milliseconds(action: Callable[[], object], before: Callable[[], object] = lambda: None, runs: int = RUNS) -> str:
    times = []
    for _ in range(runs):
        before()
        started = time.perf_counter()
        action()
        times.append((time.perf_counter() - started) * 1000)
    return f"{statistics.median(times):.0f}"


def measure(path: Path) -> list[str]:
    with Node(path, home=path.parent, clock=lambda: NOW) as node:
        client = TestClient(create_app(node), base_url="http://127.0.0.1")
        client.get("/health").raise_for_status()
        client.get("/thresholds").raise_for_status()

        def get(route: str) -> Callable[[], object]:
            return lambda: client.get(route).raise_for_status()

        def report() -> None:
            node.report_consumption(unit=UNITS[0], item="diesel", measure="on_hand", quantity=random.random() * 999)

        return [
            milliseconds(get("/forecast"), runs=1),
            milliseconds(get("/forecast")),
            milliseconds(get("/forecast"), before=report),
            milliseconds(get("/insights")),
            milliseconds(node.pending),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, nargs="+", default=[WRITTEN, 100_000])
    sizes = sorted(parser.parse_args().events)
    rows = [["records", "first /forecast", "/forecast", "after a report", "/insights", "pending cards"]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "field.db"
        with Node(path, home=folder, clock=lambda: NOW) as node:
            write_events(node)
            for held, wanted in zip([WRITTEN, *sizes], sizes, strict=False):
                grow(node, held, wanted)
                rows.append([f"{wanted:,}", *measure(path)])
    print(f"Median ms of {RUNS} calls in one process, {len(UNITS) * len(ITEMS)} supplies")
    say_table(rows)


if __name__ == "__main__":
    main()
