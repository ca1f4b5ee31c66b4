"""Reading Cursor-on-Target: from a stream of bytes that nobody vouches for, to events."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from xml.etree.ElementTree import Element

from beacon.core.errors import InvalidInput
from beacon.field.links.tak.markup import parse_xml
from beacon.field.times import to_instant

MAX_EVENT_BYTES = 512 << 10
MAX_UID = 1000
WRONG_CLOCK = timedelta(days=30)
"""Servers replay old events, but times that lie further apart than this mean that a clock is wrong."""

CASEVAC = "b-r-f-h-c"
CHAT = "b-t-f"
DELETE = "t-x-d-d"
MARK = "__beacon"
"""The element that holds Beacon's own data. Servers that store `_medevac_` fail on an attribute they do not know."""

_START = re.compile(rb"<event\s")
_END = re.compile(rb"</event\s{0,16}>")
_LONGEST_END = len(b"</event>") + 16


@dataclass(frozen=True)
class Cot:
    """One event. Whatever it leaves out or garbles is empty or `None`."""

    uid: str
    type: str
    element: Element

    def find(self, path: str) -> Element | None:
        """An element under `detail`."""
        return self.element.find(f"detail/{path}")

    def get(self, path: str, name: str) -> str:
        """An attribute of an element under `detail`."""
        found = self.find(path)
        return "" if found is None else found.get(name, "").strip()

    def time(self, name: str) -> datetime | None:
        """Its `time`, `start` or `stale`."""
        try:
            return to_instant(self.element.get(name, ""), UTC)
        except InvalidInput:
            return None

    def wrong_clock(self, now: datetime) -> bool:
        """Whether its times cannot be set against this machine's."""
        return abs(now - (self.time("time") or now)) > WRONG_CLOCK

    def age(self, now: datetime) -> timedelta:
        """Never negative: a device whose clock is ahead must not push a deadline back."""
        return timedelta() if self.wrong_clock(now) else max(now - (self.time("time") or now), timedelta())

    def stale_at(self, now: datetime) -> datetime:
        """When it stops being current, by this machine's clock."""
        sent, stale = self.time("time"), self.time("stale")
        if sent and stale and self.wrong_clock(now):
            return now + min(max(stale - sent, timedelta()), WRONG_CLOCK)
        return stale or now

    def point(self) -> tuple[float, float] | None:
        """Latitude and longitude. TAK writes 0,0 for an event that has no place."""
        point = self.element.find("point")
        lat, lon = (None, None) if point is None else (number(point.get("lat")), number(point.get("lon")))
        if lat is None or lon is None or abs(lat) > 90 or abs(lon) > 180 or lat == lon == 0:
            return None
        return lat, lon


def number(text: str | None) -> float | None:
    """A finite number, if the text is one."""
    with suppress(ValueError):
        if math.isfinite(value := float(text or "")):
            return value
    return None


def parse(data: bytes) -> Cot | None:
    """The event that `data` ends in. All before it is passed over."""
    starts = [match.start() for match in _START.finditer(data)] if len(data) <= MAX_EVENT_BYTES else []
    # The last start is for an event that follows one that was cut short.
    for start in dict.fromkeys(starts[:1] + starts[-1:]):
        if (element := parse_xml(data[start:].decode(errors="replace"))) is not None:
            uid, kind = element.get("uid", "").strip(), element.get("type", "").strip()
            return Cot(uid, kind, element) if 0 < len(uid) <= MAX_UID and kind else None
    return None


class Splitter:
    """Cuts a stream after each `</event>`, wherever its packets end."""

    def __init__(self) -> None:
        self._held = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        """The pieces that `data` completes. One that grows past the cap loses its start, and so does not parse."""
        searched = max(0, len(self._held) - _LONGEST_END)
        self._held += data
        ends = [match.end() for match in _END.finditer(self._held, searched)]
        pieces = [bytes(self._held[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
        del self._held[: ends[-1] if ends else 0]
        if len(self._held) > MAX_EVENT_BYTES:
            del self._held[:-_LONGEST_END]
        return pieces
