"""A server runs for 20 minutes. It takes 20 corpus messages a second with ten streams open and one stalled, and each
second a dashboard reconnects, fetches its views and decides what is pending. Memory is the median resident size of each
stretch; the first five minutes are left out, since bounded caches fill in them.
"""

import socket
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil

from benchmarks.figures import Figure
from benchmarks.load import Client, Watcher, messages
from tests.support import eventually, serving

MINUTES = 20
RATE = 20
VIEWS = ("/health", "/forecast/matrix", "/records?q=fuel", "/inbox", "/agent/reasoning?limit=50", "/insights")


def figures() -> Iterator[Figure]:
    with serving() as server, socket.create_connection(urlsplit(server.url).netloc.split(":")) as stalled:
        stalled.sendall(b"GET /state/stream HTTP/1.1\r\nHost: localhost\r\n\r\n")
        process, watchers = psutil.Process(server.process.pid), [Watcher(server.url) for _ in range(10)]
        sender, operator, sent, samples = Client(server.url), Client(server.url), messages(1), []
        jobs = {
            lambda: sender.call("/agent/run", next(sent)): 1 / RATE,
            lambda: use_dashboard(operator, server.url): 1,
            lambda: samples.append((process.memory_info().rss / 1e6, process.num_fds())): 1,
        }
        with ThreadPoolExecutor(len(jobs)) as pool:
            reports, *_ = pool.map(repeat, jobs, jobs.values())
        for watcher in watchers:
            watcher.close()
    quarter = len(samples) // 4
    early, late = samples[quarter : 2 * quarter], samples[-quarter:]
    before, after = (statistics.median(memory for memory, _ in part) for part in (early, late))
    yield Figure("Reports taken", reports)
    yield Figure("Memory, minutes 5 to 10", before, "MB")
    yield Figure("Memory, minutes 15 to 20", after, "MB", at_most=before * 1.05)
    yield Figure("Open files, minutes 5 to 10, at most", max(files for _, files in early))
    yield Figure("Open files, minutes 15 to 20, at most", max(files for _, files in late))


def repeat(job: Callable[[], object], every_s: float) -> int:
    started, done = time.monotonic(), 0
    while (elapsed := time.monotonic() - started) < MINUTES * 60:
        time.sleep(max(0.0, done * every_s - elapsed))
        job()
        done += 1
    return done


def use_dashboard(client: Client, url: str) -> None:
    watcher = Watcher(url)
    eventually(lambda: watcher.arrivals)
    for view in VIEWS:
        client.call(view)
    for card in client.json("/state")["pending"]:
        uuid, can_stand = card["event_uuid"], not (card["proposal"] or card)["obstacle"]
        client.call(f"/agent/{'confirm' if can_stand else 'reject'}/{uuid}", {}, also=409)
    watcher.close()
