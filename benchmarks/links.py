"""What the TAK and Foundry links and the gate cost, on loopback: `python -m benchmarks.links`."""

import logging
import statistics
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from beacon.core.console import say_table
from beacon.field import Node
from tests.field.links.aip.stand_in import StandIn
from tests.field.links.tak.far_side import FarSide, position
from tests.support import GRID

CONFIRMATIONS = 100
BACKLOG = 1000
POSITIONS = 20_000
USERS = 500

Rows = list[tuple[str, str]]


def until(done: Callable[[], object]) -> float:
    """The seconds until it is so."""
    started = time.perf_counter()
    while not done():
        time.sleep(0.0005)
    return time.perf_counter() - started


def delivery(name: str, node: Node, arrived: Callable[[str], bool]) -> Rows:
    """From the start of a confirmation to its arrival; and a backlog that is written at once, as after a sync."""
    node.start()
    until(lambda: node.links[name].status().connected)
    times = []
    for _ in range(CONFIRMATIONS):
        uuid = node.request_medevac(grid=GRID, urgent=1).event_uuid
        started = time.perf_counter()
        node.confirm(uuid)
        until(lambda uuid=uuid: arrived(uuid))
        times.append((time.perf_counter() - started) * 1000)
    with node.log.write():
        *_, last = (node.report_event(type="drone", grid=GRID).event_uuid for _ in range(BACKLOG))
    drained = until(lambda: arrived(last))
    typical, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return [
        (f"{name}: confirmation to arrival", f"median {typical:.1f} ms, 95% within {slow:.1f} ms"),
        (f"{name}: a backlog of {BACKLOG:,}", f"{drained:.1f} s"),
    ]


def positions(node: Node, far: FarSide) -> Rows:
    """A flood, and what it adds to the log."""
    flood, head = [position(f"user-{n % USERS}", lat=33 + n / 1e6) for n in range(POSITIONS)], node.log.head()
    started = time.perf_counter()
    far.send(*flood)
    while node.tak.picture().received < POSITIONS:
        time.sleep(0.05)
    rate = POSITIONS / (time.perf_counter() - started)
    return [(f"tak: positions of {USERS} users", f"{rate:,.0f} a second, {node.log.head() - head} events in the log")]


def gate(node: Node) -> Rows:
    """The look-up that every request makes."""
    *_, token = (node.operators.add(f"operator {n}", "viewer") for n in range(100))
    micros = min(timeit.repeat(lambda: node.operators.identify(token), number=1000, repeat=5)) * 1000
    return [("checking a token, of 100", f"{micros:.0f} µs")]


def main() -> None:
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as home, FarSide() as far, StandIn() as foundry:
        with Node(Path(home, "tak.db"), home=home, tak_url=far.url) as node:
            rows = delivery("tak", node, lambda uuid: uuid.encode() in far.data[-4096:]) + positions(node, far)
        with Node(Path(home, "aip.db"), home=home, **foundry.settings) as node:
            rows += delivery("aip", node, foundry.objects.__contains__) + gate(node)
    say_table(rows)


if __name__ == "__main__":
    main()
