"""Placing a file's stamps on the calendar, where one stamp often tells how to read another."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

from beacon.core.errors import InvalidInput
from beacon.field.files.contents import DateOrder, Job, Moment, Unreadable, quoted
from beacon.field.files.stamps import Stamp, whole_stamp
from beacon.field.times import WATCH_ERROR, shown

DAY = timedelta(days=1)
LATE_ENTRY = timedelta(hours=3)
"""A clock time up to this much before the one above it was written down late. An earlier one is the next day's."""
YEARS = range(2000, 2100)


@dataclass(frozen=True)
class Mark:
    """What a file says about the time of one entry."""

    where: str
    stamp: Stamp | None
    heading: Stamp | None = None
    """The date in the title or heading above it."""
    series: Hashable = None
    """Entries of one series stand in order of time, which is how a step past midnight shows."""


@dataclass(frozen=True)
class _Placed:
    day: date
    clock: timedelta | None
    stamp: Stamp
    dated: bool


def place(marks: Sequence[Mark], job: Job, untimed_at: timedelta = timedelta()) -> list[Moment]:
    """The moment of each mark, or the file's refusal. A day with no time means `untimed_at` on that day."""
    job.check()
    return _Timeline(marks, job, untimed_at).moments()


def runs_backwards(stamps: Sequence[Stamp]) -> bool:
    """Whether clock times are listed newest first."""
    steps = [(b - a) % DAY for a, b in pairwise(stamp.clock for stamp in stamps if stamp.clock is not None)]
    back = sum(step > DAY / 2 for step in steps)
    return back >= 2 and back > 2 * sum(timedelta() < step <= DAY / 2 for step in steps)


