"""A link that is dead, or a wall clock that jumps, holds up nothing else."""

import signal
import socket
import threading
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import httpx2
import pytest
import time_machine

from beacon.field.links.aip import service as aip
from beacon.field.links.tak import wire
from tests.field.links.aip.stand_in import StandIn
from tests.field.links.mesh.network import KEY
from tests.field.links.tak.far_side import CASEVAC, CHAT, FarSide, casevac, chat, position
from tests.support import GRID, REPORT, eventually, serving

MESH = {"mesh": True, "mesh_key": KEY}
YEAR = timedelta(days=365)
JUMPS = {
    "ahead": lambda now: now + YEAR,
    "back": lambda now: now - YEAR,
    "1970": lambda _: datetime.fromtimestamp(0, UTC),
}


@pytest.fixture
def deaf():
    """The address of a server that lets clients connect, and never reads or answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        yield f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture
def start(make_node):
    def started(name="alpha", **settings):
        node = make_node(name, **settings)
        node.start()
        return node

    return started


def confirmed(node):
    return node.confirm(node.ask(REPORT).records[0].event_uuid).event_uuid


@pytest.mark.slow
def test_a_server_with_every_link_dead_takes_reports_and_decisions_and_ends_when_told(deaf):
    dead = {
        "BEACON_TAK_URL": f"tls://{deaf}",
        "AIP_BASE_URL": f"http://{deaf}",
        "AIP_ONTOLOGY": "field",
        "AIP_TOKEN": "fictional",
        "AIP_TIMEOUT_S": "3600",
        "BEACON_MESH": "1",
        "BEACON_MESH_KEY": KEY,
        "BEACON_MESH_PEERS": f"tcp/{deaf},tls/{deaf}",
    }
    with serving(env=dead) as server, httpx2.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        for _ in range(3):
            (record,) = client.post("/agent/run", json={"text": REPORT}).json()["records"]
            assert client.post(f"/agent/confirm/{record['event_uuid']}").json()["status"] == "confirmed"
        assert [(link["connected"], link["backlog"]) for link in client.get("/links").json()] == [(False, 3)] * 2
        assert client.get("/health").json()["mesh"]["state"] == "alone"
        server.process.terminate()
        assert server.process.wait(60) in (0, -signal.SIGTERM)


def test_a_tak_server_that_never_reads_stops_no_other_link_and_loses_nothing(start, deaf, monkeypatch):
    monkeypatch.setattr(wire, "DEAD_AFTER_S", 0.2)
    with StandIn() as foundry:
        node = start(tak_url=f"tcp://{deaf}", mesh_listen="udp/127.0.0.1:0", **MESH, **foundry.settings)
        peer = start("bravo", mesh_peers=node.mesh.status().listening, **MESH)

        def stuck():
            with node.log.write():
                for _ in range(5):
                    node.report_event(type="drone", grid=GRID, description="<" * 20_000)
            return node.tak.condition().detail == f"tcp://{deaf}: no answer"

        eventually(stuck)
        uuid = confirmed(node)
        eventually(lambda: uuid in foundry.objects and peer.catalogue.has_record(uuid))
    node.services.stop()
    with FarSide() as far:
        start(tak_url=far.url)
        eventually(lambda: uuid.encode() in far.data)


def test_a_foundry_that_hangs_and_a_peer_that_is_gone_stop_no_other_link(start, monkeypatch):
    monkeypatch.setattr(aip, "LONGEST_WAIT_S", 0.1)
    hanging, released = threading.Event(), threading.Event()
    with ExitStack() as closing:
        foundry, far = closing.enter_context(StandIn()), closing.enter_context(FarSide())
        closing.callback(released.set)
        foundry.trouble = lambda path: hanging.set() or (released.wait() and None)
        node = start(tak_url=far.url, mesh_listen="udp/127.0.0.1:0", aip_timeout_s=3600, **MESH, **foundry.settings)
        gone, peer = (start(name, mesh_peers=node.mesh.status().listening, **MESH) for name in ("gone", "bravo"))
        eventually(lambda: len(node.mesh.peers()) == 2 and hanging.is_set())
        gone.services.stop()
        uuid = confirmed(node)
        far.wait_for(CASEVAC, uuid)
        eventually(lambda: peer.catalogue.has_record(uuid))
        assert (node.aip.entities().connected, node.aip.status().backlog) == (False, 1)
        node.services.stop()


@pytest.mark.parametrize("jump", JUMPS.values(), ids=JUMPS)
def test_a_jump_of_one_nodes_clock_stops_no_link(start, jump):
    true_time = datetime.now(UTC)
    heard = casevac(), position(), chat(REPORT)  # From devices whose clocks stay right.
    with StandIn() as foundry, FarSide() as far:
        node = start(tak_url=far.url, mesh_listen="udp/127.0.0.1:0", **MESH, **foundry.settings)
        peer = start("bravo", mesh_peers=node.mesh.status().listening, clock=lambda: true_time, **MESH)
        before = confirmed(node)
        far.wait_for(CASEVAC, before)
        eventually(lambda: peer.catalogue.has_record(before) and not node.tak.status().backlog)
        with time_machine.travel(jump(true_time)):
            uuids = confirmed(node), confirmed(peer)
            for uuid in uuids:
                far.wait_for(CASEVAC, uuid)
            eventually(lambda: {*uuids} <= foundry.objects.keys())
            far.send(*heard)
            far.wait_for(CHAT, "I read back")
            eventually(lambda: len(peer.pending()) == 2)
            now = node.log.clock()
            assert all(timedelta() < record.due_at - now <= timedelta(hours=1) for record in node.pending())
            (viper,) = eventually(lambda: node.tak.picture().positions)
            assert viper.stale_at - viper.heard_at == pytest.approx(timedelta(minutes=2), abs=timedelta(seconds=1))
            assert eventually(lambda: node.aip.entities().fetched_at)
            assert [each.connected for each in (*node.mesh.peers(), node.tak.status(), node.aip.status())] == [True] * 3
            # What was written a moment ago is still repeated on a new connection, however long ago that now seems.
            unsettled = node.report_event(type="contact", grid=GRID).event_uuid
            far.wait_for("a-u-G", unsettled)
            eventually(lambda: not node.tak.status().backlog)
        node.tak.deliveries.settle(timedelta(minutes=1))
        far.data = b""
        far.hang_up()
        far.wait_for("a-u-G", unsettled)
