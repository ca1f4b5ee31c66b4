"""A real `beacon serve` on logs of 100,000 and 1,000,000 signed events: corpus messages, decisions on nine requests in
ten, and the supplies of 20 units, at 10,000 events a day. Each route is called 100 times, each time just after a new
report, so that no answer can be a stored one. The first run spends some minutes making the logs, which take 3 GB.

The file is in the system's cache. The mesh starts from a checkpoint that it keeps; on a log that it has never seen,
its first start takes about 10 s for a million events.
"""

import os
import shutil
import time
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path

import psutil

from benchmarks import history
from benchmarks.figures import Figure, milliseconds, percentile
from benchmarks.load import Client, messages
from tests.support import beacon, free_port, serving

SMALL, LARGE = 100_000, 1_000_000
CALLS = 100
TARGETED = ("/state", "/forecast", "/records")
OTHERS = (
    "/records?kind=medevac&status=confirmed",
    "/records?unit=Team+3",
    "/records?q=diesel",
    "/inbox",
    "/insights",
    "/mesh/status",
)


def figures() -> Iterator[Figure]:
    small = yield from measure(SMALL, dict.fromkeys(TARGETED, 50.0))
    yield from measure(LARGE, {route: 2 * small[route] for route in TARGETED})


def measure(events: int, targets: dict[str, float]) -> Generator[Figure, None, dict[str, float]]:
    path, size = Path(os.environ["BEACON_HOME"], "large.db"), f"{events:,} events"
    shutil.copy(history.database(events), path)
    os.sync()
    started = time.perf_counter()
    with serving("--db", path) as server:
        client, process = Client(server.url), psutil.Process(server.process.pid)
        client.call("/health")
        yield Figure(f"{size}: start, until the first answer", time.perf_counter() - started, "s", at_most=3)
        sent, times = messages(2), {route: [] for route in ("/agent/run", *TARGETED, *OTHERS)}
        client.call("/agent/run", next(sent))
        yield Figure(f"{size}: memory after the first report", process.memory_info().rss / 1e6, "MB", at_most=300)
        for route in (*TARGETED, *OTHERS):
            for _ in range(CALLS):
                times["/agent/run"].append(milliseconds(partial(client.call, "/agent/run", next(sent))))
                times[route].append(milliseconds(partial(client.call, route)))
        p95 = {route: percentile(taken, 95) for route, taken in times.items()}
        for route, value in p95.items():
            yield Figure(f"{size}: `{route}`, p95", value, "ms", at_most=targets.get(route))
        yield Figure(f"{size}: memory after all that", process.memory_info().rss / 1e6, "MB", at_most=300)
    mesh = {
        "MESH": "1",
        "MESH_KEY": beacon("mesh", "keygen").stdout.strip(),
        "MESH_LISTEN": f"udp/127.0.0.1:{free_port()}",
    }
    started = time.perf_counter()
    with serving("--db", path, env={f"BEACON_{name}": value for name, value in mesh.items()}) as server:
        assert Client(server.url).json("/mesh/status")["enabled"]
        yield Figure(f"{size}: another start, with the mesh on", time.perf_counter() - started, "s", at_most=3)
    path.unlink()
    return p95
