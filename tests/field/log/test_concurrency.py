"""What stands when two nodes act on one record without hearing each other."""

from datetime import UTC, datetime

import pytest

from tests.support import GRID, REPORT, FakeClock, sync

OTHER_GRID = "38SMB20003000"


@pytest.fixture
def pair(make_node):
    return make_node("alpha"), make_node("bravo")


def shared(pair, kind="medevac", confirmed=False, **fields):
    uuid = pair[0].enter(kind, {"grid": GRID} | fields).event_uuid
    if confirmed:
        pair[0].confirm(uuid)
    sync(*pair)
    return uuid


def agreed(pair, uuid):
    sync(*pair)
    first, second = (node.catalogue.record(uuid) for node in pair)
    assert first == second
    return first


@pytest.mark.parametrize(
    ("kind", "status", "lane"), [("medevac", "confirmed", []), ("fires", "rejected", ["withdraw"])]
)
def test_confirm_against_reject(pair, kind, status, lane):
    uuid = shared(pair, kind)
    pair[0].confirm(uuid)
    pair[1].reject(uuid)
    record = agreed(pair, uuid)
    assert record.status == status
    assert record.conflicts[0].endswith(f"it stays {status}")
    assert [trigger.action for trigger in pair[0].log.trigger_lane()] == ["upsert", *lane]
    pair[1].tools.decisions.review(uuid)
    assert agreed(pair, uuid).conflicts == []


def test_a_confirmation_does_not_cover_a_concurrent_edit(pair):
    uuid = shared(pair)
    pair[0].confirm(uuid)
    pair[1].amend(uuid, {"grid": OTHER_GRID})
    record = agreed(pair, uuid)
    assert (record.fields["grid"], record.proposal.fields["grid"]) == (GRID, OTHER_GRID)


def test_edits_merge_by_group(pair):
    uuid = shared(pair, patients=2, urgent=2)
    pair[0].amend(uuid, {"grid": OTHER_GRID, "patients": 3, "urgent": 3})
    pair[1].amend(uuid, {"marking": "smoke", "urgent": 1, "routine": 1})
    record = agreed(pair, uuid)
    counts = {name: record.fields.get(name) for name in ("patients", "urgent", "routine")}
    assert counts in ({"patients": 3, "urgent": 3, "routine": None}, {"patients": 2, "urgent": 1, "routine": 1})
    assert (record.fields["grid"], record.fields["marking"]) == (OTHER_GRID, "smoke")
    assert "they differ in patients, routine and urgent" in record.conflicts[0]


@pytest.mark.parametrize("call_off", [lambda d, uuid: d.stage(uuid, "cancelled"), lambda d, uuid: d.retract(uuid)])
def test_a_dispatched_medevac_is_not_called_off_by_a_node_that_did_not_know(pair, call_off):
    uuid = shared(pair, confirmed=True)
    pair[0].stage(uuid, "dispatched")
    call_off(pair[1].tools.decisions, uuid)
    record = agreed(pair, uuid)
    assert (record.stage, len(record.conflicts)) == ("dispatched", 1)
    call_off(pair[1].tools.decisions, uuid)
    assert not agreed(pair, uuid).is_open


def test_a_clock_that_is_centuries_wrong_does_not_reorder_edits(make_node):
    pair = make_node("alpha", clock=FakeClock(datetime(2400, 1, 1, tzinfo=UTC))), make_node("bravo")
    uuid = shared(pair)
    pair[0].amend(uuid, {"patients": 1})
    sync(*pair)
    pair[1].amend(uuid, {"patients": 2})
    assert agreed(pair, uuid).fields["patients"] == 2


def test_one_message_taken_in_on_two_nodes_gives_one_record(pair):
    replies = [node.ask(REPORT, id="m1", sender="Viper 6") for node in pair]
    pair[1].confirm(replies[1].records[0].event_uuid)
    record = agreed(pair, replies[0].records[0].event_uuid)
    assert (record.status, record.proposal, pair[0].state().counts.pending) == ("confirmed", None, 0)


def test_one_radio_call_logged_on_two_nodes_is_flagged_and_once_merged_counts_once(pair):
    first, second = (node.report_consumption(unit="A Co", item="JP-8", measure="used", quantity=300) for node in pair)
    assert agreed(pair, second.event_uuid).duplicate_of == first.event_uuid
    pair[0].tools.decisions.merge(second.event_uuid)
    pair[1].tools.decisions.merge(first.event_uuid, second.event_uuid)
    assert agreed(pair, second.event_uuid).merged_into == first.event_uuid
    assert pair[0].state().counts.consumption == 1


def test_a_duplicate_flag_goes_when_a_person_denies_it_or_the_first_record_goes(node, clock):
    ids = []
    for _ in range(3):
        ids.append(node.request_medevac(grid=GRID, patients=2).event_uuid)
        clock.advance(minutes=1)
    assert node.tools.decisions.review(ids[2]).duplicate_of is None
    node.reject(ids[0])
    assert node.record(ids[1]).warnings == []
    clock.advance(hours=1)
    assert node.request_medevac(grid=GRID, patients=2).duplicate_of is None


def test_the_roster_converges(pair):
    pair[0].roster.put("Bravo Co", ["Viper 6"])
    pair[1].roster.put("B Company", ["Viper 7"])
    sync(*pair)
    assert pair[0].roster.current().units == pair[1].roster.current().units
    pair[0].roster.remove("Bravo")
    sync(*pair)
    assert pair[1].roster.current().units == []