class _Timeline:
    def __init__(self, marks: Sequence[Mark], job: Job, untimed_at: timedelta) -> None:
        self._marks = marks
        self._job = job
        self._untimed_at = untimed_at
        self._today = job.now.astimezone(job.zone).date()
        stamps = (stamp for mark in marks for stamp in (mark.stamp, mark.heading) if stamp and stamp.unordered)
        self._order = job.options.date_order or _evident_order({stamp.unordered for stamp in stamps})
        self._given = self._option()

    def moments(self) -> list[Moment]:
        placed: list[_Placed] = []
        last: dict[Hashable, _Placed] = {}
        for mark in self._marks:
            with self._job.at(mark.where):
                series = mark.series, mark.heading
                last[series] = self._place(mark, last.get(series))
                placed.append(last[series])
        self._job.check()
        shift = self._shift([entry for entry in placed if not entry.dated and entry.clock is not None])
        moments = [self._moment(entry, shift) for entry in placed]
        for mark, moment in zip(self._marks, moments, strict=True):
            if moment.at > self._job.now + DAY:
                self._job.note("Dated in the future", mark.where)
        return moments

    def _option(self) -> Stamp | None:
        if not self._job.options.date:
            return None
        try:
            stamp = whole_stamp(self._job.options.date, self._job.zone)
            self._day(stamp, self._today)
        except Unreadable as error:
            raise InvalidInput(f"--date: {error}") from None
        return stamp

    def _place(self, mark: Mark, before: _Placed | None) -> _Placed:
        stamp, base = mark.stamp, mark.heading or self._given
        if stamp and stamp.has_day:
            complete = stamp.unordered or stamp.year
            near = self._day(base, self._today) if base and not complete else None
            day = self._day(stamp, near + 27 * DAY if near else self._today)
            if not (complete or base):
                self._job.note("A date with no year is taken as the last such date up to today")
            return _Placed(day, stamp.clock, stamp, dated=True)
        if stamp is None and before:
            return before
        if before and before.clock is not None and stamp and stamp.clock is not None:
            days = -((stamp.clock - before.clock + LATE_ENTRY) // DAY)
            if days > 0:
                self._job.note("The time passes midnight, so the next day is assumed", mark.where)
            return _Placed(before.day + days * DAY, stamp.clock, stamp, before.dated)
        if base is None:
            return _Placed(self._today, stamp.clock if stamp else None, stamp or Stamp(), dated=False)
        if mark.heading:
            self._job.note(f"The date is taken from above, {quoted(base.text)}")
        return _Placed(self._day(base, self._today), (stamp or base).clock, stamp or base, dated=True)

    def _day(self, stamp: Stamp, latest: date) -> date:
        """A date that lacks its year or month is the last one that fits, up to the day after `latest`."""
        if stamp.unordered:
            return self._ordered(stamp.text, stamp.unordered)
        if stamp.year and stamp.month is not None and stamp.day is not None:
            day = _date(stamp.year, stamp.month, stamp.day)
        else:
            days = (latest - back * DAY for back in range(-1, 366))
            day = next((day for day in days if day.day == stamp.day and stamp.month in (None, day.month)), None)
        if day is None:
            raise Unreadable(f"{quoted(stamp.text)} is not a date between {YEARS[0]} and {YEARS[-1]}")
        return day

    def _ordered(self, text: str, numbers: tuple[int, int, int]) -> date:
        readings = _readings(numbers)
        if self._order:
            if self._order not in readings:
                raise Unreadable(f"{quoted(text)} is not a date in the order {self._order}")
            return readings[self._order]
        day_first, month_first = readings.get("dmy"), readings.get("mdy")
        if day_first and month_first and day_first != month_first:
            raise Unreadable(
                f"the date {quoted(text)} is ambiguous, {day_first:%d %B} or {month_first:%d %B}: "
                "give --date-order dmy or --date-order mdy"
            )
        if day := day_first or month_first:
            return day
        raise Unreadable(f"{quoted(text)} is not a date")

    def _shift(self, undated: list[_Placed]) -> timedelta:
        """Clock times with no date end as close before now as they can."""
        if not undated:
            return timedelta()
        latest = max(self._instant(entry, timedelta()) for entry in undated)
        shift = (self._job.now + WATCH_ERROR - latest) // DAY * DAY
        end = shown(latest + shift, self._job.zone)
        self._job.note(f"The times have no date, so the last is taken as {end}; --date gives the day of the first")
        return shift

    def _moment(self, entry: _Placed, shift: timedelta) -> Moment:
        if entry.dated:
            at = self._instant(entry, timedelta())
            if entry.clock is None:
                return Moment(max(at, min(at + self._untimed_at, self._job.now)), at.isoformat(), dated=True)
            return Moment(at, at.isoformat(), dated=True)
        if entry.clock is None:
            self._job.note("What has no time is taken as reported now; --date gives another")
            return Moment(self._job.now, "", dated=False)
        return Moment(self._instant(entry, shift), str(entry.clock), dated=False)

    def _instant(self, entry: _Placed, shift: timedelta) -> datetime:
        midnight = datetime.combine(entry.day + shift, time(), entry.stamp.zone or self._job.zone)
        return (midnight + (entry.clock or timedelta())).astimezone(UTC)


def _evident_order(dates: set[tuple[int, int, int] | None]) -> DateOrder | None:
    """The order that a date such as 14/03/2026 gives away, unless another gives away the opposite."""
    possible = [_readings(numbers).keys() - {"ymd"} for numbers in dates if numbers]
    evident = {order for orders in possible if len(orders) == 1 for order in orders}
    return evident.pop() if len(evident) == 1 else None


def _readings(numbers: tuple[int, int, int]) -> dict[DateOrder, date]:
    a, b, c = numbers
    readings: dict[DateOrder, date | None] = {"dmy": _date(c, b, a), "mdy": _date(c, a, b), "ymd": _date(a, b, c)}
    return {order: day for order, day in readings.items() if day}


def _date(year: int, month: int, day: int) -> date | None:
    year += 2000 if year < 100 else 0
    with suppress(ValueError):
        return date(year, month, day) if year in YEARS else None
    return None
