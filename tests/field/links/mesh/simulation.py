"""A seeded day in the life of a pool: every kind of bad luck, and at the end every node must show the same.

python -m tests.field.links.mesh.simulation FIRST_SEED RUNS
"""

import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path
from unittest.mock import patch

from nacl.signing import SigningKey

from beacon.core.errors import Conflict
from beacon.field import Node
from beacon.field.log.events import Event
from beacon.field.log.payloads import Decided, Retracted
from beacon.field.log.registers import Registers
from beacon.field.reader.vocabulary import Vocabulary
from tests.field.links.mesh.network import Network

GRIDS = ("38SMB12345678", "38SMB20003000", "38SMB40005000")
DAWN = datetime(2026, 3, 9, 6, tzinfo=UTC)
SKEWS = (timedelta(0), timedelta(minutes=-7), timedelta(hours=13), timedelta(days=-73_000), timedelta(days=110_000))
PROJECTIONS = (
    "SELECT uuid, json FROM records",
    "SELECT uuid, json FROM reports",
    "SELECT key, value FROM registers",
    "SELECT kind, standing || '/' || awaiting FROM totals",
)
STEPS = 40


def simulate(seed, folder):
    """One run, which is the same for the same seed: keys, ids and nonces come from it too. Returns what happened."""
    with (
        patch("os.urandom", random.Random(seed).randbytes),
        patch("beacon.field.node.Vocabulary", load=vocabulary),
    ):
        day = Day(seed, Path(folder))
        try:
            day.live()
            day.check()
        finally:
            for node in day.nodes.values():
                node.close()
    return day.happened


@cache
def vocabulary():
    """Loading it for each start of each node would take a quarter of a run."""
    return Vocabulary.load()


def rows(node, query):
    with node.log.database.read() as db:
        return {tuple(row) for row in db.execute(query)}


def event_ids(node):
    return rows(node, "SELECT id FROM events")


