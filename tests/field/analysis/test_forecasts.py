import itertools
from datetime import timedelta
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beacon.core.errors import InvalidInput
from beacon.field.analysis.supply.burndown import Line, burndown
from beacon.field.analysis.supply.sizes import Capacity, PackSize
from beacon.field.forms import Consumption
from beacon.field.log.verify import verify
from benchmarks.backtest import SERIES, trials
from benchmarks.simulation import START, WORLDS
from tests.field.analysis.valley import ago, supply
from tests.support import sync


def only(node, **which):
    (forecast,) = node.analysis.supply.forecasts(**which)
    return forecast


def test_use_and_a_level_give_the_plain_arithmetic(node, client):
    used, level = supply(node, 2, "used", 700, hours=10), supply(node, 2, "on_hand", 1300)
    (forecast,) = client.get("/forecast", params={"unit": "B Company", "supply_class": "3"}).json()
    assert (forecast["on_hand"], forecast["uom"], forecast["rate_per_hour"]) == (1300, "gal", 70)
    assert (forecast["hours_left"], forecast["hours_from_now"], forecast["age_hours"]) == (18.57, 16.57, 2)
    assert (forecast["as_of"], forecast["runs_out_at"]) == ("2026-03-09T10:00:00Z", "2026-03-10T04:34:17Z")
    assert forecast["low"] < 18.57 < forecast["high"]
    assert (forecast["colour"], set(forecast["sources"])) == ("red", {used.event_uuid, level.event_uuid})
    assert client.get("/forecast", params={"supply_class": "XI"}).status_code == 422


@pytest.mark.parametrize(
    ("reports", "rate", "on_hand"),
    [
        pytest.param([(10, "on_hand", 2000), (0, "on_hand", 1300)], 70, 1300, id="two levels"),
        pytest.param([(10, "on_hand", 2000), (0, "used", 700)], 70, 1300, id="use since a level"),
        pytest.param([(10, "on_hand", 2000), (0, "used", 700), (0, "on_hand", 1300)], 70, 1300, id="counted once"),
        pytest.param([(10, "on_hand", 2000), (0, "used", 100), (0, "on_hand", 1300)], 70, 1300, id="use understated"),
        pytest.param([(10, "on_hand", 900), (5, "received", 1000), (0, "on_hand", 1200)], 70, 1200, id="a delivery"),
        pytest.param([(10, "on_hand", 900), (0, "received", 1000), (0, "on_hand", 1200)], 70, 1200, id="with a level"),
        pytest.param([(20, "on_hand", 900), (10, "on_hand", 200), (0, "on_hand", 1900)], 70, 1900, id="a bare rise"),
        pytest.param([(10, "on_hand", 900), (0, "used", 700), (0, "on_hand", 1900)], 70, 1900, id="a rise, with use"),
        pytest.param(
            [(12, "on_hand", 2000), (2, "on_hand", 1300), (0, "received", 500)], 70, 1660, id="delivered since"
        ),
        pytest.param([(30, "on_hand", 0), (10, "received", 2000), (0, "on_hand", 1300)], 70, 1300, id="idle while dry"),
        pytest.param([(30, "on_hand", 800), (20, "on_hand", 100), (0, "received", 500)], 70, 500, id="ran dry first"),
    ],
)
def test_each_kind_of_history(node, reports, rate, on_hand):
    for report in reports:
        supply(node, *report)
    forecast = only(node)
    assert (forecast.rate_per_hour, forecast.on_hand) == (pytest.approx(rate), pytest.approx(on_hand))
    assert forecast.hours_left == pytest.approx(on_hand / rate, abs=0.01)


def test_rolling_totals_count_each_hour_once(node):
    supply(node, 12, "on_hand", 2000)
    for hours_ago in (8, 4, 0):
        supply(node, hours_ago, "used", 1200, hours=24)
    assert (only(node).rate_per_hour, only(node).on_hand, only(node).estimated) == (50, 1400, True)


def test_the_order_of_arrival_plays_no_part(make_node, clock):
    reports = [(30, "on_hand", 2000), (18, "received", 400), (6, "on_hand", 900)]
    results = set()
    for number, order in enumerate(itertools.permutations(reports)):
        node = make_node(f"node{number}", clock=clock)
        for report in order:
            supply(node, *report)
            node.analysis.supply.forecasts()
        results.add(only(node).model_dump_json(exclude={"sources"}))
    assert len(results) == 1


def test_a_stated_time_wins_over_the_time_of_the_report(node):
    supply(node, 1, "on_hand", 1300)
    supply(node, 0, "on_hand", 2000, time="0100")
    assert (only(node).on_hand, only(node).rate_per_hour) == (1300, 70)


