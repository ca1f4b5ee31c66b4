"""What the next shift has to know, taken from one view of the log."""

from collections.abc import Iterable
from datetime import datetime, timedelta, tzinfo
from itertools import islice
from typing import Literal

from beacon.core.text import counted
from beacon.field.analysis.analyst import Analysis
from beacon.field.analysis.supply.forecast import amount_in_words
from beacon.field.forms import Located
from beacon.field.forms.base import phrase, words
from beacon.field.insights.board import Insights
from beacon.field.log import picture
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import Record, View
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.times import shown

DEFAULT_HOURS = 12.0
MAX_HOURS = 24 * 366
MAX_ROWS = 200
MAX_QUOTE = 200

Tone = Literal["alarm", "caution"] | None
_TONES: dict[str | None, Tone] = {"critical": "alarm", "black": "alarm", "red": "alarm"}
_TONES |= {"warning": "caution", "amber": "caution"}


class Item(View):
    """One row of a part."""

    cells: list[str]
    tone: Tone = None


class Topic(View):
    """One part of the summary."""

    title: str
    columns: list[str]
    items: list[Item]
    cut_short: bool
    """There are more than the 200 that are listed."""

    def is_narrow(self, column: int) -> bool:
        """Whether every cell of a column is short enough to keep on one line."""
        return all(len(item.cells[column]) <= 30 for item in self.items)


class Handover(View):
    """The shift-handover summary, ready to be laid out."""

    node: str
    exercise: bool
    period: str
    headline: str
    topics: list[Topic]


