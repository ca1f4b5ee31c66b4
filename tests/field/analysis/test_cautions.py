import httpx2
import pytest

from beacon.field.analysis.cautions import mentions_civilians
from tests.field.analysis.valley import ago, event, grid
from tests.support import serving, sse_events

TARGET = grid(44.0, 33.0)


def north(metres, digits=10):
    return grid(44.0, 33 + metres / 111_195, digits)


def call_for_fire(node):
    return node.request_fires(unit="Hawk 3", grid=TARGET, mission="adjust_fire")


def test_a_friendly_position_within_600_m_is_on_the_card_wherever_it_is_shown(node, client):
    event(node, "position", unit="Delta Co", grid=north(620))
    assert call_for_fire(node).warnings == []
    position = event(node, "position", hours_ago=40, unit="Bravo Co", grid=north(580))
    (card,) = node.pending()
    (warning,) = card.warnings
    assert warning.startswith("DANGER CLOSE: within 600 m of the friendly position of Bravo Co (5")
    assert position.short_id in warning
    assert client.get("/state").json()["pending"][0]["warnings"] == [warning]
    assert client.get(f"/records/{card.event_uuid}").json()["warnings"] == [warning]
    reply = client.post("/agent/run", json={"text": f"Hawk 4, adjust fire, grid {TARGET}, over"}).json()
    assert warning in reply["records"][0]["warnings"]
    assert warning not in node.confirm(card.event_uuid).warnings


def test_a_unit_that_has_moved_on_under_any_of_its_names_is_no_longer_there(node):
    node.roster.put("Bravo Co", ["Viper 6"])
    event(node, "position", hours_ago=2, unit="Bravo Co", grid=north(100))
    event(node, "position", hours_ago=1, unit="Viper 6", grid=north(3000))
    assert call_for_fire(node).warnings == []


def test_a_coarse_grid_counts_by_its_whole_cell(node):
    event(node, "position", unit="Bravo Co", grid=north(900, digits=4))
    assert "possibly within 600 m" in call_for_fire(node).warnings[0]


def test_a_pickup_site_counts_until_its_patients_have_left(node):
    medevac = node.request_medevac(unit="Bravo Co", grid=north(300), patients=1)
    fires = call_for_fire(node)
    assert "within 600 m of a MEDEVAC pickup site of Bravo Co" in fires.warnings[0]
    node.confirm(medevac.event_uuid)
    node.stage(medevac.event_uuid, "picked_up")
    assert node.record(fires.event_uuid).warnings == []


def test_recently_reported_civilians_count(node):
    event(node, "sighting", hours_ago=30, grid=north(100), description="villagers at the well")
    event(node, "sighting", grid=north(200), description="two trucks, no civilians")
    assert call_for_fire(node).warnings == []
    node.ask(f"OP 2 sees about 20 civilians at {north(400)}")
    assert "within 600 m of reported civilians" in node.pending()[0].warnings[0]


@pytest.mark.parametrize(
    ("text", "mentioned"),
    [
        ("Women and children", True),
        ("no civs, but refugees behind", True),
        ("No sign of locals", False),
        ("civic", False),
    ],
)
def test_what_counts_as_a_mention_of_civilians(text, mentioned):
    assert mentions_civilians(text) is mentioned


def test_a_proposal_to_move_the_fire_is_checked_where_it_would_fall(node):
    event(node, "position", unit="Bravo Co", grid=north(2000))
    uuid = node.confirm(call_for_fire(node).event_uuid).event_uuid
    assert "Bravo Co" in node.amend(uuid, {"grid": north(1800)}).proposal.warnings[0]


def test_a_request_that_has_waited_too_long_says_so(node, clock):
    uuid = node.enter("medevac", {"grid": TARGET, "urgent": 1}, at=ago(node, minutes=9)).event_uuid
    assert node.pending()[0].warnings == []
    clock.advance(minutes=2)
    assert node.pending()[0].warnings == ["this request has waited more than 10 minutes for a decision"]
    node.confirm(uuid)
    assert node.amend(uuid, {"urgent": 2}).proposal.warnings == []
    clock.advance(minutes=11)
    assert "waited" in node.pending()[0].proposal.warnings[0]


def test_the_stream_sends_a_card_again_when_another_record_or_the_clock_changes_its_warnings(make_node):
    node = make_node()
    node.analysis.thresholds.change({"decision_wait_minutes": 600})
    uuid = call_for_fire(node).event_uuid
    with (
        serving("--db", node.settings.database) as server,
        httpx2.stream("GET", f"{server.url}/state/stream", timeout=30) as stream,
    ):
        events = sse_events(stream)
        assert next(events)[2]["pending"][0]["warnings"] == []
        cards = (record for _, _, change in events for record in change["records"] if record["event_uuid"] == uuid)
        position = event(node, "position", unit="Bravo Co", grid=north(100))
        assert next(cards)["warnings"][0].startswith("DANGER CLOSE")
        node.retract(position.event_uuid)
        assert next(cards)["warnings"] == []
        waited = (node.log.clock() - node.record(uuid).reported_at).total_seconds()
        node.analysis.thresholds.change({"decision_wait_minutes": (waited + 1.5) / 60})
        assert "has waited" in next(cards)["warnings"][0]