@pytest.mark.parametrize(("drops", "low", "high"), [([20] * 8 + [100] * 2, 50, 100), ([100] * 2 + [20] * 8, 20, 30)])
def test_recent_use_weighs_more_than_in_the_average_of_36(node, drops, low, high):
    for step, level in enumerate(itertools.accumulate(drops, lambda left, rate: left - 6 * rate, initial=5000)):
        supply(node, 60 - 6 * step, "on_hand", level)
    assert low < only(node).rate_per_hour < high


def test_litres_and_gallons_convert_to_the_last_level(node):
    supply(node, 10, "on_hand", 1000)
    supply(node, 0, "on_hand", 1892.7, uom="l")
    assert (only(node).uom, only(node).hours_left) == ("l", pytest.approx(10, abs=0.01))


def test_percentages_work_alone(node):
    supply(node, 10, "on_hand", percent=80)
    supply(node, 0, "on_hand", percent=50)
    forecast = only(node)
    assert (forecast.uom, forecast.on_hand, forecast.rate_per_hour, forecast.hours_left) == ("percent", 50, 3, 16.67)


def test_a_percentage_meets_gallons_only_through_a_capacity(node):
    supply(node, 0, "used", 700, hours=10)
    supply(node, 0, "on_hand", percent=35)
    assert only(node).hours_left is None
    assert only(node).warnings == ["left out 1 report in gal, not in percent: set a capacity"]
    node.analysis.supply.sizes.put_capacity(Capacity(unit="Bravo", item="fuel", quantity=2000, uom="gal"))
    assert (only(node).on_hand, only(node).uom, only(node).percent, only(node).hours_left) == (700, "gal", 35, 10)


def test_a_level_given_both_ways_says_what_the_capacity_is(node):
    supply(node, 10, "on_hand", 1500, percent=75)
    supply(node, 0, "on_hand", percent=40)
    assert (only(node).on_hand, only(node).rate_per_hour) == (800, 70)


def test_packs_convert_only_by_sizes_that_someone_set(node, client):
    supply(node, 0, "used", 240, item="MREs", uom="each", hours=24)
    supply(node, 0, "on_hand", 2, item="MRE", uom="pallets")
    assert only(node).hours_left is None
    assert "set a pack size" in only(node).warnings[0]
    client.put("/supply/packs", json={"item": "mre", "pack": "pallets", "quantity": 48, "uom": "cases"})
    client.put("/supply/packs", json={"item": "MREs", "pack": "cases", "quantity": 12, "uom": "each"})
    assert only(node).hours_left == 115.2
    assert client.delete("/supply/packs", params={"item": "MRE", "pack": "cases"}).status_code == 200
    assert only(node).hours_left is None
    assert client.delete("/supply/packs", params={"item": "MRE", "pack": "cases"}).status_code == 404


def test_days_of_supply_are_believed_until_the_reports_show_otherwise(node):
    supply(node, 24, "on_hand", 5, item="rations", uom="days")
    assert only(node).hours_left == 120
    supply(node, 0, "on_hand", 3, item="rations", uom="days")
    assert only(node).hours_left == 36


@pytest.mark.parametrize(
    ("reports", "reason"),
    [
        ([(0, "on_hand", 900)], "the rate of use is not known"),
        ([(0.01, "on_hand", 900), (0, "on_hand", 850)], "the rate of use is not known"),
        ([(9, "on_hand", 200), (0, "on_hand", 900)], "the rate of use is not known"),
        ([(9, "on_hand", 900), (0, "on_hand", 900)], "the reports show no use"),
        ([(9, "used", 100), (0, "used", 90)], "no level has been reported"),
    ],
)
def test_too_little_data_gives_a_reason_and_no_number(node, reports, reason):
    for report in reports:
        supply(node, *report)
    forecast = only(node)
    assert (forecast.hours_left, forecast.low, forecast.high, forecast.runs_out_at) == (None, None, None, None)
    assert forecast.reason.startswith(reason)
    assert forecast.sources


def test_being_out_needs_no_rate_and_no_unit(node):
    supply(node, 9, "on_hand", percent=50)
    supply(node, 0, "on_hand", 0, uom=None)
    assert (only(node).hours_left, only(node).colour, only(node).warnings) == (0, "black", [])


def test_a_colour_that_was_said_holds_until_the_next_level(node):
    supply(node, 20, "on_hand", 5000)
    supply(node, 10, "on_hand", 4900)
    assert only(node).colour == "green"
    said = supply(node, 5, "on_hand", status="red")
    assert (only(node).colour, only(node).sources[0]) == ("red", said.event_uuid)
    supply(node, 0, "on_hand", 4800)
    assert only(node).colour == "green"


