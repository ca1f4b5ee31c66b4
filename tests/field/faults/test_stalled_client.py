import json
import socket
from urllib.parse import urlsplit

import httpx2
import pytest

from beacon.field import Node
from tests.support import REPORT, serving, sse_events

# Together far more than the buffers between a server and a client that does not read.
BURSTS, RECORDS = 25, 70
HEAVY = {"type": "sighting", "description": "tracks " * 250, "remarks": "mud " * 450}


def stall(url, path):
    address = urlsplit(url)
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    client.connect((address.hostname, address.port))
    client.sendall(f"GET {path} HTTP/1.0\r\nHost: {address.netloc}\r\n\r\n".encode())
    return client


@pytest.mark.slow
def test_clients_that_stop_reading_hold_up_nobody_and_miss_nothing():
    with Node() as node, serving() as server, httpx2.Client(base_url=server.url, timeout=60) as http:
        paths = ["/state/stream"] * 45 + ["/agent/reasoning/stream", "/insights/stream"] * 3
        stalled = [stall(server.url, path) for path in paths]
        with http.stream("GET", "/state/stream") as live:
            events = sse_events(live)
            next(events)
            assert all(client.recv(1) for client in stalled)
            written = set()
            for _ in range(BURSTS):
                with node.log.write():
                    written |= {node.report_event(**HEAVY).event_uuid for _ in range(RECORDS)}
                assert len(next(events)[2]["records"]) == RECORDS
        assert http.post("/agent/run", json={"text": REPORT}).status_code == 200

        stalled[0].settimeout(60)
        lines, frames = stalled[0].makefile("rb"), 0
        while written:
            if (line := next(lines)).startswith(b"data: "):
                written -= {record["event_uuid"] for record in json.loads(line[6:]).get("records", [])}
                frames += 1
        assert frames < BURSTS, "what it missed comes as one frame, and was not queued for it"
        server.process.terminate()
        server.process.wait(timeout=60)
        for client in stalled:
            client.close()
