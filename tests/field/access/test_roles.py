import re

import pytest
from fastapi.testclient import TestClient
from starlette.testclient import WebSocketDenialResponse
from starlette.websockets import WebSocketDisconnect

from beacon.core.errors import StorageError
from beacon.field.access.operators import ROLES
from beacon.field.api.app import create_app
from beacon.field.api.gate import EXCEPTIONS
from beacon.field.api.relay import create_relay
from tests.support import GRID, REPORT, eventually

# Stated again here, so that opening a route takes a change in two places.
FOR_VIEWERS = {"/session", "/agent/read", "/routes", "/whatif", "/rag/query", "/voice/transcribe"}
FOR_REPORTERS = {"/agent/run", "/agent/enqueue", "/records", "/mesh/messages", "/send", "/broadcast"}
WEBSOCKET = "ws://127.0.0.1/ws"


def least_role(method, path):
    if path == "/health":
        return None
    if method == "get" or path in FOR_VIEWERS:
        return "viewer"
    return "reporter" if method == "post" and path in FOR_REPORTERS else "operator"


def local(app):
    return TestClient(app, base_url="http://127.0.0.1")


@pytest.mark.parametrize("create", [create_app, create_relay])
def test_every_route_with_every_role(node, as_, create):
    app = create(node)
    app.state.server = type("Stopping", (), {"should_exit": True})  # A stream that is let in ends at once.
    callers = {None: {}, "stranger": {"authorization": "Bearer bcn_0"}} | as_
    routes = [(method, path, op) for path, ops in app.openapi()["paths"].items() for method, op in ops.items()]
    assert len(routes) > (80 if create is create_app else 4)
    with local(app) as client:
        for method, path, operation in routes:
            needed = least_role(method, path)
            assert operation.get("security") == (needed and [{"token": [needed]}]), (method, path)
            for role, headers in callers.items():
                client.cookies.clear()
                status = client.request(method, re.sub(r"\{.*?\}", "x", path), headers=headers).status_code
                if needed and role not in ROLES:
                    assert status == 401, (method, path, role)
                elif needed and ROLES.index(role) < ROLES.index(needed):
                    assert status == 403, (method, path, role)
                else:
                    assert status not in (401, 403, 500), (method, path, role)


def test_each_exception_is_a_route(node):
    schemas = [create(node).openapi()["paths"] for create in (create_app, create_relay)]
    routes = {f"{method.upper()} {path}" for schema in schemas for path, ops in schema.items() for method in ops}
    assert EXCEPTIONS.keys() - routes == {"GET /", "GET /offline.js", "GET /assets/{name}"}


def test_what_is_not_in_the_schema_is_closed_too(node, as_):
    app = create_app(node)
    app.post("/new")(lambda: "reached")
    with local(app) as client:
        for path in ("/openapi.json", "/nowhere", "/assets/..%2Fstate", "/health/", "/state%0A"):
            assert client.get(path).status_code == 401, path
        assert client.post("/health").status_code == 401
        assert client.get("/assets/none.js").status_code == 404
        assert client.post("/new", headers=as_["reporter"]).status_code == 403
        assert client.post("/new", headers=as_["operator"]).json() == "reached"
        assert client.get("/state").headers["www-authenticate"] == "Bearer"


def test_the_log_names_whoever_holds_the_token(client, as_):
    reply = client.post("/agent/run", json={"text": REPORT, "by": "someone"}, headers=as_["reporter"]).json()
    uuid = reply["records"][0]["event_uuid"]
    decided = client.post(f"/agent/confirm/{uuid}", json={"by": "someone"}, headers=as_["operator"]).json()
    history = client.get(f"/records/{uuid}", headers=as_["viewer"]).json()["history"]
    assert (decided["decided_by"], [step["by"] for step in history]) == (
        "operator one",
        ["reporter one", "operator one"],
    )


