"""Changes of precedence, and cancellations that are taken back."""

import pytest

from beacon.field.forms.medevac import PRECEDENCE
from tests.support import sync

ONE = "1 wounded, gunshot, priority, at 38SMB 3001 4002"
THREE = "3 wounded, gunshot, priority, at 38SMB 3001 4002"
MIXED = "3 wounded at 38SMB 3001 4002: 1 urgent, 2 routine"
ELSEWHERE = "1 wounded, priority, at 38SMB 7001 8002"


@pytest.fixture
def say(node, clock):
    def ask(text, sender="Otter 2"):
        clock.advance(minutes=1)
        return node.ask(text, sender=sender)

    return ask


def counts(node):
    """The total and line 3 of each request, oldest first."""
    records = sorted(node.catalogue.page(kind="medevac").items, key=lambda record: record.reported_at)
    return [{k: v for k, v in r.latest.fields.items() if k in ("patients", *PRECEDENCE)} for r in records]


@pytest.mark.parametrize(
    ("request_", "change", "wanted"),
    [
        (ONE, "patient is now urgent", {"urgent": 1}),
        (ONE, "upgrade to urgent", {"urgent": 1}),
        (ONE, "patient is unconscious, upgrade to urgent", {"urgent": 1}),
        (ONE, "our patient is getting worse, he's urgent now", {"urgent": 1}),
        (ONE, "Dustoff this is Otter 2, patient is now urgent surgical, over", {"urgent_surgical": 1}),
        (ONE, "patient at 38SMB 3001 4002 is now urgent", {"urgent": 1}),
        (ONE, "patient is stable, now routine", {"routine": 1}),
        (THREE, "all patients are now urgent", {"urgent": 3}),
        (THREE, "they are now urgent", {"urgent": 3}),
        (THREE, "one of the patients is now urgent", {"urgent": 1, "priority": 2}),
        (THREE, "casualty is now urgent", {"urgent": 1, "priority": 2}),
        (THREE, "upgrade one patient to urgent", {"urgent": 1, "priority": 2}),
        (THREE, "upgrade 2 to urgent", {"urgent": 2, "priority": 1}),
        (THREE, "Upgrade to urgent, patient is now unconscious", {"urgent": 1, "priority": 2}),
        (THREE, "patient is stable, now routine", {"routine": 1, "priority": 2}),
        (MIXED, "upgrade to urgent", {"urgent": 3}),
    ],
)
def test_a_change_of_precedence_amends_the_request_and_drops_no_patient(node, say, request_, change, wanted):
    say(request_)
    say(change)
    assert counts(node) == [{"patients": sum(wanted.values()), **wanted}]
    assert node.catalogue.inbox().count == 0


def test_a_change_of_precedence_keeps_the_injuries(say):
    say(ONE)
    (record,) = say("Upgrade to urgent, patient is now unconscious").records
    assert record.fields["injuries"] == "gunshot, unconscious"


def test_on_a_confirmed_request_a_change_of_precedence_is_a_proposal(node, say):
    node.confirm(say(ONE).records[0].event_uuid)
    (record,) = say("patient is now urgent").records
    assert (record.fields["priority"], record.proposal.fields["urgent"], record.urgency) == (1, 1, 0)


@pytest.mark.parametrize("change", ["patient is now priority", "downgrade to routine", "patient is now urgent"])
def test_where_it_is_unclear_which_patients_change_a_person_decides(node, say, change):
    say(MIXED)
    assert "which patients" in say(change).response
    assert (counts(node), node.catalogue.inbox().count) == ([{"patients": 3, "urgent": 1, "routine": 2}], 1)


@pytest.mark.parametrize(
    ("text", "sender"),
    [
        ("another patient is now urgent", "Otter 2"),
        ("second patient is now urgent", "Otter 2"),
        ("the driver is now urgent", "Otter 2"),
        ("a soldier fell off the truck, he is now urgent", "Otter 2"),
        ("Ski patrol has a man with a broken leg, urgent. We upgrade our radios tomorrow", "Otter 2"),
        ("1 casualty with a broken leg, now urgent", "Otter 2"),
        ("patient is now urgent at 38SMB99998888", "Otter 2"),
        ("upgrade to urgent, and we have another wounded", "Otter 2"),
        ("patient is now urgent", "Heron 3"),
        ("patient is now urgent", None),
    ],
)
def test_someone_who_may_be_another_casualty_gets_a_request(node, say, text, sender):
    say(ONE)
    say(text, sender)
    assert counts(node) == [{"patients": 1, "priority": 1}, {"patients": 1, "urgent": 1}]