def test_colours_follow_the_clock_and_the_shared_thresholds(node, make_node, clock):
    supply(node, 0, "used", 100, hours=10)
    supply(node, 0, "on_hand", 500)
    assert only(node).colour == "green"
    clock.advance(hours=3)
    assert only(node).colour == "amber"
    other = make_node("bravo", clock=clock)
    other.analysis.thresholds.change({"red_hours": 47.5})
    other.analysis.supply.sizes.put_pack(PackSize(item="MRE", pack="cases", quantity=12, uom="each"))
    sync(node, other)
    assert (only(node).colour, len(node.analysis.supply.sizes.current().packs)) == ("red", 1)
    assert node.analysis.thresholds.change({"red_hours": None}).red_hours == 24


@pytest.mark.parametrize("values", [{"red_hours": 100}, {"silence_hours": -1}, {"purple": 1}, {"red_hours": "nan"}])
def test_a_bad_threshold_changes_nothing(node, values):
    with pytest.raises(InvalidInput):
        node.analysis.thresholds.change({"hazard_hours": 5} | values)
    assert node.log.head() == 0


def test_a_flagged_duplicate_counts_only_once_it_is_reviewed(node):
    supply(node, 2, "on_hand", 100)
    second = supply(node, 0.9, "received", 500)
    supply(node, 1, "received", 500)
    assert only(node).on_hand == 600
    node.tools.decisions.review(second.event_uuid)
    assert only(node).on_hand == 1100


def test_edits_retractions_rollbacks_and_rebuilds_all_reach_the_forecast(node):
    first, last = supply(node, 10, "on_hand", 2000), supply(node, 0, "on_hand", 1300)
    assert only(node).rate_per_hour == 70
    node.amend(last.event_uuid, {"quantity": 1000})
    assert only(node).rate_per_hour == 100
    with pytest.raises(ZeroDivisionError), node.log.write():  # noqa: PT012
        node.amend(last.event_uuid, {"quantity": 1900})
        assert only(node).rate_per_hour == 10
        raise ZeroDivisionError
    node.amend(last.event_uuid, {"quantity": 1500})
    assert verify(node.log).ok
    assert only(node).rate_per_hour == 50
    node.amend(first.event_uuid, {"unit": "Delta Co"})
    assert only(node, unit="Bravo").rate_per_hour is None
    node.retract(first.event_uuid)
    assert only(node).unit == "Bravo Co"


def test_a_level_is_found_behind_many_reports_of_use(node):
    with node.log.write():
        supply(node, 100, "on_hand", 2000)
        for hours_ago in range(100):
            supply(node, hours_ago, "used", 10)
    assert (only(node).on_hand, only(node).hours_left) == (1000, 100)


def test_the_names_of_a_unit_and_of_an_item_are_one(node):
    supply(node, 10, "on_hand", 2000, unit="Viper 6", item="DF-2")
    supply(node, 0, "on_hand", 1300)
    assert len(node.analysis.supply.forecasts()) == 2
    node.roster.put("Bravo Company", ["Viper 6"])
    assert (only(node, unit="viper six").unit, only(node).item, only(node).rate_per_hour) == (
        "Bravo Company",
        "diesel",
        70,
    )


@pytest.mark.parametrize("general", [{"item": "fuel"}, {"item": None, "supply_class": "III"}])
def test_a_general_name_joins_the_one_item_that_it_can_mean(node, general):
    supply(node, 10, "on_hand", 2000)
    supply(node, 10, "on_hand", 40, item="grease", uom="kg")
    supply(node, 0, "on_hand", 1300, **general)
    assert (only(node, item="fuel").item, only(node, item="fuel").rate_per_hour) == ("diesel", 70)
    supply(node, 0, "on_hand", 90, item="petrol")
    assert only(node, item="diesel").on_hand == 2000
    assert len(node.analysis.supply.forecasts(item="fuel")) == 3


def test_rations_are_not_water_and_a_unit_that_says_fuel_answers_for_diesel(node):
    supply(node, 0, "on_hand", 500, item="water")
    supply(node, 0, "on_hand", 3, item=None, supply_class="I", uom="days")
    supply(node, 0, "on_hand", 800, item="fuel")
    assert (only(node, item="water").on_hand, only(node, item="food").on_hand) == (500, 3)
    assert only(node, item="diesel").item == "fuel"


