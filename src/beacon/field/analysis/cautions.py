"""Warnings on a request that awaits a decision. They rest on other records and the clock, so none is stored."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from functools import cache, lru_cache
from typing import TypeVar

from beacon.core.text import counted
from beacon.field.analysis.routes.geojson import Point
from beacon.field.analysis.routes.hazards import Closure, imprecision_m
from beacon.field.analysis.routes.planner import Planner
from beacon.field.analysis.situation import Box, Situation, happened_at
from beacon.field.analysis.thresholds import SharedThresholds, Thresholds
from beacon.field.forms import Fires, Located, Reroute, salvage
from beacon.field.grids import distance_m
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.fold import undecided_amendments
from beacon.field.log.records import Record
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.times import shown

R = TypeVar("R", bound=Record)

DANGER_M = 600
WIDEST_CELL_M = 710
"""The `imprecision_m` of the coarsest grid."""
MOST_NAMED = 5
CARDS_KEPT = 1024

_DESCRIPTIVE = ("description", "activity", "uniform", "remarks")
_CIVILIANS = (
    r"(?:civ(?:ilian|ie|vie)?s?|civpop|non-?combatants?|child(?:ren)?|kids|women|villagers?|locals|local nationals?"
    r"|residents|refugees?|idps?|evacuees|famil(?:y|ies)|farmers?|herders?|shepherds?|aid workers?)"
)
_DENIED = re.compile(rf"\b(?:no|nil|zero|negative|without|clear of|free of)\s+(?:sign of\s+)?{_CIVILIANS}\b", re.I)
_MENTIONED = re.compile(rf"\b{_CIVILIANS}\b", re.I)


def mentions_civilians(text: str) -> bool:
    """Whether a text speaks of civilians, other than to say that there are none."""
    return bool(_MENTIONED.search(text) and _MENTIONED.search(_DENIED.sub("", text)))


class Cautions:
    """Adds to a card what its decider must know. It only ever gives reasons for care."""

    def __init__(
        self,
        log: Log,
        catalogue: Catalogue,
        roster: Roster,
        situation: Situation,
        planner: Planner,
        thresholds: SharedThresholds,
        zone: tzinfo,
    ) -> None:
        self._log = log
        self._catalogue = catalogue
        self._roster = roster
        self._situation = situation
        self._planner = planner
        self._thresholds = thresholds
        self._zone = zone
        self._endangered = lru_cache(maxsize=CARDS_KEPT)(self._find_endangered)

    def added(self, records: Sequence[R]) -> list[R]:
        """The same records, with more warnings on those that await a decision."""
        if all(record.urgency is None for record in records):
            return list(records)
        with self._log.database.read():
            now, thresholds, closures = self._log.clock(), self._thresholds.current(), cache(self._planner.closures)
            return [_warned(record, list(self._of(record, now, thresholds, closures))) for record in records]

    def on(self, record: R) -> R:
        """As `added`, for one record."""
        return self.added([record])[0]

    def _of(
        self, record: Record, now: datetime, thresholds: Thresholds, closures: Callable[[], list[Closure]]
    ) -> Iterator[str]:
        if record.urgency is None:
            return
        form = None if record.kind == "medevac" else salvage(record.kind, record.latest.fields)[0]
        if isinstance(form, Fires) and (point := form.point()):
            since = min(now, record.reported_at) - timedelta(hours=thresholds.hazard_hours)
            yield from self._endangered(point, DANGER_M + imprecision_m(form), since, self._situation.version())
        elif isinstance(form, Reroute) and form.best():
            for cut in self._planner.cutting(form, closures())[-MOST_NAMED:]:
                yield f"the recommended route is no longer open: {cut.what}, {cut.why}"
        minutes = thresholds.decision_wait_minutes
        if now - self._waiting_since(record) > timedelta(minutes=minutes):
            yield f"this request has waited more than {counted(minutes, 'minute')} for a decision"

    def _waiting_since(self, record: Record) -> datetime:
        amendments = undecided_amendments(self._log.history(record.event_uuid)) if record.proposal else []
        return min((step.content.at for step in amendments), default=record.reported_at)

    def _find_endangered(self, point: Point, reach_m: float, since: datetime, log_version: bytes) -> list[str]:
        """Both grids stand for whole cells, so whoever may be within the distance is named."""
        near = []
        for who, record in self._people(Box.around(point, reach_m + WIDEST_CELL_M), since):
            form, metres = record.form(), distance_m(point, record.point or point)
            if isinstance(form, Located) and metres <= reach_m + imprecision_m(form):
                within = "within" if metres <= DANGER_M else "possibly within"
                when = f"{shown(happened_at(record), self._zone)}, record {record.short_id}"
                near.append((metres, f"DANGER CLOSE: {within} {DANGER_M} m of {who} ({metres:,.0f} m; {when})"))
        named = [text for _, text in sorted(near)[:MOST_NAMED]]
        if len(near) > MOST_NAMED:
            named.append(
                f"DANGER CLOSE: {counted(len(near) - MOST_NAMED, 'more report')} of friends or civilians nearby"
            )
        return named

    def _people(self, box: Box, since: datetime) -> Iterator[tuple[str, Record]]:
        units = self._roster.current()
        for record in self._situation.positions_in(box):
            unit = record.fields["unit"]
            if happened_at(record) >= happened_at(self._situation.position(unit, units) or record):
                yield f"the friendly position of {units.name(unit)}", record
        for record in self._situation.pickups_in(box):
            yield "a MEDEVAC pickup site" + (f" of {unit}" if (unit := record.fields.get("unit")) else ""), record
        for uuid, fields, message in self._situation.events_in(box, since):
            # Who reports a vehicle down, or their own dead, stands there.
            if fields.get("type") in ("equipment", "killed") or (
                fields.get("type") == "position" and "unit" not in fields
            ):
                yield f"a friendly position of {fields.get('unit', 'an unnamed unit')}", self._catalogue.record(uuid)
            if mentions_civilians(" | ".join([message, *(str(fields.get(name, "")) for name in _DESCRIPTIVE)])):
                yield "reported civilians", self._catalogue.record(uuid)


def _warned(record: R, cautions: list[str]) -> R:
    if not cautions:
        return record
    proposal = record.proposal and record.proposal.model_copy(
        update={"warnings": [*record.proposal.warnings, *cautions]}
    )
    return record.model_copy(update={"warnings": [*record.warnings, *cautions], "proposal": proposal})
