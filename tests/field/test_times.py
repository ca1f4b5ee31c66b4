from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from beacon.core.errors import InvalidInput
from beacon.field.times import shown, stated_instant, to_instant

TALLINN = ZoneInfo("Europe/Tallinn")


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    ("clock_time", "reported", "zone", "stated", "expected"),
    [
        ("2350", utc(2026, 3, 9, 0, 10), UTC, {}, utc(2026, 3, 8, 23, 50)),
        ("0005", utc(2026, 3, 8, 23, 58), UTC, {}, utc(2026, 3, 9, 0, 5)),
        ("1200", utc(2026, 3, 9, 10, 5), TALLINN, {}, utc(2026, 3, 9, 10, 0)),
        ("1000", utc(2026, 3, 9, 10, 5), TALLINN, {"letter": "Z"}, utc(2026, 3, 9, 10, 0)),
        ("1200", utc(2026, 3, 9, 10, 5), TALLINN, {"letter": "J"}, utc(2026, 3, 9, 10, 0)),
        ("0500", utc(2026, 3, 9, 10, 5), UTC, {"letter": "R"}, utc(2026, 3, 9, 10, 0)),
        ("1800", utc(2026, 3, 1, 6, 0), UTC, {"day": 28}, utc(2026, 2, 28, 18, 0)),
        ("1425", utc(2026, 12, 1, 6, 0), UTC, {"day": 9, "month": 3, "year": 26}, utc(2026, 3, 9, 14, 25)),
        ("1425", utc(2026, 12, 1, 6, 0), UTC, {"day": 31, "month": 2, "year": 26}, None),
    ],
)
def test_a_stated_time_becomes_an_instant(clock_time, reported, zone, stated, expected):
    assert stated_instant(clock_time, reported, zone, **stated) == expected


def test_a_time_without_an_offset_is_local():
    assert to_instant("2026-03-09T12:00", TALLINN) == utc(2026, 3, 9, 10, 0)
    assert shown(utc(2026, 3, 9, 10, 0), TALLINN) == "09 Mar 12:00 EET"


@pytest.mark.parametrize("text", ["yesterday", "9999-12-31T23:59-12:00"])
def test_an_unusable_time_is_refused(text):
    with pytest.raises(InvalidInput, match="ISO time"):
        to_instant(text, UTC)