class Handovers:
    """Open matters are listed however old they are; events and closed requests only if they fall in the shift."""

    def __init__(
        self, log: Log, catalogue: Catalogue, roster: Roster, analysis: Analysis, insights: Insights, zone: tzinfo
    ) -> None:
        self._log = log
        self._catalogue = catalogue
        self._roster = roster
        self._analysis = analysis
        self._insights = insights
        self._zone = zone

    def summary(self, hours: float = DEFAULT_HOURS) -> Handover:
        """The summary of a shift that ends now."""
        with self._log.database.read():
            now = self._log.clock()
            since = now - timedelta(hours=hours)
            pending = self._analysis.cautions.added(picture.pending(self._log, MAX_ROWS + 1))
            to_decide, under_way = picture.state(self._log, limit=0).counts.pending, self._catalogue.under_way()
            flying = map(self._catalogue.record, under_way)
            topics = [
                _topic(
                    "Awaiting a decision", "Id|Reported|Unit|Request|Note", (self._waiting(r, now) for r in pending)
                ),
                _topic("MEDEVACs under way", "Id|Stage|Unit|Patients|Due", (self._flying(r, now) for r in flying)),
                _topic("To watch", "Severity|Insight|Seen by", self._watch()),
                _topic("Supply, worst first", "State|Unit|Supply|Outlook", self._supply()),
                _topic("Supply requests not yet filled", "Requested|Unit|Supply|Asked for|Received", self._requests()),
                _topic("Closed roads and hazards", "What|Why", self._closures()),
                _topic("Units", "Unit|Last position|As of|Last heard", self._units()),
                _topic("Messages not fully read", "Id|Reported|From|Text", self._unread()),
                _topic("During the shift, newest first", "Id|Reported|Unit|What|Outcome", self._shift(since)),
            ]
            headline = (
                f"{counted(to_decide, 'request')} to decide, {counted(len(under_way), 'MEDEVAC')} under way, "
                f"{counted(self._catalogue.inbox(limit=0).count, 'message')} in the inbox."
            )
            period = f"{self._time(since)} to {now.astimezone(self._zone):%d %b %Y %H:%M %Z}"
            return Handover(
                node=self._log.name, exercise=self._log.exercise, period=period, headline=headline, topics=topics
            )

    def _waiting(self, record: Record, now: datetime) -> Item:
        values = record.latest
        note = phrase(
            record.proposal and f"{'cancellation' if record.proposal.cancels else 'amendment'} proposed",
            self._due(record, now),
            *values.warnings,
            values.missing and f"missing {', '.join(values.missing)}",
            separator="; ",
        )
        what = f"{record.form().heading}: {values.summary}"
        return _item(*self._opening(record), what, note, tone="alarm" if record.urgency in (0, 1) else None)

    def _flying(self, record: Record, now: datetime) -> Item:
        late = record.due_at is not None and record.due_at < now
        cells = record.short_id, words(record.stage or ""), record.fields.get("unit"), record.summary
        return _item(*cells, self._due(record, now), tone="alarm" if late else None)

    def _watch(self) -> Iterable[Item]:
        for insight in self._insights.current():
            text = phrase(insight.origin == "model" and "From the model:", insight.text)
            yield _item(insight.severity, text, insight.handled_by, tone=_TONES.get(insight.severity))

    def _supply(self) -> Iterable[Item]:
        for one in self._analysis.supply.forecasts():
            yield _item(one.colour, one.unit, one.supply, one.outlook(self._zone), tone=_TONES.get(one.colour))

    def _requests(self) -> Iterable[Item]:
        for one in self._analysis.supply.requests():
            if one.status != "filled":
                amounts = (amount and amount_in_words(amount, one.uom) for amount in (one.quantity, one.received))
                yield _item(self._time(one.requested_at), one.unit, one.item or f"class {one.supply_class}", *amounts)

    def _closures(self) -> Iterable[Item]:
        said = dict.fromkeys((closure.what, closure.why) for closure in self._analysis.planner.closures())
        return (_item(*cells) for cells in said)

    def _units(self) -> Iterable[Item]:
        units, situation = self._roster.current(), self._analysis.situation
        for heard in sorted(situation.last_heard(units), key=lambda heard: heard.unit):
            position = situation.position(heard.unit, units)
            form = position and position.form()
            where = form.where() if isinstance(form, Located) else None
            yield _item(heard.unit, where, position and self._time(position.reported_at), self._time(heard.at))

    def _unread(self) -> Iterable[Item]:
        for report in self._catalogue.inbox(MAX_ROWS + 1).items:
            text = report.text if len(report.text) <= MAX_QUOTE else f"{report.text[:MAX_QUOTE]}..."
            yield _item(report.report_uuid[:8], self._time(report.reported_at), report.speaker, text)

    def _shift(self, since: datetime) -> Iterable[Item]:
        kinds = ("medevac", "fires", "reroute", "event")
        records = (record for kind in kinds for record in self._catalogue.each(kind=kind, since=since))
        for record in sorted(records, key=lambda record: record.reported_at, reverse=True):
            if record.status not in ("pending", "retracted") and record.fields.get("type") != "position":
                decided = (
                    record.decided_by and f"{'auto-' * record.auto_confirmed}{record.status} by {record.decided_by}"
                )
                what = phrase(record.kind != "event" and f"{record.form().heading}:", record.summary)
                yield _item(*self._opening(record), what, phrase(decided, words(record.stage or ""), separator="; "))

    def _opening(self, record: Record) -> tuple[str, str, str | None]:
        return record.short_id, self._time(record.reported_at), record.fields.get("unit")

    def _due(self, record: Record, now: datetime) -> str | None:
        if record.due_at is None:
            return None
        return f"{'OVERDUE since' if record.due_at < now else 'due by'} {self._time(record.due_at)}"

    def _time(self, at: datetime) -> str:
        return shown(at, self._zone)


def _item(*cells: object, tone: Tone = None) -> Item:
    return Item(cells=[" ".join(str(cell or "").split()) for cell in cells], tone=tone)


def _topic(title: str, columns: str, items: Iterable[Item]) -> Topic:
    first = list(islice(items, MAX_ROWS + 1))
    return Topic(title=title, columns=columns.split("|"), items=first[:MAX_ROWS], cut_short=len(first) > MAX_ROWS)
