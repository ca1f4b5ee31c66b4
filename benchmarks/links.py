"""The node and the far side share one process and talk over loopback. For TAK the far side is a bare CoT server, and
for Foundry the tests' stand-in, reached through the real SDK. A delivery runs from the start of a confirmation to its
arrival. The backlog is written in one transaction, as after a sync.
"""

import logging
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from beacon.field import Node
from beacon.field.links.link import Link
from benchmarks.figures import Figure, percentile
from tests.field.links.aip.stand_in import StandIn
from tests.field.links.tak.far_side import FarSide, position
from tests.support import GRID

CONFIRMATIONS = 100
BACKLOG = 1000
POSITIONS = 20_000
USERS = 500


def figures() -> Iterator[Figure]:
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as home, FarSide() as far, StandIn() as foundry:
        with Node(Path(home, "tak.db"), tak_url=far.url) as node:
            yield from _delivery("TAK", node, node.tak, lambda uuid: uuid.encode() in far.data[-4096:])
            yield from _positions(node, far)
        with Node(Path(home, "aip.db"), **foundry.settings) as node:
            yield from _delivery("Foundry", node, node.aip, foundry.objects.__contains__)


def _until(done: Callable[[], object]) -> float:
    """The seconds until it is so."""
    started = time.perf_counter()
    while not done():
        time.sleep(0.0005)
    return time.perf_counter() - started


def _delivery(name: str, node: Node, link: Link, arrived: Callable[[str], bool]) -> Iterator[Figure]:
    node.start()
    _until(lambda: link.status().connected)
    times = []
    for _ in range(CONFIRMATIONS):
        uuid = node.request_medevac(grid=GRID, urgent=1).event_uuid
        started = time.perf_counter()
        node.confirm(uuid)
        _until(lambda uuid=uuid: arrived(uuid))
        times.append((time.perf_counter() - started) * 1000)
    with node.log.write():
        *_, last = (node.report_event(type="drone", grid=GRID).event_uuid for _ in range(BACKLOG))
    drained_s = _until(lambda: arrived(last))
    yield Figure(f"{name}: a delivery, median of {CONFIRMATIONS}", statistics.median(times), "ms")
    yield Figure(f"{name}: a delivery, p95", percentile(times, 95), "ms")
    yield Figure(f"{name}: a backlog of {BACKLOG:,} records", drained_s, "s")


def _positions(node: Node, far: FarSide) -> Iterator[Figure]:
    flood, head = [position(f"user-{n % USERS}", lat=33 + n / 1e6) for n in range(POSITIONS)], node.log.head()
    started = time.perf_counter()
    far.send(*flood)
    while node.tak.picture().received < POSITIONS:
        time.sleep(0.05)
    rate = POSITIONS / (time.perf_counter() - started)
    yield Figure(f"TAK: positions taken in, of {USERS} users", rate, "a second")
    yield Figure("TAK: events that they add to the log", node.log.head() - head, at_most=0)
