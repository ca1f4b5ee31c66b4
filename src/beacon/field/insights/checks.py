"""The checks. Each is a pure function from a snapshot to what is true of it now; none looks at a call for fire."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from functools import cache
from typing import Literal, cast

from beacon.core.text import counted
from beacon.field.analysis.routes.geojson import Point
from beacon.field.analysis.routes.hazards import Closure
from beacon.field.analysis.situation import Heard
from beacon.field.analysis.supply.burndown import Burndown
from beacon.field.analysis.supply.requests import SupplyRequest
from beacon.field.analysis.thresholds import Thresholds
from beacon.field.forms import Medevac, salvage
from beacon.field.forms.base import phrase, words
from beacon.field.forms.medevac import TIME_LIMITS
from beacon.field.grids import EARTH_RADIUS_M, distance_m
from beacon.field.log.records import Record
from beacon.field.log.roster import Units
from beacon.field.times import WATCH_ERROR, shown

Severity = Literal["critical", "warning", "info"]
Topic = Literal["medevac_due", "supply_low", "route_cut", "pickup_threat", "unit_silent", "clock_wrong", "model"]

FORGOTTEN_AFTER = timedelta(days=7)
"""A name that is not on the roster may have been a passer-by's."""
MOST_CITED = 10


@dataclass(frozen=True)
class Finding:
    """Something that is true now."""

    topic: Topic
    subject: str
    severity: Severity
    text: str
    sources: list[str]
    unit: str | None = None
    due_at: datetime | None = None
    causes: frozenset[str] = frozenset()
    """What sets this occurrence apart from others of the same key. A new cause undoes an acknowledgement."""

    @property
    def key(self) -> str:
        """The same for as long as it is about the same thing, on every node."""
        return f"{self.topic}:{self.subject}"


@dataclass(frozen=True)
class Snapshot:
    """All that the checks look at."""

    node: str
    now: datetime
    zone: tzinfo
    thresholds: Thresholds
    units: Units
    medevacs: Sequence[Record]
    """Those whose patients still wait."""
    burndowns: Sequence[Burndown]
    requests: Sequence[SupplyRequest]
    closures: Sequence[Closure]
    cuts: Sequence[tuple[Record, Sequence[Closure]]]
    """Each confirmed route, with the closures on it that it did not know of."""
    heard: Sequence[Heard]
    latest_clock: datetime | None
    postdated: Sequence[Record]
    """The records that lie further in the future than watches differ, latest first."""


def findings(snapshot: Snapshot) -> list[Finding]:
    """What every check finds."""
    checks = (medevacs_due, supplies_low, routes_cut, pickups_threatened, units_silent, clock_wrong)
    return [finding for check in checks for finding in check(snapshot)]


def medevacs_due(snapshot: Snapshot) -> Iterator[Finding]:
    """A MEDEVAC near or past the limit of its precedence, confirmed or not."""
    limits = {record.event_uuid: limit for record in snapshot.medevacs if (limit := _limit(record))}
    warn_until = snapshot.now + timedelta(minutes=snapshot.thresholds.medevac_warning_minutes)
    for record in snapshot.medevacs:
        limit, original = limits.get(record.event_uuid), limits.get(record.duplicate_of or "")
        if limit is None or limit > warn_until or (original and original <= limit):
            continue
        overdue, unit = limit <= snapshot.now, record.fields.get("unit")
        state = words(record.stage) if record.stage else "not yet confirmed"
        when = f"{'is overdue: its limit was' if overdue else 'is near its limit,'} {shown(limit, snapshot.zone)}"
        text = f"{_medevac(record)} {when}. {record.latest.summary}; {state}."
        severity: Severity = "critical" if overdue else "warning"
        yield Finding("medevac_due", record.event_uuid, severity, text, [record.event_uuid], unit, limit)


def supplies_low(snapshot: Snapshot) -> Iterator[Finding]:
    """A supply that runs out within the horizon, or has run out."""
    horizon = snapshot.thresholds.supply_horizon_hours
    lacking = {request.key: request for request in snapshot.requests if request.status != "filled"}
    for burndown in snapshot.burndowns:
        forecast = burndown.forecast
        hours = 0.0 if forecast.colour == "black" else forecast.hours_from_now
        if hours is None or hours > horizon:
            continue
        state = "is out of" if forecast.colour == "black" else "is running out of" if hours else "is probably out of"
        request = lacking.get(forecast.key)
        asked = (
            f"A request of {shown(request.requested_at, snapshot.zone)} is {words(request.status)}." if request else ""
        )
        resupplied = burndown.last_resupply()
        yield Finding(
            "supply_low",
            forecast.key,
            "critical" if hours <= horizon / 4 else "warning",
            f"{forecast.unit} {state} {forecast.supply}: {forecast.outlook(snapshot.zone)}. "
            + (asked or "No request for it is open."),
            [*forecast.sources, *([request.event_uuid] if request else [])],
            forecast.unit,
            forecast.runs_out_at,
            frozenset([resupplied.isoformat()] if resupplied else []),
        )


