"""Whole conversations on a real node."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.core.errors import Conflict, InvalidInput
from beacon.field.forms import fill
from beacon.field.intake.messages import as_message
from tests.field.reader.garbling import damaged, messages
from tests.support import effort

OPENINGS = (
    "3 wounded, gunshot, priority, at 38SMB 3001 4002",
    "Otter 2 has 3 wounded at MB 7001 8002 at 1130: 1 urgent, 2 routine",
    "Line 1 38SMB 4410 2250, line 2 41.25 Heron 3, line 3 2A, line 4 A, line 5 2L",
    "Heron 3, adjust fire, grid 38SMC29002900, over",
    "we have 500 gal diesel on hand, used 200 in 6 hours",
    "IED found at 38SMC77007700 at 091130Z",
    "Otter 2 needs a route from 38SMB30014002 to 38SMC29002900",
)
REGRADINGS = ("patient is now urgent", "upgrade 2 to urgent", "downgrade to routine", "both patients are now priority")
SEQUELS = (
    *("correction to my last, 5 patients", "correction, 400 gal", "correction, grid 38SMC77007800", "the first one"),
    *("correction, IED at 34.1234 N, 44.1234 E at 1145", "line 6 N, line 7 C, line 8 A", "freq 38.90", "grid 123456"),
    *("cancel the MEDEVAC", "disregard my last", "check fire", "disregard my cancel, we still need the bird"),
    *("make that 2 litter", "how long will our diesel last?", "what is pending?", *REGRADINGS),
)
senders = st.sampled_from(("Otter 2", "Otter 2", "Heron 3", None))
known = st.sampled_from(OPENINGS) | st.sampled_from(SEQUELS)
turns = st.tuples(known | damaged(known) | damaged(st.sampled_from(SEQUELS)) | messages, senders)
steps = st.lists(turns | turns | st.sampled_from(("confirm", "reject", "apply", "wait")), min_size=3, max_size=12)


@pytest.mark.fuzz
@settings(max_examples=effort(15, 1_500))
@given(st.lists(st.tuples(st.sampled_from(OPENINGS), senders), min_size=1, max_size=3), steps)
def test_no_conversation_fails_or_loses_a_message(make_node, clock, openings, steps):
    with make_node(clock=clock, mode="demo") as node:
        node.log.erase()
        for step in [*openings, *steps]:
            clock.advance(minutes=40 if step == "wait" else 1)
            if isinstance(step, tuple):
                say(node, *step)
            elif step != "wait":
                with suppress(Conflict):
                    decide(node, step)


def say(node, text, sender):
    try:
        as_message(text)
    except InvalidInput:
        return
    before = patients(node)
    reply = node.ask(text, sender=sender)
    assert not any("the reader failed" in warning for warning in reply.warnings)
    assert all(0 <= start < end <= len(text) for start, end in reply.unread)
    state = node.catalogue.report(reply.report_uuid).state
    assert state == "inbox" or (state == "done" and not reply.unread and (reply.records or reply.answers))
    for record in reply.records:
        fill(record.kind, record.latest.fields)
    after = patients(node)
    assert before.keys() <= after.keys()
    if text in REGRADINGS:
        assert all(after[uuid] >= total for uuid, total in before.items())


def patients(node):
    records = node.catalogue.page(kind="medevac").items
    return {r.event_uuid: fill("medevac", r.latest.fields).total() or 0 for r in records if r.is_open}


def decide(node, action):
    if action == "apply":
        for report in node.catalogue.inbox().items:
            for doubt in report.doubts:
                node.desk.inbox.apply(report.report_uuid, doubt.candidates[-1])
    else:
        for record in node.pending()[:1]:
            getattr(node, action)(record.event_uuid)