class Day:
    def __init__(self, seed, folder):
        self.random = chance = random.Random(seed)
        self.folder = folder
        self.network = Network(
            seed, chance.choice([0, 0.1, 0.3, 0.5]), chance.choice([0, 0.2]), 0.02, chance.choice([0, 0.05, 0.6])
        )
        self.rate = chance.choice([0, 0, 9600, 64_000])
        self.happened = Counter()
        self.reported = {}
        self.nodes, self.skews, self.calls = {}, {}, {}
        names = [f"n{i}" for i in range(chance.randint(2, 4))]
        edges = list(chance.choice([pairwise(names), combinations(names, 2)]))
        for name in names:
            self.calls[name] = [far for near, far in edges if near == name]
            self.skews[name] = chance.choice(SKEWS)
            self.boot(name)

    def path(self, name):
        return self.folder / name / "field.db"

    def boot(self, name):
        def clock():
            return DAWN + self.skews[name] + timedelta(seconds=self.network.now)

        self.nodes[name] = Node(self.path(name), home=self.folder / name, node_name=name, clock=clock)
        self.network.join(self.nodes[name], self.calls[name], self.rate)

    def live(self):
        doings = {self.create: 8, self.act: 20, self.share: 4, self.split: 4, self.crash: 2}
        doings |= {self.back_up: 1.5, self.restore: 1.5, self.clone: 0.7, self.speak_of_the_future: 0.5}
        for doing in self.random.choices(list(doings), list(doings.values()), k=STEPS):
            with suppress(Conflict):  # The node knows better already.
                doing(self.random.choice(list(self.nodes)))
            self.network.run(self.random.choice([0, 0, 0.1, 0.5, 2, 6]) * self.random.random())
            if self.random.random() < 0.01:
                self.network.run(40)  # Long enough for a peer to count as out of reach.
        if self.random.random() < 0.03:
            self.network.cut = {(a, b) for a in self.nodes for b in self.nodes}
            self.network.run(700)  # Long enough for peers to forget each other.
        self.written = set().union(*map(event_ids, self.nodes.values()))
        self.network.cut = set()
        self.network.settle(limit=900)

    def create(self, name):
        grid, at = self.random.choice(GRIDS), DAWN + timedelta(minutes=self.random.randint(0, 60))
        kind, fields = self.random.choice(
            [
                ("medevac", {"grid": grid, "patients": 2, "urgent": 2}),
                ("medevac", {"grid": grid, "patients": 1, "routine": 1}),
                ("fires", {"grid": grid}),
                ("reroute", {"unit": "A Co", "from": GRIDS[0], "to": GRIDS[1]}),
                ("consumption", {"unit": "A Co", "item": "water", "measure": "used", "quantity": 5, "uom": "gal"}),
                ("event", {"grid": grid, "description": self.random.randbytes(self.random.choice([9, 2500])).hex()}),
            ]
        )
        self.reported[self.nodes[name].enter(kind, fields, at=at).event_uuid] = at

    def act(self, name):
        """Half the time, two nodes act on one record at the same moment."""
        if known := self.nodes[name].catalogue.page(status=("pending", "confirmed", "recorded")).items:
            uuid = self.random.choice(known).event_uuid
            holders = [node for node in self.nodes.values() if node.catalogue.has_record(uuid)]
            for node in self.random.sample(holders, min(len(holders), self.random.randint(1, 2))):
                self.decide(node, node.catalogue.record(uuid))

    def decide(self, node, record):
        uuid, decisions, number = record.event_uuid, node.tools.decisions, self.random.randint(1, 9)
        edits = {
            "medevac": [{"grid": self.random.choice(GRIDS)}, {"patients": number, "urgent": number, "routine": None}],
            "consumption": [{"quantity": number, "uom": "gal"}, {"quantity": 100 * number, "uom": "l"}],
        }.get(record.kind, [{"unit": f"Team {number}"}])
        options = [lambda: node.amend(uuid, self.random.choice(edits))] * 2 + [lambda: decisions.retract(uuid)]
        if record.urgency is not None:
            options += [lambda: node.confirm(uuid), lambda: node.confirm(uuid), lambda: node.reject(uuid)] * 2
        if record.stage:
            options += [lambda: decisions.stage(uuid, "dispatched"), lambda: decisions.stage(uuid, "cancelled")] * 2
        if record.duplicate_of:
            options += [lambda: decisions.merge(uuid), lambda: decisions.review(uuid)]
        self.random.choice(options)()

    def share(self, name):
        node, number = self.nodes[name], self.random.randint(1, 3)
        self.random.choice(
            [
                lambda: node.roster.put("Bravo Co", [f"Viper {number}"]),
                lambda: Registers(node.log, "trial", int).set("level", number),
                lambda: node.mesh.chat.say(f"radio check {number}"),
            ]
        )()

    def split(self, name):
        """Cut the pool in two, perhaps one way only, or mend it."""
        side = {name, self.random.choice(list(self.nodes))}
        one_way = {(a, b) for a in side for b in self.nodes if b not in side}
        self.network.cut = self.random.choice([set(), set(), one_way, one_way | {(b, a) for a, b in one_way}])
        self.happened["partitions"] += bool(self.network.cut)

    def crash(self, name):
        self.nodes[name].close()
        self.boot(name)
        self.happened["crashes"] += 1

    def back_up(self, name):
        self.nodes[name].log.database.backup(self.folder / name / f"{self.random.random()}.backup")

    def restore(self, name):
        if backups := sorted((self.folder / name).glob("*.backup")):
            self.nodes[name].close()
            shutil.copy(self.random.choice(backups), self.path(name))
            self.boot(name)
            self.happened["restores"] += 1

    def clone(self, name):
        """A new node from a copy of the database. A disk image also copies the key, and that alone can fork."""
        twin = f"n{len(self.nodes)}"
        self.nodes[name].log.database.backup(self.path(twin))
        self.calls[twin], self.skews[twin] = [name], self.random.choice(SKEWS)
        self.boot(twin)
        self.happened["copies"] += 1
        if self.random.random() < 0.5:
            assert self.nodes[twin].log.origin != self.nodes[name].log.origin
            (key,), (twin_key,) = ((self.folder / each / "keys").iterdir() for each in (name, twin))
            shutil.copy(key, twin_key)
            self.happened["disk images"] += 1
            for each in (name, twin):
                self.create(each)

    def speak_of_the_future(self, name):
        event = Event.sign(SigningKey.generate(), {"v": 2, "n": self.random.choice([1, 5000, 2**61]), "news": [1]})
        self.nodes[name].log.ingest([event], exercise=False)
        self.happened["newer events"] += 1

    def check(self):
        first, *others = self.nodes.values()
        for node in self.nodes.values():
            assert event_ids(node) == self.written
            standing = {uuid for (uuid,) in rows(node, "SELECT uuid FROM records WHERE stands")}
            last_word = {trigger.record_uuid: trigger.action for trigger in node.log.trigger_lane(limit=-1)}
            assert {uuid for uuid, action in last_word.items() if action == "upsert"} == standing
        for node in others:
            for query in PROJECTIONS:
                assert rows(node, query) == rows(first, query)
        forks = rows(first, "SELECT origin, number FROM events GROUP BY 1, 2 HAVING count(*) > 1")
        assert not forks or self.happened["disk images"]
        self.happened.update(events=len(self.written), forks=len(forks))
        for record in first.catalogue.each():
            self.check_meaning(record, first.log.history(record.event_uuid))

    def check_meaning(self, record, history):
        assert record.reported_at == self.reported[record.event_uuid]
        verdicts = {step.payload.verdict for step in history.of(Decided) if step.payload.of == "request"}
        if len(verdicts) == 2 and not history.of(Retracted):
            assert record.status == ("confirmed" if record.kind == "medevac" else "rejected")
            self.happened["opposed decisions"] += 1
        for fields in (record.fields, record.latest.fields):
            if record.kind == "medevac":
                assert fields["patients"] == fields.get("urgent", 0) + fields.get("routine", 0)
            if record.kind == "consumption":
                assert (fields["quantity"] >= 100) == (fields["uom"] == "l")
        self.happened.update(conflicts=bool(record.conflicts), merges=bool(record.merged_into))


if __name__ == "__main__":
    first_seed, runs = map(int, sys.argv[1:])
    totals = Counter()
    for run_seed in range(first_seed, first_seed + runs):
        print(f"\rseed {run_seed}", end="", file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as scratch:
            totals += simulate(run_seed, scratch)
    print(f"\n{runs} runs ended with equal logs and projections:", dict(totals))
