"""Two nodes do anything, in any order, and meet now and then."""

import itertools
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.core.errors import Conflict
from beacon.field import Node
from beacon.field.log.verify import verify
from tests.support import GRID, FakeClock, sync

ACTIONS = "medevac fires event amend amend confirm confirm reject retract dispatched cancelled cancel merge review meet"
SCRIPTS = st.lists(
    st.tuples(st.sampled_from(ACTIONS.split()), st.integers(0, 1), st.integers(0, 2)), min_size=8, max_size=30
)


class Pool:
    """Every value written bears a mark of its own, so that it can be traced wherever it goes."""

    def __init__(self, folder):
        self.clock = FakeClock()
        self.nodes = [Node(folder / f"{name}.db", node_name=name, clock=self.clock) for name in "abc"]
        self.marks = (f"mark-{number}-" for number in itertools.count())
        self.request_marks = set()
        self.confirmed_marks = set()

    def play(self, action, which, target):
        node = self.nodes[which]
        self.clock.advance(seconds=1)
        records = node.catalogue.page().items
        if action == "meet":
            sync(*self.nodes[:2])
        elif action in ("medevac", "fires", "event"):
            node.enter(action, {"grid": GRID, "remarks": self.mark(action)})
        elif records:
            with suppress(Conflict):
                self.act(node, action, records[target % len(records)])

    def act(self, node, action, record):
        uuid, decisions = record.event_uuid, node.tools.decisions
        if action == "amend":
            node.amend(uuid, {"remarks" if record.version % 2 else "place": self.mark(record.kind)})
        elif action == "confirm":
            node.confirm(uuid, record.version)
            self.confirmed_marks |= set(record.latest.fields.values())
        elif action == "cancel":
            if record.kind != "event" and record.is_open:
                node.tools.editor.propose_cancelling(record, "no-report")
        elif action in ("dispatched", "cancelled"):
            decisions.stage(uuid, action)
        else:
            getattr(decisions, action)(uuid)

    def mark(self, kind):
        mark = next(self.marks)
        if kind != "event":
            self.request_marks.add(mark)
        return mark

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for node in self.nodes:
            node.close()


@pytest.fixture
def new_pool(tmp_path_factory):
    return lambda: Pool(tmp_path_factory.mktemp("pool"))


def everything(node):
    return node.catalogue.page(limit=1000).items, node.state().counts


@settings(max_examples=40)
@given(SCRIPTS)
def test_nothing_unconfirmed_ever_reaches_the_trigger_lane(new_pool, script):
    with new_pool() as pool:
        for step in [("medevac", 0, 0), ("meet", 0, 0), *script, ("meet", 0, 0)]:
            pool.play(*step)
            with pool.nodes[0].log.database.read() as a, pool.nodes[1].log.database.read() as b:
                lanes = str([tuple(row) for db in (a, b) for row in db.execute("SELECT * FROM outbox")])
            assert [mark for mark in pool.request_marks - pool.confirmed_marks if mark in lanes] == []
        for node in pool.nodes[:2]:
            last_word = {trigger.record_uuid: trigger.record for trigger in node.log.trigger_lane()}
            sent = {uuid: (record.fields, record.stage) for uuid, record in last_word.items() if record}
            assert sent == {r.event_uuid: (r.fields, r.stage) for r in node.catalogue.each() if r.stands}


@settings(max_examples=40)
@given(SCRIPTS, st.randoms(use_true_random=False))
def test_any_order_of_arrival_folds_to_one_state(new_pool, script, random):
    with new_pool() as pool:
        for step in [("medevac", 0, 0), ("fires", 1, 0), ("meet", 0, 0), *script, ("meet", 0, 0)]:
            pool.play(*step)
        first, second, latecomer = pool.nodes
        events = [arrival.event for arrival in first.log.sync_lane()]
        for event in random.sample(events * 2, len(events) * 2):
            latecomer.log.ingest([event], exercise=False)
        assert everything(first) == everything(second) == everything(latecomer)
        verdict = verify(latecomer.log)
        assert (verdict.ok, verdict.repaired) == (True, 0)
