"""The commands, and real servers on loopback."""

import socket
import ssl

import httpx2
import pytest
from fastapi.testclient import TestClient

from beacon.core import server
from beacon.field.access.machine import own_addresses
from beacon.field.cli.serving import Door
from tests.support import REPORT, serving, sse_events


def bearer(token):
    return {"authorization": f"Bearer {token}"}


def test_a_token_is_printed_once_and_stored_nowhere(cli, home):
    added = cli("operator", "add", "Okafor", "--role", "reporter")
    (token,) = added.out.splitlines()
    listed = cli("operator", "list")
    assert ("Okafor" in listed.out, "reporter" in listed.out, token in listed.out + added.err) == (True, True, False)
    assert not any(token.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert "already" in cli("operator", "add", " okafor").failure
    assert "1 to 64" in cli("operator", "add", "a\x1b[2J").failure
    assert "no operator 'Lind'" in cli("operator", "revoke", "Lind").failure
    assert "stays closed" in cli("operator", "revoke", "okafor").err
    assert cli("operator", "list", "--json").json[0]["revoked_at"]


def test_a_running_server_follows_the_commands_and_never_falls_open(cli):
    with serving() as running, httpx2.Client(base_url=running.url, timeout=60) as http:
        with http.stream("GET", "/state/stream") as response:
            events = sse_events(response)
            next(events)
            token = cli("operator", "add", "Okafor").out.strip()
            assert list(events) == []
        assert [http.get("/state", headers=h).status_code for h in ({}, bearer(token))] == [401, 200]
        with http.stream("GET", "/state/stream", headers=bearer(token)) as response:
            events = sse_events(response)
            next(events)
            cli("operator", "revoke", "Okafor")
            cli("ask", REPORT)
            assert list(events) == []
        assert [http.get("/state", headers=h).status_code for h in ({}, bearer(token))] == [401, 401]


def test_the_network_is_refused_without_operators(cli, monkeypatch):
    assert "beacon operator add" in cli("serve", "--host", "0.0.0.0").failure
    cli("operator", "add", "Okafor")
    cli("operator", "revoke", "Okafor")
    assert "beacon operator add" in cli("serve", "--host", "0.0.0.0").failure
    monkeypatch.setenv("BEACON_HOST_NAMES", "cp.example")
    assert "BEACON_HOST_NAMES" in cli("serve").failure


def test_beyond_loopback_it_answers_to_the_machines_own_names(make_node, monkeypatch, capsys):
    node, apps = make_node(host_names="cp.example"), []
    headers = bearer(node.operators.add("Okafor", "viewer"))
    monkeypatch.setattr(server, "serve", lambda app, *rest: apps.append(app))
    with server.bind("127.0.0.1", 0) as listener:
        Door(node, "0.0.0.0").serve(listener)
    assert "unencrypted" in capsys.readouterr().err
    addresses = [f"[{ip}]" if ":" in ip else ip for ip in own_addresses()]
    with TestClient(apps[0]) as client:
        for host in (socket.gethostname(), "cp.example", *addresses):
            assert client.get("/state", headers=headers | {"host": f"{host}:8888"}).status_code == 200, host
        assert client.get("/state", headers=headers | {"host": "other.example"}).status_code == 403


def test_init_makes_a_certificate_that_a_strict_client_accepts(cli):
    made = cli("init", "--tls", "--json").json
    token = cli("operator", "add", "Okafor").out.strip()
    trust = ssl.create_default_context(cafile=made["tls_authority"])
    trust.verify_flags |= ssl.VERIFY_X509_STRICT
    with serving() as running:
        assert running.url.startswith("https://")
        reply = httpx2.post(f"{running.url}/session", headers=bearer(token), verify=trust, timeout=60)
    assert "; secure" in reply.headers["set-cookie"].lower()


@pytest.mark.parametrize(
    ("certificate", "key", "cause"),
    [("none.pem", "key.pem", "cannot read"), ("key.pem", "key.pem", "PEM"), ("authority.crt", "key.pem", "its unencr")],
)
def test_an_unusable_certificate_is_one_line(cli, home, certificate, key, cause):
    cli("init", "--tls")
    assert cause in cli("serve", "--tls-cert", home / "tls" / certificate, "--tls-key", home / "tls" / key).failure
