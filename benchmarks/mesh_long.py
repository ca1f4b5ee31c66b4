"""The trials of the [mesh](#mesh) that take minutes, by the same method. The slow link is throttled by `tc` at both
ends, once with `BEACON_MESH_RATE` set to match and once without. The new node's link is clean and unpaced. All
processes, 21 of them in the last trial, share the machine's cores.
"""

import time
from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.mesh import converge, crossing, pool
from tests.field.links.mesh.worker import together

BACKLOG = 10_000
SLOW_LINK = 9600
WHOLE_LOG = 100_000


def figures() -> Iterator[Figure]:
    yield from _behind_a_backlog(rate=SLOW_LINK)
    yield from _behind_a_backlog(rate=0)
    yield from _new_node()
    yield from _through_a_router()


def _behind_a_backlog(rate: int) -> Iterator[Figure]:
    with pool(2, mesh_rate=rate) as (hosts, nodes):
        nodes[0]("fill", BACKLOG)
        for host in hosts:
            host.throttle(SLOW_LINK)
        together(nodes, "start")
        times = []
        for pause in (10, 2.3, 3.6, 2.9, 3.1):
            time.sleep(pause)
            times.append(crossing(*nodes))
        trial = f"A MEDEVAC behind {BACKLOG:,} events at {SLOW_LINK:,} bit/s, rate {'set' if rate else 'not set'}"
        yield Figure(f"{trial}, worst of 5", max(times), "s", at_most=5)


def _new_node() -> Iterator[Figure]:
    with pool(2) as (hosts, (old, new)):
        old("fill", WHOLE_LOG)
        cpu_s = new("cpu")
        yield Figure(f"A new node takes in {WHOLE_LOG:,} events", converge([old, new], WHOLE_LOG), "s", at_most=60)
        yield Figure("The CPU that this takes it", new("cpu") - cpu_s, "s")
        yield Figure("Its traffic for each event, with headers", hosts[1].bytes_on_the_wire() / WHOLE_LOG, "bytes")


def _through_a_router() -> Iterator[Figure]:
    with pool(21, calls=lambda i: [0] if i else [], scheme="tcp", listens=lambda i: i == 0) as (_, nodes):
        together(nodes[1:], "fill", 50)
        yield Figure("20 nodes with 50 events each, through a Zenoh router", converge(nodes, 1000), "s")
