"""The mesh against its targets: real processes and SQLite files, in network namespaces of their own (Linux).

python -m benchmarks.mesh              the quick trials
python -m benchmarks.mesh all          also those that take minutes
python -m benchmarks.mesh TRIAL...     some of them
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from beacon.core.console import say, say_table
from beacon.field.links.mesh.seal import new_key
from tests.field.links.mesh.namespaces import private_network, unavailable
from tests.field.links.mesh.worker import together, worker

PORT = 7447
PATIENCE_S = 300


@contextmanager
def pool(size, calls=lambda i: range(i), scheme="udp", listens=lambda i: True, **settings):
    """Hosts and their nodes, not yet started. Node `i` calls the nodes that `calls(i)` gives."""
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
        raise SystemExit(f"the logs still differ after {PATIENCE_S} s")
    return max(ends) - began


def crossing(near, far):
    """Seconds from the call that writes a MEDEVAC until it is on the other node's disk."""
    uuid, began = near("medevac")
    return far("await_record", uuid, PATIENCE_S) - began


def loss():
    for percent, target in ((30, 12), (50, 30)):
        with pool(3, calls=lambda i: {0, 1, 2} - {i}) as (hosts, nodes):
            together(nodes, "fill", 200)
            together(nodes, "open_plain", PORT + 1)
            for host in hosts:
                host.lose(percent)
            arrived = 0
            for near in range(3):
                for far in {0, 1, 2} - {near}:
                    nodes[near]("send_once", hosts[far].address, PORT + 1)
                    arrived += nodes[far]("count_plain")
            yield f"3 nodes, 200 events each, {percent}% loss", f"{converge(nodes, 600):.1f} s", f"{target} s"
            yield "  the same, each event sent once", f"never: {arrived / 1200:.0%} arrive", ""


def chain():
    with pool(5, calls=lambda i: [i - 1] if i else []) as (hosts, nodes):
        together(nodes, "fill", 200)
        for host in hosts:
            host.lose(30)
        yield "chain of 5, 200 events each, 30% loss", f"{converge(nodes, 1000):.1f} s", "converges"


def clean():
    with pool(2) as (hosts, nodes):
        together(nodes, "fill", 200)
        converge(nodes, 400)
        times = []
        for _ in range(30):
            time.sleep(0.2)
            times.append(1000 * crossing(*nodes))
        yield "a MEDEVAC, clean link", f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms", "50 ms"
        time.sleep(6)
        before = hosts[0].bytes_on_the_wire()
        time.sleep(20)
        yield "idle link, both ways, with headers", f"{(hosts[0].bytes_on_the_wire() - before) / 20:.0f} B/s", "100 B/s"


def backlog():
    for rate in (9600, 0):
        with pool(2, mesh_rate=rate) as (hosts, nodes):
            nodes[0]("fill", 10_000)
            for host in hosts:
                host.throttle(9600)
            together(nodes, "start")
            times = []
            for pause in (10, 2.3, 3.6, 2.9, 3.1):
                time.sleep(pause)
                times.append(crossing(*nodes))
            name = f"a MEDEVAC behind 10,000 events at 9,600 bit/s, rate {'set' if rate else 'not set'}"
            yield name, f"worst of 5: {max(times):.1f} s", "5 s"


def bulk(events=100_000):
    with pool(2) as (hosts, nodes):
        nodes[0]("fill", events)
        cpu = nodes[1]("cpu")
        seconds = converge(nodes, events)
        cost = f"{nodes[1]('cpu') - cpu:.0f} s of CPU, {hosts[1].bytes_on_the_wire() / events:.0f} B/event"
        yield f"a new node takes in {events:,} events", f"{seconds:.0f} s ({cost})", "60 s"


def router():
    with pool(21, calls=lambda i: [0] if i else [], scheme="tcp", listens=lambda i: i == 0) as (_, nodes):
        together(nodes[1:], "fill", 50)
        yield "20 nodes, 50 events each, through a Zenoh router", f"{converge(nodes, 1000):.1f} s", "converges"


if __name__ == "__main__":
    if reason := unavailable():
        raise SystemExit(f"no network namespaces here: {reason}")
    trials = {trial.__name__: trial for trial in (loss, chain, clean, backlog, bulk, router)}
    chosen = list(trials) if sys.argv[1:] == ["all"] else sys.argv[1:] or ["loss", "chain", "clean"]
    if not set(chosen) <= trials.keys():
        raise SystemExit(f"the trials are: {', '.join(trials)}")
    say_table([("Trial", "Measured", "Target"), *(row for name in chosen for row in trials[name]())])
    say(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
