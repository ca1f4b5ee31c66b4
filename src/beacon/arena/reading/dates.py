"""Dates as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Literal

from beacon.core.errors import UnusableFile

Order = Literal["dmy", "mdy"]

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?:(?:,? |T| at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::[\d.]*\d)? ?(?P<half>[ap]m\b)?(?:Z|UTC|[+-]\d\d:?\d\d)?)?"
)
_FORMS = tuple(
    re.compile(rf"{_WEEKDAY}{form}{_TIME}(?!\w)", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
        rf"{_DAY}(?: of)?[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
        rf"{_MONTH} (?P<year>\d{{4}})",
        r"(?P<year>\d{4})-(?P<month>\d\d)(?!-)",
    )
)


class Calendar:
    """Reads the dates of one file, in which 01/02/2025 is read the way that the others prove."""

    def __init__(self, texts: Iterable[str], source: str, order: Order | None = None) -> None:
        self._source = source
        proven: set[Order] = set()
        for parts in (found.groupdict() for text in texts if (found := _match(text))):
            if "first" in parts and int(parts["second"]) > 12:
                proven.add("mdy")
            elif "first" in parts and (int(parts["first"]) > 12 or parts["mark"] == "."):
                proven.add("dmy")
        self._order = order or (proven.pop() if len(proven) == 1 else None)

    def leading(self, text: str) -> tuple[datetime | None, str]:
        """The date that a text begins with, if any, and the rest of it."""
        if found := _match(text):
            with suppress(ValueError):
                return self._date(found), text[found.end() :]
        return None, text

    def whole(self, text: str) -> datetime | None:
        """A cell that holds a date and no more."""
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # A spreadsheet's count of days.
            return datetime.fromisoformat("1899-12-30") + timedelta(days=float(text.replace(",", ".")))
        if re.fullmatch(r"\d{10}(\d{3})?", text):
            return datetime.fromtimestamp(int(text[:10]), UTC)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        date, rest = self.leading(text)
        return None if rest else date

    def _date(self, found: re.Match[str]) -> datetime:
        parts = found.groupdict()
        day, month = parts.get("day", "1"), parts.get("month", "")
        if "first" in parts:
            day, month = parts["first"], parts["second"]
            if self._order is None and int(day) != int(month):
                raise UnusableFile(f"{self._source}: {found[0]} can be read two ways: add --dates dmy or --dates mdy")
            day, month = (month, day) if self._order == "mdy" else (day, month)
        year, hour = int(parts["year"]), int(parts["hour"] or 0)
        if year < 100:
            year += 2000 if year < 70 else 1900
        if parts["half"]:
            hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
        return datetime(year, number, int(day), hour, int(parts["minute"] or 0))  # noqa: DTZ001 (a diary has no zone)


def date_within(heading: str) -> str:
    """The date in a heading such as `Notes (4 May 2025)`, or nothing."""
    matches = (_match(heading[word.start() : 300]) for word in re.finditer(r"\w+", heading[:200]))
    return next((found[0] for found in matches if found), "")


def _match(text: str) -> re.Match[str] | None:
    return next((found for form in _FORMS if (found := form.match(text))), None)
