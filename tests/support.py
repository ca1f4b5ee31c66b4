"""What tests of several subjects share: a clock, real processes, and waiting."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

GRID = "38SMB12345678"
REPORT = f"Bravo Co at {GRID}, 2 wounded gunshot urgent surgical"
BEACON = [sys.executable, "-m", "beacon"]
THOROUGH = bool(os.environ.get("THOROUGH"))
"""Whether fuzzing and fault tests run long and at random, as under `make fuzz`, or briefly from a fixed seed."""


class FakeClock:
    def __init__(self, now=datetime(2026, 3, 9, 12, 0, tzinfo=UTC)):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **delta):
        self.now += timedelta(**delta)


def effort(quick, thorough):
    """How many tries a fuzzing or fault test makes."""
    return thorough if THOROUGH else quick


def eventually(check, timeout=20):
    """The first truthy result of `check`. The timeout only ends a test that has failed."""
    deadline = time.monotonic() + timeout
    while not (result := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def sync(*nodes):
    """Give every node every other's events, as a perfect link would."""
    events = [arrival.event for node in nodes for arrival in node.log.sync_lane(limit=-1)]
    for node in nodes:
        node.log.ingest(events, exercise=node.log.exercise)


def beacon(*arguments, env=None, input=None, program=BEACON):
    """Run the real command."""
    return subprocess.run(
        [*program, *map(str, arguments)], capture_output=True, text=True, env=os.environ | (env or {}), input=input
    )


@dataclass
class Server:
    process: subprocess.Popen
    url: str


@contextmanager
def serving(*arguments, command="serve", port=0, env=None, program=BEACON):
    """A real server process on loopback."""
    process = subprocess.Popen(
        [*program, *command.split(), "--port", str(port), *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | (env or {}),
    )
    with process:
        try:
            url = next(
                (match[0] for line in process.stdout if (match := re.search(r"https?://[\d.]+:\d+", line))), None
            )
            assert url, "the server ended before it listened"
            yield Server(process, url)
        finally:
            process.terminate()


def sse_events(response):
    """Each event of an open stream as (name, id, data)."""
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        elif "data" in fields:
            yield fields.get("event"), fields.get("id"), json.loads(fields["data"])
            fields = {}