def test_auto_confirm_never_acts_for_a_reporter(node, client, as_):
    node.auto_confirm = True
    node.start()
    report = {"text": REPORT, "sender": "Viper 6"}
    (own,) = client.post("/agent/run", json=report, headers=as_["operator"]).json()["records"]
    assert own["status"] == "confirmed"

    def as_reporter(path, body):
        return client.post(path, json=body, headers=as_["reporter"]).json()

    as_reporter("/agent/run", report | {"text": "correction to my last, 3 patients"})
    as_reporter("/agent/run", report | {"text": "cancel the MEDEVAC"})
    record = node.record(own["event_uuid"])
    assert (record.fields["patients"], record.stage, record.proposal.cancels) == (2, "requested", True)
    assert as_reporter("/records", {"kind": "medevac", "fields": {"grid": GRID}})["status"] == "pending"
    assert as_reporter("/agent/run", {"text": REPORT, "sender": "Otter 2"})["records"][0]["status"] == "pending"
    job = as_reporter("/agent/enqueue", {"text": REPORT, "sender": "Heron 3"})
    (uuid,) = eventually(lambda: node.catalogue.report(job["report_uuid"]).created)
    assert node.record(uuid).status == "pending"


def test_a_browser_signs_in_and_out(node, client, as_):
    reply = client.post("/session", headers=as_["reporter"])
    cookie = reply.headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=strict" in cookie
    assert as_["reporter"]["authorization"].split()[1] not in cookie
    assert client.get("/session").json() == {"name": "reporter one", "role": "reporter", "named": True}
    assert client.post("/agent/run", json={"text": REPORT}, headers={"origin": "http://localhost:1"}).status_code == 403
    session = {"authorization": f"Bearer {client.cookies['beacon_session']}"}
    assert "set-cookie" not in client.post("/session", headers=session).headers
    client.delete("/session")
    assert [client.get("/state", headers=h).status_code for h in ({}, session, as_["reporter"])] == [401, 401, 200]


def test_a_session_ends_with_time_or_with_its_operator(node, client, clock, as_):
    client.post("/session", headers=as_["viewer"])
    clock.advance(days=15)
    assert client.get("/state").status_code == 401
    client.post("/session", headers=as_["viewer"])
    assert client.get("/state").status_code == 200
    node.operators.revoke("Viewer One")
    node.operators.add("viewer one", "viewer")
    assert [client.get("/state", headers=h).status_code for h in ({}, as_["viewer"])] == [401, 401]


def test_health_keeps_its_details_from_strangers(make_node):
    node = make_node(tak_url="tcp://127.0.0.1:1")
    token = node.operators.add("Okafor", "viewer")
    with local(create_app(node)) as client:
        assert client.get("/health").json()["links"]["tak"] == {"state": "waiting", "detail": None}
        assert client.get("/health", headers={"authorization": f"bearer {token}"}).json()["links"]["tak"]["detail"]


def test_an_unreadable_database_lets_nobody_in(node, client, monkeypatch):
    def unreadable():
        raise StorageError("corrupt")

    monkeypatch.setattr(node.log.database, "read", unreadable)
    assert [client.get(path).status_code for path in ("/forms", "/health")] == [503, 200]


def test_the_relays_websocket(node, as_):
    with local(create_relay(node)) as client:
        with pytest.raises(WebSocketDenialResponse), client.websocket_connect(WEBSOCKET):
            pass
        with (
            client.websocket_connect(WEBSOCKET, headers=dict(as_["viewer"])) as viewer,
            client.websocket_connect(WEBSOCKET, headers=dict(as_["reporter"])) as reporter,
        ):
            viewer.send_json({"text": "may I?"})
            assert "needs the role reporter" in viewer.receive_json()["detail"]
            reporter.send_json({"text": "radio check"})
            assert viewer.receive_json()["by"] == "reporter one"
            node.operators.revoke("viewer one")
            reporter.send_json({"text": "not for the revoked"})
            with pytest.raises(WebSocketDisconnect):
                viewer.receive_json()
