"""Nodes of this process, over real sockets on loopback."""

import socket
from importlib.resources import files

import pytest
from fastapi.testclient import TestClient

from beacon.core.errors import StorageError
from beacon.field.api.app import create_app
from tests.field.links.ipv6 import ipv6_loopback
from tests.support import GRID, eventually, free_port

ANY_PORT = "udp/127.0.0.1:0"


def api(node):
    return TestClient(create_app(node), base_url="http://127.0.0.1")


def in_sync(*nodes):
    statuses = [node.mesh.status() for node in nodes]
    return len({s.log_digest for s in statuses}) == 1 and all(s.state == "synced" for s in statuses)


@pytest.fixture
def start(make_node, key):
    def started(name, **settings):
        node = make_node(name, **{"mesh": True} | settings)
        node.start()
        return node

    return started


@pytest.fixture
def pair(start):
    alpha = start("alpha", mesh_listen=ANY_PORT)
    bravo = start("bravo", mesh_peers=alpha.mesh.status().listening, mesh_position=GRID)
    eventually(lambda: in_sync(alpha, bravo))
    return alpha, bravo


def test_it_is_off_until_enabled_and_needs_a_key(client):
    status = client.get("/mesh/status").json()
    assert (status["enabled"], status["state"], status["peers"], status["events"]) == (False, "off", [], 0)
    refusal = client.post("/mesh/enable")
    assert (refusal.status_code, "beacon mesh keygen" in refusal.json()["detail"]) == (409, True)
    assert client.post("/mesh/test/ping").status_code == 409
    assert client.get("/health").json()["mesh"]["state"] == "off"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"mesh_key": ""}, "needs a key"),
        ({"mesh_key": "hunter2"}, "BEACON_MESH_KEY is not a key"),
        ({"mesh_peers": "10.0.0.1:7447"}, "is not an endpoint"),
    ],
)
def test_bad_settings_stop_the_mesh_and_not_the_node(start, settings, cause):
    client = api(start("alpha", **settings))
    status = client.get("/mesh/status")
    assert (status.json()["enabled"], status.json()["state"]) == (False, "error")
    assert cause in client.get("/health").json()["mesh"]["detail"]
    assert "hunter2" not in status.text


def test_a_port_in_use_is_named_and_taken_once_it_is_free(start):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as squatter:
        squatter.bind(("127.0.0.1", 0))
        endpoint = f"udp/127.0.0.1:{squatter.getsockname()[1]}"
        node = start("alpha", mesh_listen=endpoint)
        assert f"cannot listen on {endpoint}" in node.mesh.status().detail
    node.mesh.enable()
    assert eventually(lambda: node.mesh.status().listening) == [endpoint]


def test_enabled_and_disabled_outlast_a_restart_and_zero_locks_it_off(start):
    def restarted(node, mesh=None):
        node.close()
        return start("alpha", mesh=mesh, mesh_listen=ANY_PORT)

    node = start("alpha", mesh=None, mesh_listen=ANY_PORT)
    assert api(node).post("/mesh/enable").json()["state"] == "alone"
    node = restarted(node)
    assert node.mesh.status().state == "alone"
    node = restarted(node, mesh=False)
    locked = api(node).post("/mesh/enable").json()
    assert (locked["enabled"], locked["state"], locked["listening"]) == (False, "locked", [])
    node = restarted(node)
    assert api(node).post("/mesh/disable").json()["enabled"] is False
    node = restarted(node)
    assert node.mesh.status().state == "off"
    assert restarted(node, mesh=True).mesh.status().state == "alone"


def test_a_request_is_decided_elsewhere_and_its_card_says_who_holds_it(pair):
    alpha, bravo = pair
    uuid = alpha.request_medevac(grid=GRID, patients=1).event_uuid
    eventually(bravo.pending)
    bravo.confirm(uuid)
    eventually(lambda: in_sync(*pair))
    assert alpha.record(uuid).status == "confirmed"
    holder = {"node_id": bravo.mesh.status().node_id, "name": "bravo", "current": True}
    assert api(alpha).get(f"/mesh/holders/{uuid[:8]}").json() == [holder]
    bravo.mesh.disable()
    alpha.stage(uuid, "dispatched")
    assert api(alpha).get(f"/mesh/holders/{uuid}").json() == [holder | {"current": False}]
    (peer,) = api(alpha).get("/mesh/peers").json()
    assert (peer["backlog"], peer["behind"], peer["in_sync"]) == (1, 0, False)
    assert peer["point"] == pytest.approx(alpha.record(uuid).point, abs=1e-4)


def test_conflicts_are_listed_until_reviewed(pair):
    alpha, bravo = pair
    uuid = alpha.request_fires(grid=GRID).event_uuid
    eventually(bravo.pending)
    bravo.mesh.disable()
    alpha.confirm(uuid)
    bravo.reject(uuid)
    bravo.mesh.enable()
    eventually(lambda: in_sync(*pair))
    assert [(r["event_uuid"], r["status"]) for r in api(alpha).get("/mesh/conflicts").json()] == [(uuid, "rejected")]
    assert [trigger.action for trigger in alpha.log.trigger_lane()] == ["upsert", "withdraw"]
    assert bravo.mesh.status().conflicts == 1
    alpha.tools.decisions.review(uuid)
    eventually(lambda: bravo.mesh.status().conflicts == 0)