def routes_cut(snapshot: Snapshot) -> Iterator[Finding]:
    """A confirmed route with a hazard on it that was not known when it was worked out."""
    for record, cuts in snapshot.cuts:
        if cuts:
            fields, causes = record.fields, _sources(cuts)
            whose = f" for {fields['unit']}" if "unit" in fields else ""
            text = (
                f"The confirmed route{whose} from {fields.get('from')} to {fields.get('to')} is cut: "
                f"{cuts[-1].what}, {cuts[-1].why}{_others(causes)}."
            )
            sources = [record.event_uuid, *causes[-MOST_CITED:]]
            yield Finding(
                "route_cut", record.event_uuid, "critical", text, sources, fields.get("unit"), causes=frozenset(causes)
            )


def pickups_threatened(snapshot: Snapshot) -> Iterator[Finding]:
    """A pickup site near a recent threat."""
    threats = sorted((one.centre, index) for index, one in enumerate(snapshot.closures) if one.centre and one.is_threat)
    threats_near = cache(lambda point: _within(point, snapshot.thresholds.pickup_threat_m, threats))
    sites = {record.event_uuid: record.point for record in snapshot.medevacs}
    for record in snapshot.medevacs:
        if record.point is None or sites.get(record.duplicate_of or "") == record.point:
            continue
        if near := threats_near(record.point):
            metres, nearest = near[0][0], snapshot.closures[near[0][1]]
            causes = _sources([snapshot.closures[index] for _, index in near])
            text = (
                f"The pickup site of {_medevac(record)} is {round(metres, -1):,.0f} m from a threat: "
                f"{nearest.why}{_others(causes)}."
            )
            yield Finding(
                "pickup_threat",
                record.event_uuid,
                "critical" if metres <= nearest.radius_m else "warning",
                text,
                [record.event_uuid, *causes[:MOST_CITED]],
                record.fields.get("unit"),
                causes=frozenset(causes[:MOST_CITED]),
            )


def units_silent(snapshot: Snapshot) -> Iterator[Finding]:
    """A unit of which nothing has been heard for too long."""
    for unit, at, record in snapshot.heard:
        silence = snapshot.now - at
        expected = snapshot.units.find(unit) or silence < FORGOTTEN_AFTER
        if expected and silence > timedelta(hours=snapshot.thresholds.silence_hours):
            text = f"{unit} has gone silent: nothing has been heard from it since {shown(at, snapshot.zone)}."
            causes = frozenset([at.isoformat()])
            yield Finding(
                "unit_silent", snapshot.units.key(unit), "warning", text, [record.event_uuid], unit, None, causes
            )


def clock_wrong(snapshot: Snapshot) -> Iterator[Finding]:
    """This node's clock has gone back, or reports lie in its future. Either way, what is new sorts as old."""
    sources = [record.event_uuid for record in snapshot.postdated]
    now, latest, causes = _dated(snapshot.now, snapshot.zone), snapshot.latest_clock, set(sources)
    if latest and latest - snapshot.now > WATCH_ERROR:
        fault = f"The clock of {snapshot.node} has gone back from {_dated(latest, snapshot.zone)} to {now}."
        causes.add(latest.isoformat())
    elif sources:
        last = _dated(snapshot.postdated[0].reported_at, snapshot.zone)
        fault = f"Reports are dated as late as {last}, but the clock of {snapshot.node} shows {now}."
    else:
        return
    text = (
        f"{fault} New reports count as older than those dated later, so a forecast or a position can be stale. "
        "Set the clock that is wrong, or retract the misdated reports and send them again."
    )
    yield Finding("clock_wrong", snapshot.node, "warning", text, sources, causes=frozenset(causes))


def _dated(instant: datetime, zone: tzinfo) -> str:
    return f"{instant.astimezone(zone):%d %b %Y %H:%M %Z}"


def _limit(record: Record) -> datetime | None:
    """A proposed upgrade counts at once: the patient does not wait for it to be confirmed."""
    if record.proposal is None:
        return record.due_at
    proposed = TIME_LIMITS.get(cast(Medevac, salvage("medevac", record.proposal.fields)[0]).precedence() or "")
    return min(filter(None, (record.due_at, record.reported_at + proposed if proposed else None)), default=None)


def _within(point: Point, metres: float, threats: Sequence[tuple[Point, int]]) -> list[tuple[float, int]]:
    """The distance and index of those near a point, nearest first. `threats` are in order of latitude."""
    reach = math.degrees(metres / EARTH_RADIUS_M)
    south, north = (bisect(threats, point[0] + side, key=lambda threat: threat[0][0]) for side in (-reach, reach))
    distances = ((distance_m(point, centre), index) for centre, index in threats[south:north])
    return sorted(pair for pair in distances if pair[0] <= metres)


def _medevac(record: Record) -> str:
    return phrase("MEDEVAC", record.short_id, "unit" in record.fields and f"for {record.fields['unit']}")


def _sources(closures: Sequence[Closure]) -> list[str]:
    return list(dict.fromkeys(closure.source for closure in closures if closure.source))


def _others(causes: Sequence[str]) -> str:
    return f", and {counted(len(causes) - 1, 'other report')}" if len(causes) > 1 else ""