def test_the_question_in_words_is_answered_with_its_forecast(node):
    supply(node, 2, "used", 700, hours=10)
    supply(node, 2, "on_hand", 1300)
    (answer,) = node.ask("How long will Bravo's fuel last?").answers
    assert answer.forecasts[0].hours_left == 18.57
    assert answer.text.startswith(
        "Bravo Co, diesel: 1,300 gal at 09 Mar 10:00 UTC, using 70 gal an hour: "
        "lasts 18.6 hours, until 10 Mar 04:34 UTC"
    )
    assert answer.text.endswith("The last report is 2 hours old.")
    assert (
        node.forecast_burndown(unit="Delta", item="water").text == "No forecast: no water has been reported for Delta."
    )


def test_the_matrix_shows_the_worst_item_and_the_history_feeds_a_chart(node, client):
    supply(node, 10, "on_hand", 2000)
    supply(node, 5, "on_hand", 1650)
    supply(node, 0, "received", 100)
    supply(node, 0, "on_hand", 50, item="engine oil")
    supply(node, 0, "on_hand", unit="Alpha Co", item="ammo", status="amber")
    matrix = client.get("/forecast/matrix").json()
    assert [column["supply_class"] for column in matrix["columns"]] == ["III", "V"]
    cells = {row["unit"]: [cell and (cell["colour"], cell["text"]) for cell in row["cells"]] for row in matrix["rows"]}
    assert cells == {"Alpha Co": [None, ("amber", "amber")], "Bravo Co": [("red", "20 h"), None]}
    (chart,) = client.get("/forecast/history", params={"item": "diesel"}).json()
    levels = [(level["on_hand"], level["received"], level["estimated"]) for level in chart["levels"]]
    assert levels == [(2000, 0, False), (1650, 0, False), (1400, 100, True)]


def test_deliveries_fill_the_oldest_request_first(node, client):
    def statuses():
        return [(one["quantity"], one["received"], one["status"]) for one in client.get("/supply/requests").json()]

    supply(node, 12, "received", 999)
    supply(node, 10, "requested", 500, item="fuel")
    supply(node, 8, "requested", 300)
    assert statuses() == [(500, 0, "open"), (300, 0, "open")]
    supply(node, 6, "received", 378.5411784, uom="l")
    assert statuses() == [(500, 100, "part_filled"), (300, 0, "open")]
    supply(node, 4, "received", 450)
    assert statuses() == [(300, 50, "part_filled"), (500, 500, "filled")]
    assert only(node).last_report_at == ago(node, hours=4)


def test_a_request_with_no_amount_or_in_other_packs(node):
    supply(node, 9, "requested", item="water")
    supply(node, 8, "requested", 10, item="MRE", uom="cases")
    supply(node, 1, "received", 20, item="water")
    supply(node, 1, "received", 120, item="MRE", uom="each")
    meals, water = node.analysis.supply.requests()
    assert (water.status, meals.status) == ("filled", "part_filled")
    assert meals.warnings == ["a delivery of 120 each cannot be counted in cases"]


AMOUNTS = st.none() | st.sampled_from([0, 1e-6, 1e12]) | st.floats(1e-6, 5000)
FORMS = st.builds(
    Consumption,
    measure=st.sampled_from(["used", "on_hand", "received", None]),
    quantity=AMOUNTS,
    uom=st.sampled_from(["gal", "l", "cases", "days", None]),
    percent=st.sampled_from([None, 0]) | st.floats(1e-6, 100),
    hours=AMOUNTS.filter(lambda hours: hours != 0),
)


@given(st.lists(st.tuples(st.sampled_from([0, 1e-6, 1, 5, 24, 1e6]), FORMS), min_size=1, max_size=8))
def test_any_reports_give_a_sound_forecast_or_a_reason(reports):
    ordered = sorted(reports, key=lambda report: report[0])
    lines = [Line(str(i), START + timedelta(hours=hours), form) for i, (hours, form) in enumerate(ordered)]
    forecast = burndown(SERIES, lines).forecast
    assert (forecast.hours_left is None) == bool(forecast.reason)
    assert forecast.reason or 0 <= forecast.low <= forecast.hours_left <= forecast.high < float("inf")
    assert forecast.on_hand is None or 0 <= forecast.on_hand < float("inf")


def test_the_backtest_beats_both_plain_rates_and_the_interval_is_honest():
    results = list(trials(WORLDS[0], range(2000, 2030)))
    ours, last_interval, average = map(fmean, zip(*(trial.errors for trial in results), strict=True))
    assert ours < min(last_interval, average)
    assert 0.7 <= fmean(trial.covered for trial in results) <= 0.9
