"""Instants: stored in UTC, shown with their zone, and worked out from a stated clock time."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime

from beacon.core.errors import InvalidInput

Clock = Callable[[], datetime]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Any sum of a time and a duration that Beacon makes stays within what `datetime` holds.
EARLIEST, LATEST = datetime(1000, 1, 1, tzinfo=UTC), datetime(9001, 1, 1, tzinfo=UTC)
ZONE_HOURS = {"Z": 0} | dict(zip("ABCDEFGHIKLM", range(1, 13), strict=True))
ZONE_HOURS |= dict(zip("NOPQRSTUVWXY", range(-1, -13, -1), strict=True))
# Watches differ, so a stated time a little ahead of the report is still today's.
WATCH_ERROR = timedelta(minutes=30)


def _in_utc(value: datetime) -> datetime:
    if not EARLIEST <= value <= LATEST:
        raise ValueError(f"the year {value.year} cannot be right")
    return value.astimezone(UTC)


Instant = Annotated[AwareDatetime, AfterValidator(_in_utc)]


def utc_now() -> datetime:
    """The system clock."""
    return datetime.now(UTC)


def micros(instant: datetime) -> int:
    """An instant as SQLite stores and sorts it."""
    return (instant - EPOCH) // timedelta(microseconds=1)


def from_micros(stored: int) -> datetime:
    """The instant that `micros` gave this number for."""
    return EPOCH + timedelta(microseconds=stored)


def to_instant(value: datetime | str, zone: tzinfo) -> datetime:
    """A time that a user gave, in UTC. One without an offset is in `zone`."""
    try:
        parsed = datetime.fromisoformat(value) if isinstance(value, str) else value
        return _in_utc(parsed if parsed.tzinfo else parsed.replace(tzinfo=zone))
    except ValueError:
        raise InvalidInput(f"{str(value)!r} is not a usable ISO time, such as 2026-03-09T14:25Z") from None


def shown(instant: datetime, zone: tzinfo) -> str:
    """`09 Mar 14:25 UTC`."""
    return instant.astimezone(zone).strftime("%d %b %H:%M %Z")


def stated_instant(
    clock_time: str,
    reported_at: datetime,
    zone: tzinfo,
    letter: str | None = None,
    day: int | None = None,
    month: int | None = None,
    year: int | None = None,
) -> datetime | None:
    """The last instant up to the report that fits what was stated, so "2350" reported at 0010 was yesterday.

    A zone letter wins over `zone`. A date that does not exist gives `None`.
    """
    if letter in ZONE_HOURS:
        zone = timezone(timedelta(hours=ZONE_HOURS[letter]))
    since_midnight = timedelta(hours=int(clock_time[:2]), minutes=int(clock_time[2:]))

    def on(candidate: date) -> datetime:
        return (datetime.combine(candidate, time(), zone) + since_midnight).astimezone(UTC)

    if day and month and year:
        with suppress(ValueError):
            return on(date(year + 2000 if year < 100 else year, month, day))
        return None
    latest = reported_at + WATCH_ERROR
    for days_back in range(367):
        candidate = latest.astimezone(zone).date() - timedelta(days=days_back)
        if day in (None, candidate.day) and month in (None, candidate.month) and on(candidate) <= latest:
            return on(candidate)
    return None
