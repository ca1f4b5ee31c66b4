import threading

import httpx2
import pytest

from beacon.core.errors import InvalidInput, NotFound
from beacon.field import Node
from tests.field.analysis.valley import VALLEY, ago, event, grid, supply
from tests.support import GRID, eventually, serving, sse_events, sync


def on(node, topic):
    return [insight for insight in node.insights.current() if insight.topic == topic]


def medevac(node, minutes_ago, **fields):
    return node.enter("medevac", {"unit": "Bravo Co", "grid": GRID} | fields, at=ago(node, minutes=minutes_ago))


def test_a_pending_medevac_nears_its_limit_passes_it_and_clears(node, client, clock):
    uuid = medevac(node, 30, urgent=1).event_uuid
    assert client.get("/insights").json() == []
    clock.advance(minutes=15)
    (near,) = client.get("/insights").json()
    assert (near["severity"], near["sources"], near["origin"]) == ("warning", [uuid], "check")
    assert "is near its limit, 09 Mar 12:30 UTC" in near["text"]
    assert client.post(f"/insights/{near['insight_uuid']}/acknowledge").json()["state"] == "acknowledged"
    clock.advance(minutes=20)
    (past,) = client.get("/insights").json()
    assert (past["insight_uuid"], past["severity"], past["state"]) == (near["insight_uuid"], "critical", "open")
    node.confirm(uuid)
    node.stage(uuid, "dispatched")
    assert on(node, "medevac_due")[0].text.endswith("dispatched.")
    node.stage(uuid, "picked_up")
    assert client.get("/insights").json() == []
    assert client.post(f"/insights/{near['insight_uuid']}/dismiss").status_code == 404


def test_a_duplicate_raises_no_second_insight_unless_it_is_more_urgent(node):
    medevac(node, 300, priority=1)
    medevac(node, 295, priority=1)
    assert len(on(node, "medevac_due")) == 1
    medevac(node, 290, urgent=1)
    assert len(on(node, "medevac_due")) == 2


def test_a_proposed_upgrade_counts_at_once(node):
    uuid = node.confirm(medevac(node, 90, routine=1).event_uuid).event_uuid
    assert on(node, "medevac_due") == []
    node.amend(uuid, {"routine": None, "urgent": 1})
    assert on(node, "medevac_due")[0].severity == "critical"


def test_a_supply_within_the_horizon_is_one_insight_until_it_is_resupplied(node, clock):
    first, second = supply(node, 10, "on_hand", 1800), supply(node, 0, "on_hand", 1300)
    assert on(node, "supply_low") == []
    clock.advance(hours=3)
    (low,) = on(node, "supply_low")
    assert low.sources == [second.event_uuid, first.event_uuid]
    assert low.text.startswith("Bravo Co is running out of diesel: 1,300 gal")
    node.insights.dismiss(low.insight_uuid[:8])
    supply(node, 0, "on_hand", 1150)
    assert on(node, "supply_low") == []
    clock.advance(hours=1)
    supply(node, 0, "received", 2000)
    assert node.insights.current(dismissed=True) == []
    clock.advance(hours=45)
    supply(node, 0, "requested", 500)
    (again,) = on(node, "supply_low")
    assert (again.insight_uuid, again.state) == (low.insight_uuid, "open")
    assert again.text.endswith("A request of 11 Mar 13:00 UTC is open.")


def test_a_unit_that_is_out_is_critical(node):
    supply(node, 0, "on_hand", 0, item="water")
    (insight,) = node.insights.current()
    assert (insight.severity, insight.text[:24]) == ("critical", "Bravo Co is out of water")


@pytest.mark.parametrize(
    "hazard",
    [
        {"type": "ied", "grid": grid(44.02, 33.003)},
        {"type": "route_blocked", "route": "Copper"},
        {"type": "route_blocked", "grid": grid(44.02, 33.001)},
    ],
)
def test_a_confirmed_route_is_cut_by_a_new_hazard_even_on_a_node_with_no_roads(node, make_node, clock, hazard):
    node.analysis.roads.import_geojson(VALLEY)
    route = node.recommend_reroute(unit="Mule 3", from_="Larch", to="Pecan")
    event(node, "ied", grid=grid(44.05, 33.02))
    cause = event(node, **hazard)
    assert on(node, "route_cut") == []
    node.confirm(route.event_uuid)
    other = make_node("bravo", clock=clock)
    sync(node, other)
    for each in (node, other):
        assert [insight.sources for insight in on(each, "route_cut")] == [[route.event_uuid, cause.event_uuid]]
    node.retract(cause.event_uuid)
    assert on(node, "route_cut") == []


def test_a_pickup_site_near_a_recent_threat(node, clock):
    site = medevac(node, 0, convenience=1, grid=grid(44.0, 33.0))
    event(node, "contact", grid=grid(44.0, 33.02))
    assert on(node, "pickup_threat") == []
    threat = event(node, "contact", unit="OP 2", grid=grid(44.0, 33.009))
    (insight,) = on(node, "pickup_threat")
    assert (insight.severity, insight.sources) == ("warning", [site.event_uuid, threat.event_uuid])
    assert "is 1,000 m from a threat: contact reported 09 Mar 12:00 UTC by OP 2" in insight.text
    node.insights.dismiss(insight.insight_uuid)
    event(node, "ied", grid=grid(44.0, 32.99))
    assert len(on(node, "pickup_threat")) == 1
    clock.advance(hours=25)
    assert on(node, "pickup_threat") == []


