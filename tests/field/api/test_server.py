"""A real server process, with the real command beside it."""

import json

import httpx2

from tests.support import REPORT, beacon, serving, sse_events


def test_the_stream_pushes_every_processs_writes_and_resumes():
    with serving() as server, httpx2.Client(base_url=server.url, timeout=60) as http:
        with http.stream("GET", "/state/stream") as response:
            events = sse_events(response)
            name, _, snapshot = next(events)
            assert (name, snapshot["pending"]) == ("snapshot", [])
            uuid = json.loads(beacon("ask", REPORT, "--json").stdout)["records"][0]["event_uuid"]
            last_id, change = next((event_id, data) for _, event_id, data in events if data["records"])
            assert (change["records"][0]["event_uuid"], change["counts"]["pending"]) == (uuid, 1)
        http.post(f"/agent/confirm/{uuid}")
        assert json.loads(beacon("state", "--json").stdout)["counts"]["medevacs"] == 1
        with http.stream("GET", "/state/stream", headers={"last-event-id": last_id}) as response:
            name, _, change = next(sse_events(response))
            assert (name, [record["status"] for record in change["records"]]) == ("change", ["confirmed"])
        with http.stream("GET", "/state/stream", headers={"last-event-id": "999"}) as response:
            events = sse_events(response)
            assert next(events)[0] == "snapshot"
            server.process.terminate()
            assert list(events) == []  # An open stream ends cleanly, and does not hold up the shutdown.


def test_a_port_in_use_and_an_open_address_are_refused():
    with serving() as server:
        result = beacon("serve", "--port", server.url.rpartition(":")[2])
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "in use" in result.stderr
    assert "--host 0.0.0.0" in beacon("serve", "--host", "0.0.0.0").stderr


def test_reload_serves_too():
    with serving("--reload") as server:
        assert httpx2.get(f"{server.url}/health", timeout=60).json()["status"] == "ok"
