"""A node in a process of its own, which does as its standard input says: for trials in namespaces."""

import json
import os
import random
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from uuid import uuid4

from beacon.field import Node
from beacon.field.log.payloads import Created, Read, Received

ITEMS = (("diesel", "III", "gal"), ("water", "I", "l"), ("MRE", "I", "case"), ("5.56 ball", "V", "rd"))


class Worker:
    def __init__(self):
        self.node = Node()
        self.random = random.Random(self.node.settings.node_name)
        self.grown = threading.Event()
        self.node.log.pulse.listen(self.grown.set)

    def fill(self, events):
        """Supply reports and casualties as messages leave them: three events each, about 450 bytes an event."""
        log, until = self.node.log, self.node.log.head() + events
        while left := until - log.head():
            with log.write():
                for _ in range(min(left // 3, 500)):
                    self._message()
                for _ in range(left if left < 3 else 0):
                    self.node.mesh.chat.say("radio check")

    def start(self):
        self.node.start()

    def status(self):
        return self.node.mesh.status().model_dump(mode="json")

    def heard_from_tak(self):
        return self.node.tak.picture().received

    def cpu(self):
        return time.process_time()

    def medevac(self):
        """The moment of the call, on a clock that all processes share."""
        began = time.monotonic()
        return self.node.request_medevac(grid=self._grid(), unit="Bravo Co", patients=2, urgent=2).event_uuid, began

    def await_record(self, uuid, limit):
        return self._await(lambda: self.node.catalogue.has_record(uuid), limit)

    def await_events(self, events, limit):
        return self._await(lambda: self.node.log.head() >= events, limit)

    def open_plain(self, port):
        self.plain = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        self.plain.bind(("0.0.0.0", port))
        self.plain.settimeout(0.2)

    def send_once(self, host, port):
        for arrival in self.node.log.sync_lane(limit=-1):
            self.plain.sendto(arrival.event.body + arrival.event.signature, (host, port))

    def count_plain(self):
        heard = set()
        with suppress(TimeoutError):
            while True:
                heard.add(self.plain.recv(2048))
        return len(heard)

    def _await(self, done, limit):
        deadline = time.monotonic() + limit
        while not done():
            if not self.grown.wait(deadline - time.monotonic()):
                return None
            self.grown.clear()
        return time.monotonic()

    def _grid(self):
        return f"38SMB{self.random.randrange(10**8):08}"

    def _message(self):
        log, unit, count = self.node.log, f"Team {self.random.randrange(40)}", self.random.randint(1, 5000)
        if self.random.random() < 0.05:
            kind, fields = "medevac", {"unit": unit, "grid": self._grid(), "patients": 1, "priority": 1}
            text = f"{unit} at {fields['grid']}, 1 wounded, priority"
        else:
            item, supply_class, uom = self.random.choice(ITEMS)
            kind, text = "consumption", f"{unit} used {count} {uom} {item}"
            fields = {"unit": unit, "item": item, "supply_class": supply_class, "uom": uom}
            fields |= {"measure": "used", "quantity": count}
        report, record, now = str(uuid4()), str(uuid4()), log.clock()
        evidence = {name: [(3 * i, 3 * i + 3)] for i, name in enumerate(fields)}
        created = Created(
            kind=kind, fields=fields, evidence=evidence, reported_at=now, engine="builtin", report_uuid=report
        )
        log.append(report, Received(text=text, reported_at=now))
        log.append(record, created)
        log.append(report, Read(engine="builtin", created=[record]))


class Remote:
    """`ask` and `answer` are apart, so that several workers can act at once."""

    def __init__(self, process):
        self._process = process

    def ask(self, name, *arguments):
        print(json.dumps([name, *arguments]), file=self._process.stdin, flush=True)
        return self

    def answer(self):
        return json.loads(self._process.stdout.readline())

    def __call__(self, name, *arguments):
        return self.ask(name, *arguments).answer()


def together(remotes, name, *arguments):
    return [remote.answer() for remote in [remote.ask(name, *arguments) for remote in remotes]]


@contextmanager
def worker(host, folder, **settings):
    """A worker inside a namespace, with these `BEACON_*` settings and no others."""
    settings = {"home": folder / host.address, "node_name": host.address, "mesh": 1} | settings
    env = {name: value for name, value in os.environ.items() if not name.startswith(("BEACON_", "AIP_"))}
    env |= {f"BEACON_{name.upper()}": str(value) for name, value in settings.items()}
    command = [*host.enter, sys.executable, "-m", __spec__.name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            yield Remote(process)
        finally:
            process.kill()


if __name__ == "__main__":
    this = Worker()
    for line in sys.stdin:
        order, *values = json.loads(line)
        print(json.dumps(getattr(this, order)(*values)), flush=True)
