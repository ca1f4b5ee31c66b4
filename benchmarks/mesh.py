"""Each node is a real process with its own SQLite file, in a network namespace of its own, so this needs Linux with
`ip`, `nft` and `tc`. nftables drops the packets, at every host. A time to converge runs from the start of the nodes
until the last has every event on disk; a MEDEVAC's, from the call that writes it until it is on the other node's disk.
Events are those that messages leave, of about 450 bytes. No radio has been tried.
"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import permutations
from pathlib import Path

from beacon.field.links.mesh.seal import new_key
from benchmarks.figures import Figure
from tests.field.links.mesh.namespaces import private_network, unavailable
from tests.field.links.mesh.worker import together, worker

PORT = 7447
PATIENCE_S = 300
IDLE_S = 20


def figures() -> Iterator[Figure]:
    yield from _lossy(30, target_s=12)
    yield from _lossy(50, target_s=30)
    yield from _chain()
    yield from _clean()


@contextmanager
def pool(size, calls=lambda i: range(i), scheme="udp", listens=lambda i: True, **settings):
    """Hosts and their nodes, not yet started. Node `i` calls the nodes that `calls(i)` gives."""
    if reason := unavailable():
        raise RuntimeError(f"no network namespaces here: {reason}")
    key = new_key()
    with ExitStack() as closing:
        folder = Path(closing.enter_context(tempfile.TemporaryDirectory()))
        hosts = closing.enter_context(private_network(size))
        endpoints = [f"{scheme}/{host.address}:{PORT}" for host in hosts]
        nodes = []
        for i, host in enumerate(hosts):
            listen, peers = endpoints[i] if listens(i) else "", ",".join(endpoints[j] for j in calls(i))
            node = worker(host, folder, mesh_key=key, mesh_listen=listen, mesh_peers=peers, **settings)
            nodes.append(closing.enter_context(node))
        yield hosts, nodes


def converge(nodes, events):
    """Seconds from starting the nodes until the last has every event on disk."""
    began = time.monotonic()
    together(nodes, "start")
    ends = together(nodes, "await_events", events, PATIENCE_S)
    if None in ends or len({status["log_digest"] for status in together(nodes, "status")}) > 1:
        raise RuntimeError(f"the logs still differ after {PATIENCE_S} s")
    return max(ends) - began


def crossing(near, far):
    """Seconds from the call that writes a MEDEVAC until it is on the other node's disk."""
    uuid, began = near("medevac")
    return far("await_record", uuid, PATIENCE_S) - began


def _lossy(percent: int, target_s: float) -> Iterator[Figure]:
    with pool(3, calls=lambda i: {0, 1, 2} - {i}) as (hosts, nodes):
        together(nodes, "fill", 200)
        together(nodes, "open_plain", PORT + 1)
        for host in hosts:
            host.lose(percent)
        arrived = 0
        for near, far in permutations(range(3), 2):
            nodes[near]("send_once", hosts[far].address, PORT + 1)
            arrived += nodes[far]("count_plain")
        trial = f"3 nodes with 200 events each, {percent}% loss"
        yield Figure(f"{trial}: until the logs are equal", converge(nodes, 600), "s", at_most=target_s)
        yield Figure(f"{trial}: what arrives if each is sent once", 100 * arrived / 1200, "%")


def _chain() -> Iterator[Figure]:
    with pool(5, calls=lambda i: [i - 1] if i else []) as (hosts, nodes):
        together(nodes, "fill", 200)
        for host in hosts:
            host.lose(30)
        yield Figure("A chain of 5 with 200 events each, 30% loss", converge(nodes, 1000), "s")


def _clean() -> Iterator[Figure]:
    with pool(2) as (hosts, nodes):
        together(nodes, "fill", 200)
        converge(nodes, 400)
        times = []
        for _ in range(30):
            time.sleep(0.2)
            times.append(1000 * crossing(*nodes))
        yield Figure("A new MEDEVAC on a clean link, median of 30", statistics.median(times), "ms", at_most=50)
        yield Figure("A new MEDEVAC on a clean link, worst of 30", max(times), "ms", at_most=50)
        time.sleep(6)  # The rounds back off.
        before = hosts[0].bytes_on_the_wire()
        time.sleep(IDLE_S)
        rate = (hosts[0].bytes_on_the_wire() - before) / IDLE_S
        yield Figure("An idle link, both ways, with headers", rate, "bytes/s", at_most=100)
