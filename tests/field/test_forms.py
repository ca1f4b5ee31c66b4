import pytest

from beacon.core.errors import InvalidInput
from beacon.field.forms import fill, salvage
from tests.support import GRID

NINE_LINE = {
    "grid": GRID,
    "frequency": 38.5,
    "callsign": "Viper 6",
    "patients": 3,
    "urgent": 1,
    "priority": 2,
    "equipment": ["hoist"],
    "litter": 1,
    "ambulatory": 2,
    "security": "possible_enemy",
    "marking": "smoke",
    "us_military": 3,
    "cbrn": ["none"],
    "mechanism": "fall",
}


def lines(form, lettering="us"):
    return [" ".join(line.split()) for line in form.printed(lettering).splitlines()]


def test_a_nine_line_prints_in_letters_and_in_words_with_its_mist():
    assert lines(fill("medevac", NINE_LINE)) == [
        "MEDEVAC 9-LINE",
        "Patients 3",
        "1 Pickup site 38S MB 1234 5678",
        "2 Frequency, call sign 38.50, Viper 6",
        "3 Precedence 1A 2C (1 urgent, 2 priority)",
        "4 Special equipment B (hoist)",
        "5 Patient type 1L 2A (1 litter, 2 ambulatory)",
        "6 Security P (possible enemy)",
        "7 Marking C (smoke)",
        "8 Nationality 3A (3 US military)",
        "9 CBRN, terrain none",
        "M Mechanism fall",
    ]


def test_nato_lettering_prints_priority_as_b():
    assert "3 Precedence 1A 2B (1 urgent, 2 priority)" in lines(fill("medevac", NINE_LINE), "nato")


def test_a_complete_nine_line_lacks_nothing_and_warns_of_nothing():
    form = fill("medevac", NINE_LINE)
    assert (form.missing(), list(form.warnings())) == ([], [])


def test_an_incomplete_request_says_what_it_lacks_and_invents_nothing():
    form = fill("medevac", {"grid": GRID, "patients": 2, "urgent_surgical": 2})
    assert form.missing() == ["frequency", "equipment", "litter", "security", "marking"]
    assert "4 Special equipment (missing)" in lines(form)


def test_counts_that_disagree_are_both_kept():
    form = fill("medevac", NINE_LINE | {"patients": 4, "us_military": 4, "litter": 2})
    assert (form.patients, form.urgent, form.priority) == (4, 1, 2)
    assert list(form.warnings()) == ["4 patients in all, but the counts by precedence add up to 3"]


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        (
            "consumption",
            {
                "unit": "A Co",
                "item": "JP-8",
                "supply_class": "III",
                "measure": "on_hand",
                "quantity": 1150,
                "uom": "gal",
            },
            ["LOGSTAT", "Unit A Co", "Class III (fuel and oil)", "Item JP-8", "On hand 1,150 gal"],
        ),
        (
            "event",
            {"unit": "OP 3", "type": "sighting", "count": 4, "grid": GRID, "time": "1425", "time_zone": "Z"},
            [
                "SALUTE REPORT",
                "From OP 3",
                "S Size 4",
                "A Activity sighting",
                "L Location 38S MB 1234 5678",
                "T Time 1425Z",
            ],
        ),
        (
            "fires",
            {"unit": "Hawk 3", "mission": "adjust_fire", "partial_grid": "123456", "danger_close": True},
            [
                "CALL FOR FIRE, AS SENT",
                "Observer Hawk 3",
                "Mission adjust fire",
                "Location 123 456",
                "Engagement DANGER CLOSE",
            ],
        ),
    ],
)
def test_the_other_printed_forms(kind, fields, expected):
    assert lines(fill(kind, fields)) == expected


def test_a_grid_is_derived_from_latitude_and_longitude():
    assert fill("event", {"lat": 33.04606, "lon": 44.0612}).grid.startswith("38SMB1234")


def test_a_grid_far_from_its_own_latitude_and_longitude_is_doubted():
    assert "km apart" in next(fill("event", {"grid": GRID, "lat": 34.0, "lon": 44.0}).warnings())


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"grid": "38SAB44106725"}, "no square AB"),
        ({"patients": -1}, "patients"),
        ({"patients": True}, "should be a number"),
        ({"frequency": float("nan")}, "frequency"),
        ({"marking": "balloon"}, "marking"),
        ({"colour": "red"}, "colour: no such field"),
    ],
)
def test_a_filled_in_form_refuses_a_bad_value(fields, cause):
    with pytest.raises(InvalidInput, match=cause):
        fill("medevac", fields)


def test_a_read_form_loses_only_its_bad_values():
    form, warnings = salvage("medevac", {"grid": "38SAB44106725", "patients": 2})
    assert form.stated() == {"patients": 2}
    assert "no square AB" in warnings[0]
