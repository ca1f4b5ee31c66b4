"""The insights as they stand. They are worked out when asked for, so one that is no longer true is simply not there."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from typing import Literal, get_args
from uuid import UUID, uuid5

from pydantic import BaseModel

from beacon.core.errors import Conflict, NotFound
from beacon.field.analysis.analyst import Analysis
from beacon.field.insights.checks import MOST_CITED, Finding, Severity, Snapshot, Topic, findings
from beacon.field.insights.remarks import Remarks
from beacon.field.insights.watch import Watch
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import View
from beacon.field.log.registers import Registers
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.times import WATCH_ERROR, Instant

# Part of the stored format: every node must derive the same id from the same key.
INSIGHT_NAMESPACE = UUID("b1e6c0a4-7a52-4f0d-8c0b-2f4d9a6e3c71")

Handled = Literal["acknowledged", "dismissed"]
_SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class Insight(View):
    """Something that a staff should notice."""

    insight_uuid: str
    dedupe_key: str
    topic: Topic
    severity: Severity
    text: str
    sources: list[str]
    """The records that it rests on."""
    origin: Literal["check", "model"]
    unit: str | None
    due_at: datetime | None
    """The limit or the run-out that it is about."""
    state: Literal["open", "acknowledged", "dismissed"]
    handled_by: str | None
    handled_at: datetime | None


class Handling(BaseModel):
    """What a person did about an insight, and how it stood then."""

    state: Handled
    by: str
    at: Instant
    severity: Severity
    causes: list[str]

    def covers(self, finding: Finding) -> bool:
        """Whether the person has seen this: it has not grown worse, and has no new cause."""
        worse = _SEVERITIES.index(finding.severity) < _SEVERITIES.index(self.severity)
        return not worse and finding.causes <= set(self.causes)


class Insights:
    """What the checks find and a model has added, with what people did about each."""

    def __init__(self, log: Log, catalogue: Catalogue, roster: Roster, analysis: Analysis, zone: tzinfo) -> None:
        self._log = log
        self._roster = roster
        self._analysis = analysis
        self._zone = zone
        self._remarks = Remarks(log, catalogue)
        self._handlings = Registers(log, "insights", Handling)
        self.watch = Watch(log)

    def current(self, dismissed: bool = False) -> list[Insight]:
        """The open ones first, and among them the most severe and the soonest due."""
        with self._log.database.read():
            insights = [self._insight(finding) for finding in self._findings()]
        return sorted((insight for insight in insights if dismissed or insight.state != "dismissed"), key=_order)

    def acknowledge(self, uuid: str, by: str | None = None) -> Insight:
        """Mark an insight as seen. It stays in the list. A start of its id that no other has will do."""
        return self._handle(uuid, "acknowledged", by)

    def dismiss(self, uuid: str, by: str | None = None) -> Insight:
        """Take an insight off the list, until it grows worse or has a new cause."""
        return self._handle(uuid, "dismissed", by)

    def add(self, text: str, sources: Sequence[str], severity: Severity = "info", by: str | None = None) -> Insight:
        """Add a model's insight. One that cites no standing record, or is about fires, is refused."""
        return self._insight(self._remarks.add(text, sources, severity, by))

    def _findings(self) -> list[Finding]:
        analysis, units, now = self._analysis, self._roster.current(), self._log.clock()
        medevacs = analysis.situation.to_pick_up()
        routes = [(record, form) for record, form in analysis.current_route_requests() if record.stands]
        closures = analysis.planner.closures() if medevacs or routes else []
        snapshot = Snapshot(
            node=self._log.name,
            now=now,
            zone=self._zone,
            thresholds=analysis.thresholds.current(),
            units=units,
            medevacs=medevacs,
            burndowns=analysis.supply.burndowns(),
            requests=analysis.supply.requests(),
            closures=closures,
            cuts=[(record, analysis.planner.cutting(form, closures)) for record, form in routes],
            heard=analysis.situation.last_heard(units),
            latest_clock=analysis.situation.latest_clock(),
            postdated=analysis.situation.reported_after(now + WATCH_ERROR, MOST_CITED),
        )
        return [*findings(snapshot), *self._remarks.findings()]

    def _handle(self, uuid: str, state: Handled, by: str | None) -> Insight:
        prefix = uuid.strip().lower()
        with self._log.database.read():
            meant = [finding for finding in self._findings() if prefix and _uuid(finding).startswith(prefix)]
        if not meant:
            raise NotFound(f"no insight has the id {prefix!r}: it may have cleared")
        if len(meant) > 1:
            raise Conflict(f"the id of more than one insight starts with {prefix!r}: give more of it")
        (finding,) = meant
        handling = Handling(
            state=state,
            by=by or self._log.name,
            at=self._log.clock(),
            severity=finding.severity,
            causes=sorted(finding.causes),
        )
        with self._log.write():
            if self._insight(finding).state != state:
                self._handlings.set(_uuid(finding), handling, by)
            return self._insight(finding)

    def _insight(self, finding: Finding) -> Insight:
        uuid = _uuid(finding)
        earlier = self._handlings.get(uuid)
        handling = earlier if earlier and earlier.covers(finding) else None
        return Insight(
            insight_uuid=uuid,
            dedupe_key=finding.key,
            topic=finding.topic,
            severity=finding.severity,
            text=finding.text,
            sources=finding.sources,
            origin="model" if finding.topic == "model" else "check",
            unit=finding.unit,
            due_at=finding.due_at,
            state=handling.state if handling else "open",
            handled_by=handling.by if handling else None,
            handled_at=handling.at if handling else None,
        )


def _uuid(finding: Finding) -> str:
    return str(uuid5(INSIGHT_NAMESPACE, finding.key))


def _order(insight: Insight) -> tuple[object, ...]:
    due = insight.due_at.timestamp() if insight.due_at else float("inf")
    return insight.state != "open", _SEVERITIES.index(insight.severity), due, insight.dedupe_key