def test_of_two_requests_the_sender_says_which_changes_precedence(node, say):
    say(ONE)
    say(ELSEWHERE)
    assert "Which request" in say("patient is now urgent").response
    say("the second one")
    assert counts(node) == [{"patients": 1, "priority": 1}, {"patients": 1, "urgent": 1}]


def test_a_long_message_is_not_swallowed_as_the_answer_to_which_request(node, say):
    for text in (ONE, ELSEWHERE, "cancel the MEDEVAC"):
        say(text)
    assert say("the first one. " + "Ми маємо двох поранених біля мосту, потрібна евакуація. " * 3).unread


def test_two_casualty_reports_in_one_correction_do_not_overwrite_each_other(node, say):
    say(ONE)
    say("Correction to my last. 2 wounded, urgent, at 38SMB 3001 4002. Also 4 injured, routine, at 38SMB 7001 8002.")
    assert counts(node) == [{"patients": 2, "urgent": 2}, {"patients": 4, "routine": 4}]


@pytest.mark.parametrize(
    "plea",
    [
        "disregard my cancel, we still need the bird",
        "Disregard my cancellation. MEDEVAC is still required.",
        "disregard my last, we still need the bird",
        "scratch that cancel, medevac stands",
        "do not cancel the medevac",
        "reinstate the medevac",
    ],
)
@pytest.mark.parametrize("confirmed", [False, True])
def test_a_sender_takes_back_a_cancellation(node, say, plea, confirmed):
    (before,) = say(ONE).records
    before = node.confirm(before.event_uuid) if confirmed else before
    assert say("cancel the MEDEVAC").records[0].is_withdrawn
    reply = say(plea)
    (after,) = reply.records
    assert after.model_dump(exclude={"version"}) == before.model_dump(exclude={"version"})
    assert "I read back" in reply.response
    assert node.catalogue.inbox().count == 0
    assert say("cancel the MEDEVAC").records[0].is_withdrawn


@pytest.mark.parametrize(
    ("text", "sender"),
    [
        ("we still need the bird", "Heron 3"),
        ("we still need the bird", None),
        ("do we still need the bird?", "Otter 2"),
        ("if he gets worse we will reinstate the medevac", "Otter 2"),
        ("we still need the fuel", "Otter 2"),
    ],
)
def test_only_the_senders_plain_word_takes_back_a_cancellation(node, say, text, sender):
    say(ONE)
    say("cancel the MEDEVAC")
    say(text, sender)
    assert [record.is_withdrawn for record in node.pending()] == [True]


def test_an_amendment_outlives_the_cancellation_that_is_taken_back(node, say):
    node.confirm(say(ONE).records[0].event_uuid)
    for text in ("upgrade to urgent", "cancel the MEDEVAC"):
        say(text)
    record = node.confirm(say("disregard my cancel").records[0].event_uuid)
    assert (record.stage, record.fields["urgent"], record.proposal) == ("requested", 1, None)


def test_a_request_that_an_operator_has_closed_must_be_sent_again(node, say):
    say(ONE)
    node.reject(say("cancel the MEDEVAC").records[0].event_uuid)
    assert "send the request again" in say("disregard my cancel, we still need the bird").response
    assert (node.pending(), node.catalogue.inbox().count) == ([], 1)


def test_a_cancelled_call_for_fire_does_not_come_back_and_takes_no_medevac_with_it(node, say):
    say(ONE)
    say("Otter 2, adjust fire, grid 38SMC29002900, over")
    say("cancel the fire mission, we still need the medevac")
    say("disregard my cancel")
    assert {record.kind: record.is_withdrawn for record in node.pending()} == {"medevac": False, "fires": True}


def test_closing_a_request_while_its_sender_takes_back_the_cancellation_is_a_conflict(node, say, make_node, clock):
    other = make_node("bravo", clock=clock)
    uuid = say(ONE).records[0].event_uuid
    say("cancel the MEDEVAC")
    sync(node, other)
    other.reject(uuid)
    say("disregard my cancel")
    sync(node, other)
    (conflict,) = other.catalogue.record(uuid).conflicts
    assert "the sender took back the cancellation" in conflict
