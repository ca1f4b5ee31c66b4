"""Killing a loaded server again and again, and then looking for everything that it acknowledged."""

import http.client
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from beacon.field import Node
from beacon.field.log.verify import verify
from benchmarks.load import Client, messages
from tests.support import BEACON, serving

CLIENTS = 8


@dataclass
class Station:
    """Sends reports and confirms some. What it had no answer to, it sends again to the next server."""

    bodies: object
    unanswered: dict | None = None
    answered: list = field(default_factory=list)
    confirmed: list = field(default_factory=list)

    def send_until_killed(self, url):
        client = Client(url)
        with suppress(ConnectionError, http.client.HTTPException):
            while True:
                self.unanswered = self.unanswered or next(self.bodies)
                reply = client.json("/agent/run", self.unanswered)
                self.answered.append((self.unanswered, reply))
                self.unanswered = None
                fields = {"unit": "Bravo Co", "place": "the ford", "urgent": 1}
                if len(self.answered) % 4 == 0:
                    uuid = client.json("/records", {"kind": "medevac", "fields": fields})["event_uuid"]
                    self.confirmed.append(client.json(f"/agent/confirm/{uuid}", {})["event_uuid"])


@dataclass
class Outcome:
    acknowledged: int
    lost: list[str]
    faults: list[str]


def kill_repeatedly(database, kills, seed):
    """One kill in ten comes while the server starts, and may be finishing what the last one left."""
    dice, stations = random.Random(seed), [Station(messages(number)) for number in range(CLIENTS)]
    for number in range(1, kills + 1):
        if number % 10 == 0:
            command = [*BEACON, "serve", "--port", "0", "--db", database]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                time.sleep(dice.uniform(0.2, 1))
                process.kill()
            continue
        with serving("--db", database) as server, ThreadPoolExecutor(CLIENTS) as pool:
            Client(server.url).call("/agent/read", {"text": "radio check"})
            senders = [pool.submit(station.send_until_killed, server.url) for station in stations]
            time.sleep(dice.uniform(0.05, 0.8))
            server.process.kill()
        for sender in senders:
            sender.result()
    with Node(database) as node:
        return Outcome(
            sum(len(station.answered) + len(station.confirmed) for station in stations),
            [what for station in stations for what in _lost(node, station)],
            list(_faults(node)),
        )


def _lost(node, station):
    for body, reply in station.answered:
        stored = node.catalogue.sent_as(body["id"], body["sender"])
        records = {record["event_uuid"] for record in reply["records"]}
        if [(one.text, {*one.created, *one.changed}) for one in stored] != [(body["text"], records)]:
            yield f"message {body['id']}"
        yield from (f"record {uuid}" for uuid in records if not node.catalogue.has_record(uuid))
    yield from (f"decision on {uuid}" for uuid in station.confirmed if node.record(uuid).status != "confirmed")


def _faults(node):
    verdict = verify(node.log)
    yield from verdict.problems
    with node.log.database.read() as db:
        (origins,) = db.execute("SELECT count(DISTINCT origin) FROM events").fetchone()
    counts = {
        "messages left unread": len(node.catalogue.unfinished()),
        "rows that differ from the log": verdict.repaired,
        "numbers used twice": verdict.forks,
        "needless new origins": max(origins - 1, 0),
    }
    yield from (f"{count} {what}" for what, count in counts.items() if count)