def test_ping_chat_and_test_event(pair):
    near, far = map(api, pair)
    (answer,) = near.post("/mesh/test/ping").json()
    assert (answer["name"], answer["rtt_ms"] >= 0) == ("bravo", True)
    near.post("/mesh/test/event")
    said = near.post("/mesh/messages", json={"text": "<b>LZ is hot</b>", "to": "Bravo"}).json()
    eventually(lambda: in_sync(*pair))
    lines = far.get("/mesh/messages").json()
    assert [(line["test"], line["mine"]) for line in lines] == [(True, False), (False, False)]
    assert (lines[1]["text"], said["to"]) == ("<b>LZ is hot</b>", pair[1].mesh.status().node_id)
    assert far.get("/mesh/messages", params={"after": lines[1]["seq"]}).json() == []
    assert not any(pair[1].state().counts.model_dump().values())
    bad_lines = [{"text": " "}, {"text": "x" * 501}, {"text": "x", "to": "nobody"}]
    assert [near.post("/mesh/messages", json=line).status_code for line in bad_lines] == [422, 413, 404]


def test_other_lettering_roads_and_keys_are_warned_about(start):
    alpha = start("alpha", mesh_listen=ANY_PORT)
    bravo = start("bravo", mesh_peers=alpha.mesh.status().listening, lettering="nato")
    start("charlie", mesh_peers=alpha.mesh.status().listening, mesh_key="ab" * 32)
    bravo.analysis.roads.import_geojson((files("beacon.field.demo") / "roads.geojson").read_bytes())
    eventually(lambda: len(alpha.mesh.status().warnings) == 3)
    lettering, roads, key = alpha.mesh.status().warnings
    assert "bravo reads 9-lines by nato lettering" in lettering
    assert "bravo has roads, and this node has none" in roads
    assert "BEACON_MESH_KEY" in key


def test_a_node_with_two_links_does_not_take_itself_for_a_peer(start):
    own = [f"udp/127.0.0.1:{free_port()}" for _ in range(2)]
    node = start("alpha", mesh_listen=own, mesh_peers=own)
    eventually(lambda: node.mesh.status().dropped["echo"] > 12)
    assert node.mesh.peers() == []


def test_a_second_process_sees_and_switches_the_mesh_of_the_first(pair, make_node, monkeypatch):
    monkeypatch.delenv("BEACON_MESH_KEY")
    beside = make_node("alpha")
    assert (beside.mesh.status().state, beside.mesh.peers()[0].connected) == ("synced", True)
    beside.request_fires(grid=GRID)
    eventually(pair[1].pending)
    assert beside.mesh.disable().state == pair[0].mesh.status().state == "off"
    assert beside.mesh.enable().enabled
    pair[0].close()
    assert [(peer.name, peer.connected) for peer in beside.mesh.peers()] == [("bravo", False)]


def test_a_disk_that_refuses_is_reported_and_nothing_is_lost(pair, monkeypatch):
    def refuse(events, exercise):
        raise StorageError("the disk is full")

    with monkeypatch.context() as full:
        full.setattr(pair[1].log, "ingest", refuse)
        pair[0].request_fires(grid=GRID)
        eventually(lambda: pair[1].mesh.status().warnings == ["the disk is full"])
    eventually(lambda: pair[1].pending() and not pair[1].mesh.status().warnings)


def test_a_database_that_becomes_an_exercise_one_leaves_the_real_pool(pair):
    pair[1].log.make_exercise()
    pair[1].request_fires(grid=GRID)
    eventually(lambda: pair[0].mesh.status().dropped["other_kind"])
    assert pair[0].pending() == []


@pytest.mark.parametrize("scheme", ["tcp", "tls", "quic"])
def test_zenoh_through_a_router_that_starts_late_and_a_bridge_to_udp(start, scheme):
    router = f"{scheme}/127.0.0.1:{free_port()}"
    site = start("site", mesh_peers=router)
    bridge = start("bridge", mesh_peers=router, mesh_listen=ANY_PORT)
    edge = start("edge", mesh_peers=bridge.mesh.status().listening)
    assert site.mesh.status().warnings == [f"no connection yet to {router}"]
    site.request_fires(grid=GRID)
    edge.request_medevac(grid=GRID)
    start("router", mesh_listen=router)
    eventually(lambda: len(site.pending()) == len(edge.pending()) == 2)
    eventually(lambda: [peer.name for peer in site.mesh.peers()] == ["bridge", "router"])


def test_udp_over_ipv6(start):
    ipv6_loopback().close()
    alpha = start("alpha", mesh_listen="udp/[::1]:0")
    bravo = start("bravo", mesh_peers=alpha.mesh.status().listening)
    alpha.request_fires(grid=GRID)
    eventually(bravo.pending)
