"""A real `beacon serve` with no model, on a new database, is sent messages drawn from the whole eval corpus. Each reply
comes after its records are synced to disk. The clients run on the same cores. First one client sends 1,000 messages;
then 16 send as fast as they are answered for 20 s, while 50 others read `/state/stream`, and nobody decides anything.
"""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import psutil

from benchmarks.figures import Figure, milliseconds, percentile, seconds
from benchmarks.load import Client, Watcher, messages
from tests.support import eventually, serving

ALONE = 1000
CLIENTS = 16
STREAMS = 50
SECONDS = 20


def figures() -> Iterator[Figure]:
    with serving() as server:
        yield from one_client(server.url)
        yield from many_clients(server.url)
        yield Figure("Memory after that", psutil.Process(server.process.pid).memory_info().rss / 1e6, "MB", at_most=300)


def one_client(url: str) -> Iterator[Figure]:
    client = Client(url)
    times = [milliseconds(partial(client.call, "/agent/run", message)) for message in islice(messages(0), ALONE)]
    yield Figure("`/agent/run`, one client, p50", percentile(times, 50), "ms")
    yield Figure("`/agent/run`, one client, p95", percentile(times, 95), "ms", at_most=50)


def many_clients(url: str) -> Iterator[Figure]:
    watchers = [Watcher(url) for _ in range(STREAMS)]
    eventually(lambda: all(watcher.arrivals for watcher in watchers))
    started = time.perf_counter()

    def send(seed: int) -> list[float]:
        client, bodies, times = Client(url), messages(seed), []
        while time.perf_counter() < started + SECONDS:
            times.append(milliseconds(partial(client.call, "/agent/run", next(bodies))))
        return times

    with ThreadPoolExecutor(CLIENTS) as pool:
        times = [one for sent in pool.map(send, range(1, CLIENTS + 1)) for one in sent]
    rate, seq = len(times) / (time.perf_counter() - started), Client(url).json("/state?limit=0")["seq"]
    behind = seconds(lambda: eventually(lambda: all(watcher.seq == seq for watcher in watchers)))
    for watcher in watchers:
        watcher.close()
    yield Figure(f"Reports from {CLIENTS} clients, {STREAMS} streams open", rate, "a second", at_least=100)
    yield Figure("`/agent/run` under that load, p95", percentile(times, 95), "ms")
    yield Figure("From the last reply until every stream has it", behind * 1000, "ms")
