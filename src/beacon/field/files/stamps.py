"""Dates and times as people write them, taken apart but not yet placed on the calendar."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from beacon.field.files.contents import Unreadable, quoted
from beacon.field.times import ZONE_HOURS

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()

_SERIAL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>20[2-9]\d|201\d(?!\d))(?![\d:])"
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?[.,]? +)?"
_DATES = tuple(
    re.compile(_WEEKDAY + pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
        r"(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?=T\d|$)",
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<last>\d{4}|\d\d)(?![\d:])",
        rf"{_DAY}[-./ ]*{_MONTH}(?:[-/, ]*{_YEAR}|[-/ ]?(?P<short_year>\d\d)(?![\d:.]))?",
        rf"{_MONTH} +{_DAY}(?![\d:])(?:,? +{_YEAR})?",
    )
)
_DATE_TIME_GROUP = re.compile(
    rf"(?P<day>[0-3]\d) ?(?P<hour>[0-2]\d)(?P<minute>[0-5]\d)(?=[a-z]| {_MONTH.replace('?P<month>', '')})"
    rf"(?P<zone>[a-z])??(?: ?{_MONTH}(?: ?(?P<year>20\d\d|\d\d)(?!\d))?)?(?![a-z\d])",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"(?:(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?"
    r"|(?P<bare>\d{4}(?:\d\d(?=z))?)|(?P<whole_hour>\d\d?)(?= ?[ap]\.?m\b))(?!\d)"
    r"(?: ?(?P<half>[ap])\.?m\b\.?| ?(?:hrs?|hours)\b|(?-i:h)\b)?"
    r"(?:(?P<zone> ?(?:utc|gmt|zulu|local|z)\b|(?-i:[A-Y])\b)?"
    r"(?P<offset>(?(zone) ?[+-]\d\d?(?::?\d\d)?|(?(bare)(?!)| ?[+-]\d\d(?::?\d\d)?))\b)?)(?![^\W_])",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"T|,? +(?:at +|- +|@ *)?|[,_]", re.IGNORECASE)


@dataclass(frozen=True)
class Stamp:
    """The parts that were written."""

    text: str = ""
    year: int | None = None
    month: int | None = None
    day: int | None = None
    unordered: tuple[int, int, int] | None = None
    """The three numbers of a date such as 03/04/26."""
    clock: timedelta | None = None
    zone: tzinfo | None = None

    @property
    def has_day(self) -> bool:
        """Whether it says more than the time of day."""
        return self.day is not None or self.unordered is not None

    def at(self, other: "Stamp") -> "Stamp":
        """This date at another stamp's time of day."""
        text = f"{self.text} {other.text}"
        return replace(self, text=text, clock=other.clock, zone=other.zone or self.zone)


def leading_stamp(text: str) -> tuple[Stamp, int] | None:
    """The date, time or both that a text begins with, and where that ends."""
    if group := _DATE_TIME_GROUP.match(text):
        clock = _since_midnight(int(group["hour"]), int(group["minute"]))
        if clock is not None:
            return replace(_date(group), clock=clock, zone=_zone(group["zone"], None)), group.end()
    if date := _leading_date(text, 0):
        between = _BETWEEN.match(text, date.end())
        if between and (time := _leading_clock(text, between.end())):
            return replace(_date(date).at(time[0]), text=text[: time[1]]), time[1]
        return _date(date), date.end()
    time = _leading_clock(text, 0)
    between = time and _BETWEEN.match(text, time[1])
    if time and between and (date := _leading_date(text, between.end())):
        return replace(_date(date).at(time[0]), text=text[: date.end()]), date.end()
    return time


def date_within(text: str) -> Stamp | None:
    """The first date in a title or heading, with its time if it has one."""
    for start in re.finditer(r"(?<![\w/.:-])\w", text[:200]):
        found = leading_stamp(text[start.start() :])
        if found and (found[0].month or found[0].unordered):
            year = re.match(r" (20\d\d)\b", text[start.start() + found[1] :])  # "Mar 14 06:00:00 2026"
            return replace(found[0], year=int(year[1])) if year and not found[0].year else found[0]
    return None


