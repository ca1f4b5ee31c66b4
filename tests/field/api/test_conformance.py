"""Schemathesis on the node's API and on the relay's."""

import json

import httpx2
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from beacon.field import Node
from beacon.field.api.app import UPLOADS
from beacon.field.log.verify import verify
from tests.conformance import assert_conforms
from tests.field.api.reads import assert_readable
from tests.support import GRID, THOROUGH, beacon, serving

pytestmark = pytest.mark.fuzz

TIMES = ["0001-01-01T00:00:00Z", "1000-01-01T00:00:00+23:59", "1970-01-01T00:00:00", "9000-12-31T23:59:59-23:59"]


def known_to(node):
    records = node.catalogue.page().items
    units = [unit.name for unit in node.roster.current().units]
    places = [GRID, *(record.fields[end] for record in records for end in ("from", "to") if end in record.fields)]
    uuids = [record.event_uuid for record in records if record.kind != "consumption"]
    waiting = [record.event_uuid for record in node.pending()]
    others = [*node.catalogue.inbox().items, *node.catalogue.reports(r.report_uuid for r in records[:5])]
    insights = [insight.insight_uuid for insight in node.insights.current()]
    return {
        "path.uuid": [*uuids, *waiting * 5, *(report.report_uuid for report in others), *insights],
        "body.text": [message.text for message in node.exercise.script.messages],
        "body.version": [1, 2, 3],
        **dict.fromkeys(("body.other", "body.record"), uuids),
        **dict.fromkeys(("body.unit", "body.sender", "query.unit", "path.name"), (*units, "tak", "aip")),
        **dict.fromkeys(("body.item", "query.item"), ("diesel", "water")),
        **dict.fromkeys(("body.from", "body.to", "body.avoid", "body.close[*]"), places),
        **dict.fromkeys(("body.at", "query.at", "query.since"), TIMES),
    }


def decisions_in(node):
    types = [arrival.event.content.type for arrival in node.log.sync_lane(limit=-1)]
    return sum(map(types.count, ("record.decided", "record.retracted", "record.staged")))


@pytest.mark.slow
def test_the_nodes_api_conforms_and_its_log_stays_readable(tmp_path, capfd):
    database = tmp_path / "field.db"
    with Node(database, mode="exercise") as node:
        node.exercise.seed()
        known, seeded = known_to(node), decisions_in(node)
    with serving("--db", database, env={"BEACON_MESH": "0"}) as server:
        cases = assert_conforms(server.url, examples=4, known=known, no_backend=["POST /voice/transcribe"])
        with httpx2.Client(base_url=server.url, timeout=60) as http:
            assert_readable(http)
    assert "Traceback" not in (printed := capfd.readouterr().err), printed
    print(cases, "cases")
    with Node(database) as node:
        verdict, decisions = verify(node.log), decisions_in(node)
    assert (verdict.ok, verdict.repaired) == (True, 0)
    assert decisions > seeded or not THOROUGH, "the known ids must get past 404"


def test_the_relays_api_conforms(capfd):
    mesh = {"BEACON_MESH_KEY": beacon("mesh", "keygen").stdout.strip(), "BEACON_MESH_LISTEN": "udp/127.0.0.1:0"}
    with serving(command="mesh relay", env=mesh | {"BEACON_NODE_NAME": "hill"}) as server:
        cases = assert_conforms(server.url, known={"body.to": ["hill"]})
        with connect(f"{server.url.replace('http', 'ws')}/ws", proxy=None) as socket:
            for line in ("[" * 100_000, '{"text": "\\ud83d"}', b"\xff", json.dumps({"text": "a" * 501})):
                socket.send(line)
                assert "detail" in socket.recv(60)
            socket.send(" " * (2 << 20))
            with pytest.raises(ConnectionClosed, match="1009"):
                socket.recv(60)
    assert "Traceback" not in capfd.readouterr().err
    print(cases, "cases")


def test_exactly_the_routes_that_take_files_may_get_large_bodies(client):
    paths = client.get("/openapi.json").json()["paths"]
    bodies = [(path, each.get("requestBody", {})) for path, methods in paths.items() for each in methods.values()]
    assert {path for path, body in bodies if "multipart/form-data" in body.get("content", ())} == set(UPLOADS)
