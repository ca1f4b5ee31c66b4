from datetime import timedelta

import httpx2
import pytest

from beacon.core.errors import Conflict, InvalidInput
from tests.support import REPORT, beacon, eventually, serving


@pytest.fixture
def demo(make_node, clock):
    node = make_node("demo", mode="demo", clock=clock)
    node.exercise.reset()
    return node


def played(node):
    return node.exercise.status().messages_played


def test_it_opens_with_a_full_picture_and_something_to_decide(demo, clock):
    medevac, fires, reroute = demo.pending()
    assert (medevac.kind, medevac.missing, medevac.engine) == ("medevac", [], "builtin")
    assert any("DANGER CLOSE" in warning for warning in fires.warnings)
    assert "Route Flint" in reroute.summary
    assert {(record.stage, record.decided_by) for record in demo.state().medevacs} == {
        (stage, "Watch officer (scripted)") for stage in ("dispatched", "picked_up", "delivered")
    }
    forecasts = demo.analysis.supply.forecasts()
    assert (forecasts[0].unit, forecasts[0].item, forecasts[0].colour) == ("Bravo Co", "diesel", "red")
    assert len({one.unit for one in forecasts if one.hours_left}) >= 6
    assert [report.speaker for report in demo.catalogue.inbox().items] == ["Kestrel 1"]
    assert demo.log.clock() == clock.now
    assert demo.state(at=clock.now - timedelta(hours=10)).medevacs == []


def test_the_story_plays_out_and_confirms_nothing_for_the_user(demo, clock):
    medevac, fires, reroute = demo.pending()
    demo.confirm(medevac.event_uuid)
    demo.exercise.play(3600)
    opening = clock.now
    clock.advance(seconds=5)
    demo.exercise.advance()
    assert demo.analysis.supply.forecasts("Bravo Co", item="diesel")[0].colour == "black"
    corrected = demo.record(medevac.event_uuid)
    assert (corrected.stage, corrected.proposal.fields["grid"]) == ("delivered", "38SMB28086226")
    assert demo.record(fires.event_uuid).flags == ["check_fire"]
    clock.advance(hours=1)
    demo.exercise.advance()
    status = demo.exercise.status()
    assert (status.state, status.clock_rate, status.now) == ("finished", 1, opening + timedelta(hours=12))
    assert status.messages_played == status.messages_total >= 60
    assert {fires.event_uuid, reroute.event_uuid} < {record.event_uuid for record in demo.pending()}
    assert [one.status for one in demo.analysis.supply.requests("Highfold Clinic")] == ["filled", "filled"]
    assert demo.state().consumption[0].reported_at == opening + timedelta(hours=11, minutes=45)
    with pytest.raises(Conflict, match="no message left"):
        demo.exercise.skip()


def test_a_relayed_request_is_flagged_as_a_duplicate_of_the_corrected_one(demo):
    medevac = demo.pending()[0]
    assert [record.fields["grid"] for record in demo.exercise.skip().records] == ["38SMB28086226"]
    assert [record.duplicate_of for record in demo.exercise.skip().records] == [medevac.event_uuid]


def test_the_clock_follows_the_playback_in_every_process(demo, make_node, clock):
    other, opening, before = make_node("demo", clock=clock), clock.now, played(demo)

    def after(seconds):
        clock.advance(seconds=seconds)
        return (other.log.clock() - opening).total_seconds()

    assert after(100) == 0
    other.exercise.play(60)
    assert after(2) == 120
    assert after(1000) == 360  # Held at the next message, which nobody has played yet.
    demo.exercise.pause()
    assert (after(100), played(demo)) == (360, before + 1)
    demo.exercise.halt()
    assert (after(5000), played(demo)) == (5360, before + 1)
    demo.exercise.play()
    assert after(1) == 5420
    assert other.ask(REPORT).records[0].reported_at == opening + timedelta(seconds=5420)
    with pytest.raises(InvalidInput, match="speed"):
        demo.exercise.play(0)


def test_the_script_yields_to_what_a_person_did(demo, clock):
    flying = next(record for record in demo.state().medevacs if record.stage == "dispatched")
    demo.stage(flying.event_uuid, "cancelled")
    demo.exercise.play(3600)
    clock.advance(seconds=2)
    demo.exercise.advance()
    assert demo.record(flying.event_uuid).stage == "cancelled"


def test_a_seeded_database_keeps_real_time_and_can_play_on_but_not_reset(client, node, clock):
    assert client.get("/demo/status").json()["state"] == "unavailable"
    for action in ("play", "pause", "resume", "stop", "reset", "inject"):
        assert client.post(f"/demo/{action}").status_code == 409
    assert (client.post("/demo/inject", json={"text": REPORT}).status_code, node.log.head()) == (409, 0)
    opening = node.exercise.seed()
    clock.advance(hours=1)
    assert (opening.state, node.log.clock()) == ("stopped", clock.now)
    assert client.post("/demo/inject").status_code == 200
    assert client.post("/demo/reset").status_code == 409
    assert played(node) == opening.messages_played + 1


def test_the_command_serves_it_and_leaves_the_real_database_alone(home, tmp_path):
    real = tmp_path / "real.db"
    with (
        serving("--paused", command="demo", env={"BEACON_DB_PATH": str(real)}) as server,
        httpx2.Client(base_url=server.url, timeout=60) as client,
    ):
        opening = client.get("/state").json()["counts"]
        assert client.post("/demo/inject", json={"text": REPORT}).json()["records"][0]["status"] == "pending"
        assert client.post("/demo/play", json={"speed": 100_000}).json()["state"] == "playing"
        eventually(lambda: client.get("/demo/status").json()["state"] == "finished")
        assert client.post("/demo/reset").json()["state"] == "paused"
        assert client.get("/state").json()["counts"] == opening
    assert ((home / "demo.db").exists(), real.exists()) == (True, False)


def test_the_command_refuses_a_database_that_is_not_its_own(node):
    node.ask(REPORT)
    assert "not a demo database" in beacon("demo", "--port", 0, "--db", node.settings.database).stderr
    assert len(node.pending()) == 1
