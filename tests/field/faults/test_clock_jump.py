"""The wall clock jumps under a node whose threads are running."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from fastapi.testclient import TestClient

from beacon.field.api.app import create_app
from beacon.field.log.verify import verify
from tests.field.api.reads import assert_readable
from tests.field.links.tak.far_side import FarSide
from tests.support import GRID, REPORT, eventually, sync

YEAR = timedelta(days=365)
TO_1970 = datetime(1970, 1, 1, tzinfo=UTC) - datetime.now(UTC)

pytestmark = pytest.mark.parametrize("jump", [YEAR, -YEAR, TO_1970], ids=["forward", "back", "1970"])


class Wall:
    """A running clock that can be set, for the node and for whatever calls `time.time`."""

    def __init__(self):
        self.offset = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.offset


@pytest.fixture
def wall(monkeypatch):
    wall = Wall()
    monkeypatch.setattr(time, "time", lambda: wall().timestamp())
    return wall


def test_the_later_decision_stands_on_every_node(make_node, wall, jump):
    node, other = make_node(clock=wall), make_node("bravo")
    (first,) = node.ask(REPORT).records
    node.amend(first.event_uuid, {"marking": "smoke"})
    node.roster.put("Bravo Co", ["Viper 6"])
    wall.offset += jump
    node.amend(first.event_uuid, {"marking": "panels"})
    node.confirm(first.event_uuid)
    node.stage(first.event_uuid, "dispatched")
    node.roster.put("Bravo Co", ["Cobra 6"])
    routine, urgent = (node.request_medevac(grid=GRID, **{kind: 1}).event_uuid for kind in ("routine", "urgent"))
    wall.offset -= jump
    node.stage(first.event_uuid, "picked_up")
    sync(node, other)
    for each in (node, other):
        record = each.record(first.event_uuid)
        assert (record.stage, record.fields["marking"], record.conflicts) == ("picked_up", "panels", [])
        assert [step.type.removeprefix("record.") for step in record.history] == [
            *("created", "amended", "amended", "decided", "staged", "staged")
        ]
        assert [record.event_uuid for record in each.pending()] == [urgent, routine]
        assert each.roster.current().units[0].aliases == ["Cobra 6"]
        verdict = verify(each.log)
        assert (verdict.ok, verdict.repaired, verdict.forks) == (True, 0, 0)


def test_the_work_in_the_background_goes_on(make_node, wall, jump, caplog):
    with FarSide() as far:
        node = make_node(clock=wall, tak_url=far.url)
        node.start()
        far.wait_for("a-f-G-U-C")
        (before,) = node.ask(REPORT, id="1").records
        refreshed = []
        node.insights.watch.listen(lambda: refreshed.append(node.log.head()))
        eventually(lambda: refreshed)
        wall.offset += jump
        node.enqueue("Alpha Co has 0 gallons of diesel left")
        eventually(lambda: node.state().counts.consumption)
        eventually(lambda: refreshed[-1] == node.log.head())
        assert node.ask(REPORT, id="1").records[0].event_uuid == before.event_uuid
        node.confirm(before.event_uuid)
        assert before.event_uuid in far.wait_for("b-r-f-h-c").get("uid")
    assert_readable(TestClient(create_app(node), base_url="http://127.0.0.1"))
    assert "Traceback" not in caplog.text


def test_a_correction_across_the_jump_is_applied_or_put_before_a_person(make_node, wall, jump):
    node = make_node(clock=wall)
    node.ask(REPORT, sender="Viper 6")
    wall.offset += jump
    (record,) = node.ask("Correction to my last, 3 patients", sender="Viper 6").records
    # A year on, the request is too old to be "my last".
    assert [each.fields["patients"] for each in node.pending()] == ([2, 3] if jump == YEAR else [3])
    assert any("earlier" in warning for warning in record.warnings) == (jump == YEAR), record.warnings


def test_an_exercise_plays_on_at_its_own_pace(make_node, wall, jump, caplog):
    node = make_node(mode="demo", clock=wall)
    node.start()
    node.exercise.reset()
    opening = node.exercise.play(1800)
    wall.offset += jump
    assert opening.now - timedelta(hours=1) < node.log.clock() <= opening.next_message_at
    eventually(lambda: node.exercise.status().messages_played > opening.messages_played + 1)
    assert (node.exercise.status().state, caplog.text) == ("playing", "")