def whole_stamp(value: str | float, zone: tzinfo) -> Stamp:
    """A cell that holds a date, a time or both. Of zones' short names, only those of `zone` can be known."""
    text = " ".join(str(value).split())
    if re.fullmatch(r"\d+([.,]\d+)?", text) and (stamp := _from_number(text, exact=not isinstance(value, str))):
        return stamp
    text = re.sub(r"(?<![^ ])([01]\d|2[0-3])\.([0-5]\d)$", r"\1:\2", text)
    found = leading_stamp(text)
    if found and not (rest := text[found[1] :].strip(" .")):
        return found[0]
    if found and found[0].clock is not None:
        for season in (datetime(datetime.now(UTC).year, month, 15, tzinfo=zone) for month in (1, 7)):
            if rest.upper() == season.tzname():
                return replace(found[0], zone=timezone(season.utcoffset() or timedelta()))
        if re.fullmatch("[A-Z]{3,4}", rest):
            raise Unreadable(f"the zone {rest} is not this node's: set BEACON_TIMEZONE to the place that it stands for")
    raise Unreadable(f"{quoted(text)} is not a date or time, such as 2026-03-14 06:00 or 140600ZMAR26")


def _from_number(text: str, exact: bool) -> Stamp | None:
    """What a number can stand for; the ranges do not overlap."""
    value = float(text.replace(",", "."))
    if 0 < value < 1 and (exact or len(text) > 4):  # A spreadsheet's fraction of a day.
        return Stamp(text, clock=timedelta(seconds=round(value * 86_400)))
    if value < 2401:  # 0600, which a spreadsheet turns into 600.
        is_clock = text.isdigit() and (len(text) > 2 or value == 0)
        clock = _since_midnight(*divmod(int(value), 100)) if is_clock else None
        return None if clock is None else Stamp(text, clock=clock)
    if 36_526 <= value < 60_000 and not text.startswith("0"):  # A spreadsheet's count of days, from 2000 on.
        return _of(text, _SERIAL_EPOCH + timedelta(seconds=round(value * 86_400)), None, timed=value % 1 > 0)
    if 1e9 <= value < 2e9 or 1e12 <= value < 2e12:  # Unix time, in seconds or milliseconds.
        return _of(text, datetime.fromtimestamp(value if value < 1e12 else value / 1000, UTC), UTC, timed=True)
    return None


def _of(text: str, at: datetime, zone: tzinfo | None, timed: bool) -> Stamp:
    clock = at - at.replace(hour=0, minute=0, second=0, microsecond=0)
    return Stamp(text, at.year, at.month, at.day, clock=clock if timed else None, zone=zone)


def _leading_date(text: str, start: int) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(text, start) for pattern in _DATES)), None)


def _date(match: re.Match[str]) -> Stamp:
    parts = match.groupdict()
    if parts.get("first"):
        return Stamp(match[0], unordered=(int(parts["first"]), int(parts["second"]), int(parts["last"])))
    month, year = parts["month"], parts["year"] or parts.get("short_year")
    return Stamp(match[0], int(year) if year else None, _month(month) if month else None, int(parts["day"]))


def _month(text: str) -> int:
    return int(text) if text.isdigit() else MONTHS.index(text[:3].casefold()) + 1


def _leading_clock(text: str, start: int) -> tuple[Stamp, int] | None:
    match = _CLOCK.match(text, start)
    if match is None:
        return None
    bare = match["bare"] or ""
    hour = int(match["hour"] or match["whole_hour"] or bare[:2])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] in "pP" else 0)
    seconds = float(f"{match['second'] or bare[4:] or 0}.{match['fraction'] or 0}")
    clock = _since_midnight(hour, int(match["minute"] or bare[2:4] or 0), seconds)
    if clock is None or (match["offset"] and abs(_offset(match["offset"])) > timedelta(hours=14)):
        return None
    return Stamp(match[0], clock=clock, zone=_zone(match["zone"], match["offset"])), match.end()


def _since_midnight(hour: int, minute: int, seconds: float = 0) -> timedelta | None:
    clock = timedelta(hours=hour, minutes=minute, seconds=seconds)
    return clock if minute < 60 and seconds < 61 and clock <= timedelta(days=1) else None


def _zone(name: str | None, offset: str | None) -> tzinfo | None:
    name = (name or "").strip().upper()
    if offset:
        return timezone(_offset(offset))
    if name in ("UTC", "GMT", "ZULU"):
        return UTC
    # On a log sheet L means local, as J does, and not the zone eleven hours east.
    return timezone(timedelta(hours=ZONE_HOURS[name])) if name in ZONE_HOURS and name != "L" else None


def _offset(text: str) -> timedelta:
    sign, digits = text.strip()[0], text.strip()[1:].replace(":", "")
    hours, minutes = (digits, "0") if len(digits) <= 2 else (digits[:-2], digits[-2:])
    return timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
