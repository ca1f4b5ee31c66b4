"""Real commands in real processes."""

import json
import re
from contextlib import ExitStack

import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.field.links.mesh.namespaces import private_network, unavailable
from tests.field.links.mesh.worker import together, worker
from tests.support import REPORT, eventually, free_port, serving


def get(server, path):
    return httpx2.get(server.url + path, trust_env=False, timeout=30).json()


def post(server, path, **body):
    return httpx2.post(server.url + path, json=body, trust_env=False, timeout=30)


def test_keygen_prints_a_new_key_and_nothing_else(cli):
    first, second = cli("mesh", "keygen"), cli("mesh", "keygen")
    assert re.fullmatch("[0-9a-f]{64}\n", first.out)
    assert first.out != second.out


def test_commands_with_no_server(cli, monkeypatch):
    assert "needs a key" in cli("mesh", "enable").failure
    assert "needs a key" in cli("mesh", "relay", "--port", 0).failure
    monkeypatch.setenv("BEACON_MESH_KEY", cli("mesh", "keygen").out)
    assert "waiting: it runs with `beacon serve`" in cli("mesh", "enable").out
    assert cli("mesh", "disable", "--json").json["enabled"] is False
    cli("mesh", "chat", "moving at 0600")
    assert "moving at 0600" in cli("mesh", "chat").out
    assert "use 127.0.0.1" in cli("mesh", "relay", "--host", "0.0.0.0").failure
    monkeypatch.setenv("BEACON_MESH", "0")
    assert "BEACON_MESH=0" in cli("mesh", "enable").failure
    assert "BEACON_MESH=0" in cli("mesh", "relay").failure


def test_a_relay_joins_udp_to_zenoh_and_carries_chat(cli, key, tmp_path, monkeypatch):
    udp, tcp = (f"{protocol}/127.0.0.1:{free_port()}" for protocol in ("udp", "tcp"))

    def start(name, command, **mesh):
        own = {"BEACON_HOME": str(tmp_path / name), "BEACON_NODE_NAME": name, "BEACON_MESH": "1"}
        return serving(command=command, env=own | mesh)

    def status():
        monkeypatch.setenv("BEACON_HOME", str(tmp_path / "hill"))
        return cli("mesh", "status").out

    with (
        start("hill", "mesh relay", BEACON_MESH_LISTEN=f"{udp},{tcp}") as hill,
        start("patrol", "serve", BEACON_MESH_PEERS=udp) as patrol,
        start("hq", "serve", BEACON_MESH_PEERS=tcp) as hq,
    ):
        post(patrol, "/agent/run", text=REPORT)
        (request,) = eventually(lambda: get(hq, "/state")["pending"])
        post(hq, f"/agent/confirm/{request['event_uuid']}").raise_for_status()
        eventually(lambda: get(patrol, "/state")["medevacs"])
        eventually(lambda: [peer["in_sync"] for peer in get(hill, "/peers")] == [True, True])
        assert get(patrol, "/mesh/status")["log_digest"] == get(hill, "/status")["log_digest"]

        address = hill.url.replace("http", "ws") + "/ws"
        with connect(address, proxy=None) as socket:
            post(patrol, "/mesh/messages", text="radio check")
            assert json.loads(socket.recv(20))["text"] == "radio check"
            socket.send("not JSON")
            assert "detail" in json.loads(socket.recv(20))
            socket.send(json.dumps({"text": "loud and clear"}))
            assert json.loads(socket.recv(20))["mine"]
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin="http://elsewhere.example", proxy=None)
        assert post(hill, "/send", to="hq", text="for you").json()["to"] == get(hq, "/mesh/status")["node_id"]
        assert post(hill, "/broadcast", text="for all").json()["to"] is None
        eventually(lambda: len(get(hq, "/mesh/messages")) == len(get(hill, "/messages")) == 4)

        assert re.search(r"2 peers heard.*\nhq .* zenoh/.*\npatrol .* udp/127", status(), re.DOTALL)
        hill.process.kill()
        hill.process.wait()
        assert status().count("(out of reach)") == 2


@pytest.mark.outside
def test_nodes_discover_each_other_on_a_lossy_network_and_only_if_asked(key, tmp_path):
    if reason := unavailable():
        pytest.skip(reason)
    with private_network(3) as hosts, ExitStack() as closing:
        wishes = [
            {"mesh_discovery": 1},
            {"mesh_discovery": 1, "mesh_listen": f"udp/{hosts[1].address}:7447"},
            {"mesh_listen": "udp/0.0.0.0:7447"},
        ]
        nodes = [
            closing.enter_context(worker(host, tmp_path, mesh_key=key, **wish))
            for host, wish in zip(hosts, wishes, strict=True)
        ]
        hosts[0].lose(20)
        together(nodes, "fill", 30)
        together(nodes, "start")
        assert all(together(nodes[:2], "await_events", 60, 120))
        first, second, quiet = together(nodes, "status")
        assert first["log_digest"] == second["log_digest"]
        assert (quiet["traffic"]["datagrams_sent"], quiet["events"]) == (0, 30)


@pytest.mark.outside
def test_link_local_ipv6_and_taks_multicast_in_a_private_network(key, tmp_path):
    if reason := unavailable():
        pytest.skip(reason)
    with private_network(2) as hosts, ExitStack() as closing:
        for number, host in enumerate(hosts, 1):
            host.run(f"ip address add fe80::{number}/64 dev eth0 nodad; ip route add 224.0.0.0/4 dev eth0")
        wishes = [
            {"mesh_listen": "udp/[fe80::1%eth0]:7447", "tak_url": "udp://239.2.3.1:6969"},
            {"mesh_peers": "udp/[fe80::1%eth0]:7447", "tak_url": "udp://[ff12::6969%eth0]:6969"},
        ]
        nodes = [
            closing.enter_context(worker(host, tmp_path, mesh_key=key, **wish))
            for host, wish in zip(hosts, wishes, strict=True)
        ]
        together(nodes, "fill", 30)
        together(nodes, "start")
        assert all(together(nodes, "await_events", 60, 60))
        eventually(lambda: all(together(nodes, "heard_from_tak")))  # A group gives each its own events back.