def test_a_unit_is_silent_until_any_message_comes_under_any_of_its_names(node, clock):
    node.roster.put("Bravo Co", ["Viper 6"])
    last = event(node, "position", hours_ago=7, unit="Bravo Co", grid=GRID)
    event(node, "position", hours_ago=200, unit="A passing driver", grid=GRID)
    (silent,) = node.insights.current()
    assert (silent.unit, silent.sources) == ("Bravo Co", [last.event_uuid])
    node.insights.dismiss(silent.insight_uuid)
    node.ask("radio check, over", sender="viper six")
    assert node.insights.current(dismissed=True) == []
    clock.advance(days=9)
    assert [insight.text for insight in node.insights.current()] == [
        "Bravo Co has gone silent: nothing has been heard from it since 09 Mar 12:00 UTC."
    ]


def test_a_clock_that_is_set_back_is_named_until_it_is_right(node, clock):
    level = supply(node, 0, "on_hand", 1800)
    clock.advance(minutes=-20)
    assert on(node, "clock_wrong") == []
    clock.advance(days=-365)
    supply(node, 0, "on_hand", 100)
    (wrong,) = on(node, "clock_wrong")
    assert "has gone back from 09 Mar 2026 12:00 UTC to 09 Mar 2025 11:40 UTC" in wrong.text
    assert wrong.sources == [level.event_uuid]
    node.insights.dismiss(wrong.insight_uuid)
    clock.advance(hours=1)
    supply(node, 0, "on_hand", 50)
    assert on(node, "clock_wrong") == []
    clock.advance(days=365)
    assert "clock_wrong" not in {insight.topic for insight in node.insights.current(dismissed=True)}


def test_a_report_from_the_future_is_named_until_it_is_retracted(node):
    early = supply(node, -48, "on_hand", 1800)
    (wrong,) = on(node, "clock_wrong")
    assert wrong.text.startswith("Reports are dated as late as 11 Mar 2026 12:00 UTC")
    assert wrong.sources == [early.event_uuid]
    node.retract(early.event_uuid)
    assert on(node, "clock_wrong") == []


def test_what_people_did_outlasts_a_restart_and_reaches_other_nodes(node, make_node, clock):
    medevac(node, 90, urgent=1)
    supply(node, 0, "on_hand", 0)
    first, second = node.insights.current()
    node.insights.acknowledge(first.insight_uuid, by="watch officer")
    node.insights.dismiss(second.insight_uuid)
    head = node.log.head()
    node.insights.dismiss(second.insight_uuid)
    assert node.log.head() == head
    other = make_node("bravo", clock=clock)
    sync(node, other)
    with Node(node.settings.database, clock=clock) as restarted:
        for each in (restarted, other):
            assert [(one.state, one.handled_by) for one in each.insights.current()] == [
                ("acknowledged", "watch officer")
            ]
            assert len(each.insights.current(dismissed=True)) == 2


def test_no_check_has_anything_to_say_about_a_target(node):
    event(node, "contact", unit="Bravo Co", grid=GRID)
    event(node, "sighting", unit="Bravo Co", grid=GRID, count=12, description="mortar team in the open")
    node.request_fires(unit="Bravo Co", grid=GRID, mission="fire_for_effect")
    assert node.insights.current() == []


def test_a_models_insight_is_cited_deduplicated_and_lapses(node, clock):
    drone, level = event(node, "drone", grid=GRID), supply(node, 0, "on_hand", 900)
    node.insights.add("A drone was seen as the fuel was counted.", [drone.short_id, level.event_uuid])
    node.insights.add("Both came at noon.", [level.event_uuid, drone.event_uuid])
    node.insights.add("One drone.", [drone.event_uuid], "warning")
    assert [(one.origin, one.text) for one in node.insights.current()] == [
        ("model", "One drone."),
        ("model", "Both came at noon."),
    ]
    node.amend(level.event_uuid, {"quantity": 950})
    assert len(on(node, "model")) == 1
    clock.advance(hours=7)
    assert on(node, "model") == []


def test_a_models_insight_that_is_uncited_or_about_fires_is_refused(node):
    sighting, fires = event(node, "sighting", grid=GRID).event_uuid, node.request_fires(grid=GRID).event_uuid
    for text, sources, error in [
        ("Something is up.", [], InvalidInput),
        ("Something is up.", ["feedface"], NotFound),
        ("Consider a call for fire on the trucks.", [sighting], InvalidInput),
        ("Recommend engaging them with mortars.", [sighting], InvalidInput),
        ("This should be approved.", [fires], InvalidInput),
    ]:
        with pytest.raises(error):
            node.insights.add(text, sources)
    assert node.insights.current() == []


def test_a_burst_is_announced_once_and_holds_nothing_pending(node):
    bursts = []
    node.insights.watch.after_burst(bursts.append)
    node.start()
    medevac(node, 0, urgent=1)
    written = [event(node, "sighting", count=count).event_uuid for count in range(1, 6)]
    eventually(lambda: bursts)
    assert [[trigger.record_uuid for trigger in burst] for burst in bursts] == [written]


def test_the_clock_alone_wakes_listeners(node, clock):
    medevac(node, 0, urgent=1)
    changed = threading.Semaphore(0)
    node.insights.watch.listen(changed.release)
    assert changed.acquire(timeout=20)
    clock.advance(hours=1)
    assert changed.acquire(timeout=20)


def test_the_stream_follows_another_process(make_node):
    node = make_node()
    with (
        serving("--db", node.settings.database) as server,
        httpx2.stream("GET", f"{server.url}/insights/stream", timeout=30) as stream,
    ):
        lists = (insights for _, _, insights in sse_events(stream))
        assert next(lists) == []
        uuid = medevac(node, 90, urgent=1).event_uuid
        assert next(lists)[0]["sources"] == [uuid]
        node.reject(uuid)
        assert next(lists) == []
