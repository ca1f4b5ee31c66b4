from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from beacon.core.errors import Conflict, InvalidInput, NotFound
from tests.support import GRID

OTHER_GRID = "38SMB20003000"


@pytest.fixture
def request_id(node):
    return node.request_medevac(unit="Bravo Co", grid=GRID, patients=2, urgent=2).event_uuid


def test_a_request_waits_for_a_person(node, request_id):
    assert [record.event_uuid for record in node.state().pending] == [request_id]
    assert node.state().medevacs == []
    record = node.confirm(request_id[:6], version=1, by="Okafor")
    assert (record.status, record.stage, record.decided_by, record.auto_confirmed) == (
        "confirmed",
        "requested",
        "Okafor",
        False,
    )
    assert (node.state().pending, node.state().medevacs) == ([], [record])


def test_reports_need_no_decision(node):
    record = node.report_event(unit="OP 3", type="drone")
    assert record.status == "recorded"
    with pytest.raises(Conflict, match="needs no decision"):
        node.confirm(record.event_uuid)


def test_repeating_a_decision_changes_nothing_and_contradicting_it_is_refused(node, request_id):
    first = node.confirm(request_id, version=1)
    head = node.log.head()
    assert node.confirm(request_id, version=1) == node.confirm(request_id) == first
    with pytest.raises(Conflict, match="already confirmed: retract it instead"):
        node.reject(request_id)
    assert node.log.head() == head


def test_a_decision_on_a_version_that_has_changed_is_refused(node, request_id):
    node.amend(request_id, {"patients": 3})
    with pytest.raises(Conflict, match="you saw version 1"):
        node.confirm(request_id, version=1)
    node.confirm(request_id, version=2)
    with pytest.raises(Conflict, match="you saw version 1"):
        node.confirm(request_id, version=1)


def test_twenty_racing_confirms_act_once(make_node):
    nodes = [make_node() for _ in range(4)]
    for round_number in range(5):
        uuid = nodes[0].request_medevac(grid=GRID, patients=round_number + 1).event_uuid
        with ThreadPoolExecutor(20) as pool:
            results = list(pool.map(lambda n, uuid=uuid: nodes[n % 4].confirm(uuid, version=1), range(20)))
        assert {(record.status, record.version) for record in results} == {("confirmed", 2)}
    assert len(nodes[0].log.trigger_lane()) == 5


@pytest.mark.parametrize(
    ("kind", "fields", "lack"),
    [
        ("medevac", {"patients": 1}, "no pickup site"),
        ("fires", {"unit": "Hawk 3", "partial_grid": "123456"}, "full grid"),
        ("reroute", {"unit": "Mule 6", "to": "Camp Larch"}, "add from"),
    ],
)
def test_a_request_that_lacks_what_it_needs_is_kept_but_cannot_be_confirmed(node, kind, fields, lack):
    record = node.enter(kind, fields)
    with pytest.raises(Conflict, match=lack):
        node.confirm(record.event_uuid)
    assert node.reject(record.event_uuid).status == "rejected"


@pytest.mark.parametrize("site", [{"place": "the sawmill"}, {"partial_grid": "123456"}])
def test_a_medevac_with_a_rough_site_is_confirmed_with_a_warning(node, site):
    record = node.confirm(node.request_medevac(patients=1, **site).event_uuid)
    assert record.status == "confirmed"
    assert "make sure that the crew can find it" in record.warnings[0]


def test_pending_requests_come_most_urgent_first_with_their_deadlines(node, clock):
    for fields in ({"routine": 1}, {"priority": 1}, {"patients": 1}, {"urgent": 1}, {"convenience": 1}):
        node.request_medevac(**fields)
        clock.advance(minutes=1)
    limits = [record.due_at and record.due_at - record.reported_at for record in node.pending()]
    assert limits == [None, timedelta(hours=1), timedelta(hours=4), timedelta(hours=24), None]
    assert node.pending()[0].fields == {"patients": 1}


def test_confirmed_values_stand_until_their_amendment_is_confirmed(node, request_id):
    node.confirm(request_id)
    record = node.amend(request_id, {"grid": OTHER_GRID})
    assert (record.status, record.fields["grid"], record.proposal.changed) == ("confirmed", GRID, ["grid"])
    assert node.state().pending == node.state().medevacs == [record]
    record = node.confirm(request_id, record.version)
    assert (record.fields["grid"], record.proposal) == (OTHER_GRID, None)
    assert [trigger.record.fields["grid"] for trigger in node.log.trigger_lane()] == [GRID, OTHER_GRID]


def test_rejecting_an_amendment_leaves_the_request_confirmed(node, request_id):
    node.confirm(request_id)
    version = node.amend(request_id, {"patients": 9}).version
    record = node.reject(request_id, version)
    assert (record.status, record.fields["patients"], record.proposal) == ("confirmed", 2, None)
    assert node.reject(request_id, version) == record


def test_a_new_grid_outdates_the_old_latitude_and_longitude(node):
    record = node.report_event(type="ied", lat=10.0, lon=10.0)
    assert node.amend(record.event_uuid, {"grid": GRID}).fields == {"type": "ied", "grid": GRID}


def test_an_edit_that_changes_nothing_writes_nothing_and_a_bad_one_is_refused(node, request_id):
    assert node.amend(request_id, {"patients": 2, "litter": None}).version == 1
    with pytest.raises(InvalidInput, match="no field 'colour'"):
        node.amend(request_id, {"colour": None})
    with pytest.raises(InvalidInput, match="7 digits"):
        node.amend(request_id, {"grid": "38SMB1234567"})


def test_stages_go_forward_unless_corrected(node, request_id):
    stage = node.tools.decisions.stage
    with pytest.raises(Conflict, match="only a confirmed MEDEVAC"):
        stage(request_id, "dispatched")
    node.confirm(request_id)
    assert stage(request_id, "delivered").stage == "delivered"
    for earlier in ("dispatched", "cancelled"):
        with pytest.raises(Conflict, match="already delivered"):
            stage(request_id, earlier)
    assert stage(request_id, "picked_up", correction=True).stage == "picked_up"


def test_a_retraction_withdraws_the_record_and_keeps_its_history(node, request_id):
    node.confirm(request_id)
    node.retract(request_id, by="Okafor", reason="wrong net")
    withdrawal = node.log.trigger_lane()[-1]
    assert (withdrawal.action, withdrawal.record) == ("withdraw", None)
    assert node.state().counts.medevacs == 0
    last = node.record(request_id).history[-1]
    assert (last.by, last.summary) == ("Okafor", "retracted: wrong net")
    with pytest.raises(Conflict, match="retracted"):
        node.amend(request_id, {"patients": 1})


def test_auto_confirm_is_logged_as_such_and_passes_no_incomplete_request(make_node):
    node = make_node(confirm_mode="never")
    record = node.request_medevac(grid=GRID, patients=1)
    assert (record.status, record.auto_confirmed) == ("confirmed", True)
    assert node.record(record.event_uuid).history[-1].summary == "confirmed automatically"
    assert node.request_fires(unit="Hawk 3").status == "pending"


def test_an_id_must_name_exactly_one_record(node):
    ids = [node.report_event(type="other").event_uuid for _ in range(17)]
    shared = next(uuid[0] for uuid in ids if sum(other[0] == uuid[0] for other in ids) > 1)
    with pytest.raises(Conflict, match="give more of it"):
        node.record(shared)
    for unknown in ("", "%", "zzz"):
        with pytest.raises(NotFound):
            node.record(unknown)
