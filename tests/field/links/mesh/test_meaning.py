"""What operators find once the logs have met over a lossy link. The simulation tries the same rules at random."""

import shutil
from datetime import UTC, datetime

import pytest

from beacon.field.log.verify import verify
from tests.field.links.mesh.network import Network
from tests.support import GRID, FakeClock

CALLS = {
    "medevac": {"grid": GRID, "patients": 2},
    "fires": {"grid": GRID},
    "reroute": {"unit": "A Co", "from": GRID, "to": "38SMB20003000"},
    "consumption": {"unit": "A Co", "item": "JP-8", "measure": "used", "quantity": 300},
    "event": {"grid": GRID, "type": "contact"},
}


def meet(*nodes):
    network = Network(loss=0.3)
    for i, node in enumerate(nodes):
        network.join(node, [str(j) for j in range(i)], name=str(i))
    network.settle()


@pytest.fixture
def pair(make_node):
    return make_node("alpha"), make_node("bravo")


@pytest.mark.parametrize("kind", CALLS)
def test_one_call_logged_on_two_laptops_is_flagged_and_once_merged_counts_once(pair, kind):
    first, second = (node.enter(kind, CALLS[kind]).event_uuid for node in pair)
    meet(*pair)
    assert [node.record(second).duplicate_of for node in pair] == [first, first]
    for node in pair:
        node.tools.decisions.merge(second)
    meet(*pair)
    assert [sum(node.state().counts.model_dump().values()) for node in pair] == [1, 1]


@pytest.mark.parametrize(("kind", "status"), [("medevac", "confirmed"), ("fires", "rejected"), ("reroute", "rejected")])
def test_opposed_decisions_converge_and_what_had_left_is_withdrawn(pair, kind, status):
    uuid = pair[0].enter(kind, CALLS[kind]).event_uuid
    meet(*pair)
    pair[0].confirm(uuid)
    pair[1].reject(uuid)
    meet(*pair)
    assert [(node.record(uuid).status, len(node.mesh.conflicts())) for node in pair] == [(status, 1)] * 2
    assert pair[0].log.trigger_lane()[-1].action == ("upsert" if kind == "medevac" else "withdraw")


def test_cancelled_against_dispatched(pair):
    uuid = pair[0].confirm(pair[0].enter("medevac", CALLS["medevac"]).event_uuid).event_uuid
    meet(*pair)
    pair[0].stage(uuid, "cancelled")
    pair[1].stage(uuid, "dispatched")
    meet(*pair)
    assert [[record.stage for record in node.mesh.conflicts()] for node in pair] == [["dispatched"]] * 2


def test_a_confirmation_leaves_a_concurrent_edit_to_be_decided(pair):
    uuid = pair[0].enter("medevac", CALLS["medevac"]).event_uuid
    meet(*pair)
    pair[0].confirm(uuid)
    pair[1].amend(uuid, {"patients": 5})
    meet(*pair)
    assert [(r.fields["patients"], r.proposal.fields["patients"]) for n in pair for r in n.pending()] == [(2, 5)] * 2


def test_a_clock_centuries_ahead_drags_nobody_and_chat_keeps_its_order(make_node, clock):
    wrong, right = make_node("wrong", clock=FakeClock(datetime(2400, 1, 1, tzinfo=UTC))), make_node(clock=clock)
    late = wrong.enter("event", CALLS["event"], at="2026-03-09T08:00Z")
    wrong.mesh.say("question")
    meet(wrong, right)
    assert right.mesh.say("answer").at == right.enter("fires", CALLS["fires"]).created_at == clock.now
    meet(wrong, right)
    assert right.record(late.event_uuid).reported_at == datetime(2026, 3, 9, 8, tzinfo=UTC)
    assert [line.text for line in wrong.mesh.chat.messages()] == ["question", "answer"]


def test_a_restored_node_forks_nothing_and_gets_back_what_it_wrote(pair, make_node, tmp_path):
    alpha, bravo = pair
    alpha.mesh.say("before the backup")
    alpha.log.database.backup(tmp_path / "backup")
    alpha.mesh.say("after the backup")
    meet(*pair)
    alpha.close()
    shutil.copy(tmp_path / "backup", alpha.settings.database)
    restored = make_node("alpha")
    restored.mesh.say("after the restore")
    meet(restored, bravo)
    assert [(verdict.events, verdict.forks) for verdict in (verify(restored.log), verify(bravo.log))] == [(3, 0)] * 2


def test_the_roster_thresholds_inbox_and_acknowledgements_replicate(pair):
    alpha, bravo = pair
    alpha.roster.put("Bravo Co", ["Viper 6"])
    name, usual = next(iter(alpha.analysis.thresholds.current()))
    alpha.analysis.thresholds.change({name: usual + 1})
    message = alpha.ask("zzz qqq").report_uuid
    record = alpha.enter("medevac", CALLS["medevac"] | {"urgent": 2}, at="2020-01-01T00:00Z")
    meet(*pair)
    assert bravo.catalogue.inbox().count == 1
    bravo.desk.inbox.done(message)
    overdue = next(insight for insight in bravo.insights.current() if record.event_uuid in insight.sources)
    acknowledged = bravo.insights.acknowledge(overdue.insight_uuid)
    meet(*pair)
    assert bravo.roster.current().name("Viper 6") == "Bravo Co"
    assert getattr(bravo.analysis.thresholds.current(), name) == usual + 1
    assert alpha.catalogue.inbox().count == 0
    assert acknowledged != overdue
    assert acknowledged in alpha.insights.current()
