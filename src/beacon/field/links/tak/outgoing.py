"""Writing Cursor-on-Target. Every event bears the pool's mark."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from importlib.metadata import version
from xml.etree.ElementTree import Element, SubElement

import pytak
import shapely

from beacon.core.text import printable
from beacon.field.forms import Event, Located, Medevac, Reroute
from beacon.field.forms.base import phrase, words
from beacon.field.grids import spaced
from beacon.field.links.tak import casevac, cot
from beacon.field.links.tak.identity import Identity, uid_of
from beacon.field.log.records import Record
from beacon.field.times import Clock, utc_now

DAY = timedelta(days=1)
POSITION_LASTS = timedelta(hours=1)
PRESENCE_LASTS = timedelta(minutes=2)
MOST_ROUTE_POINTS = 300
EVERYONE = "All Chat Rooms"

GATEWAY = "a-f-G-U-C"
ROUTE = "b-m-r"
MARKER = "b-m-p-s-m"
BY_HAND = "h-g-i-g-o"
# What a report saw is of unknown affiliation: Beacon marks nothing as hostile.
_TYPES = {"position": "a-f-G-U", "equipment": "a-f-G-E", "contact": "a-u-G", "sighting": "a-u-G", "drone": "a-u-A"}
_TYPE_OF_KIND = {"medevac": cot.CASEVAC, "reroute": ROUTE, "event": MARKER}
_NOT_XML = re.compile("[\ufffe\uffff]")


class Composer:
    """Each method gives one event as it goes on the wire."""

    def __init__(self, identity: Identity, clock: Clock) -> None:
        """`clock` is the log's, which in an exercise is not the one that TAK goes by."""
        self._identity = identity
        self._clock = clock
        self._exercise = "EXERCISE" if identity.exercise else None

    def presence(self) -> bytes:
        """The gateway as a contact. A server routes chat only to those who have said who they are."""
        me = self._identity
        details = (
            Element("takv", platform="Beacon", version=version("beacon-fieldkit"), device="gateway", os="any"),
            Element("contact", callsign=me.callsign, endpoint="*:-1:stcp"),
            Element("__group", name="Cyan", role="HQ"),
            Element("uid", Droid=me.callsign),
        )
        return self._event(me.uid, GATEWAY, details, PRESENCE_LASTS, me.point, how="h-e")

    def casevac(self, record: Record, form: Medevac, answers: str | None) -> bytes:
        """A MEDEVAC. `answers` is the uid of the CASEVAC that it was made from, if it came from TAK."""
        stage = words(record.stage or "requested")
        title = phrase(self._exercise, f"MED.{record.short_id}", form.unit)
        remarks = phrase(
            self._exercise,
            f"confirmed, {stage}",
            answers and "this is the request that was sent from TAK, not a second one",
            *casevac.unshown(form),
            separator="; ",
        )
        details = [
            casevac.as_element(form, title, remarks),
            Element("contact", callsign=title),
            _remarks(remarks),
            Element("archive"),
        ]
        mark = {"stage": record.stage or ""} | ({"answers": answers} if answers else {})
        return self._event(
            uid_of(record.event_uuid), cot.CASEVAC, details, DAY, record.point, _error_m(form), mark=mark
        )

    def marker(self, record: Record, form: Event) -> bytes:
        """A position or a spot report. It goes stale by its own age, however late it is sent."""
        is_position = form.type == "position"
        label = form.unit if is_position and form.unit else phrase(words(form.type or "event"), record.short_id)
        details = (
            Element("contact", callsign=phrase(self._exercise, label)),
            _remarks(phrase(self._exercise, form.printed(), separator="\n")),
        )
        age = max(self._clock() - (form.occurred_at or record.reported_at), timedelta())
        kind, lasts = _TYPES.get(form.type or "", MARKER), POSITION_LASTS if is_position else DAY
        return self._event(uid_of(record.event_uuid), kind, details, lasts, record.point, _error_m(form), "h-e", age)

    def route(self, record: Record, form: Reroute, line: list[tuple[float, float]]) -> bytes:
        """A confirmed route, given as longitudes and latitudes."""
        uid, points = uid_of(record.event_uuid), _thinned(line)
        ends = {0: form.from_ or "SP", len(points) - 1: form.to or "RP"}
        links = [
            Element(
                "link",
                uid=f"{uid}-{n}",
                callsign=ends.get(n, ""),
                type="b-m-p-w" if n in ends else "b-m-p-c",
                point=f"{lat:.6f},{lon:.6f}",
                relation="c",
            )
            for n, (lon, lat) in enumerate(points)
        ]
        details = (
            *links,
            Element("link_attr", method="Driving", direction="Infil", routetype="Primary", color="-16776961"),
            Element("contact", callsign=phrase(self._exercise, form.unit, f"route to {form.to}")),
            _remarks(form.printed()),
        )
        return self._event(uid, ROUTE, details, DAY, (points[0][1], points[0][0]))

    def deletion(self, record_uuid: str, kind: str) -> bytes:
        """Take a record off the map. Without `__forcedelete`, ATAK would only grey it."""
        uid = uid_of(record_uuid)
        details = (Element("link", uid=uid, relation="none", type=_TYPE_OF_KIND[kind]), Element("__forcedelete"))
        return self._event(f"{uid}-delete", cot.DELETE, details, DAY)

    def chat(self, text: str, id: str, to_uid: str = EVERYONE, to_name: str = EVERYONE) -> bytes:
        """A GeoChat message, to one user or to all. The same `id` again replaces it."""
        me, now = self._identity, pytak.cot_time()
        chat = Element(
            "__chat",
            parent="RootContactGroup",
            groupOwner="false",
            messageId=id,
            chatroom=to_name,
            id=to_uid,
            senderCallsign=me.callsign,
        )
        SubElement(chat, "chatgrp", uid0=me.uid, uid1=to_uid, id=to_uid)
        details = [
            chat,
            Element("link", uid=me.uid, type=GATEWAY, relation="p-p"),
            _remarks(phrase(self._exercise, text, separator=": "), source=f"BAO.F.ATAK.{me.uid}", to=to_uid, time=now),
        ]
        if to_uid != EVERYONE:
            details.append(Element("marti"))
            SubElement(details[-1], "dest", callsign=to_name)
        return self._event(f"GeoChat.{me.uid}.{to_uid}.{id}", cot.CHAT, details, DAY, me.point)

    def _event(
        self,
        uid: str,
        kind: str,
        details: Sequence[Element],
        lasts: timedelta,
        point: tuple[float, float] | None = None,
        error_m: float | None = None,
        how: str = BY_HAND,
        age: timedelta = timedelta(),
        mark: dict[str, str] | None = None,
    ) -> bytes:
        start = utc_now() - age
        event = pytak.cot_event(
            uid=uid,
            cot_type=kind,
            how=how,
            point=pytak.cot_point(*(point or (0.0, 0.0)), ce=error_m, precision=7),
            detail=pytak.cot_detail(*details, Element(cot.MARK, mark or {}, pool=self._identity.pool), flow_tag=False),
            opex=self._exercise and "e-beacon",
            extra_attrs={"start": _stamp(start), "stale": _stamp(start + lasts)},
        )
        # One character that XML forbids would make a server hang up, and again after each reconnection.
        for element in event.iter():
            element.text = element.text and _as_xml(element.text)
            element.attrib = {name: _as_xml(value) for name, value in element.items()}
        return bytes(pytak.serialize_cot(event))


def _remarks(text: str, **attributes: str) -> Element:
    element = Element("remarks", attributes)
    element.text = text
    return element


def _stamp(instant: datetime) -> str:
    return instant.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _as_xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text))


def _error_m(form: Located) -> float | None:
    """Half the side of the grid's cell."""
    if form.lat is not None or not form.grid:
        return None
    return float(10 ** (5 - len(spaced(form.grid).split()[-1])) / 2)


def _thinned(line: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Few enough points for one datagram."""
    thinned, tolerance_degrees = line, 1e-5
    while len(thinned) > MOST_ROUTE_POINTS:
        thinned = list(shapely.LineString(line).simplify(tolerance_degrees, preserve_topology=False).coords)
        tolerance_degrees *= 2
    return thinned
