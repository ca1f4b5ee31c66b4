"""Messages that are about earlier ones: later lines, corrections, cancellations and "check fire"."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import cast

from beacon.core.text import listed
from beacon.field.forms import QUESTIONS, Fields, Kind, Medevac, Span, salvage
from beacon.field.forms.base import LOCATION, TIME
from beacon.field.forms.medevac import BREAKDOWNS, PATIENT_TYPE, PRECEDENCE
from beacon.field.intake.preview import checked
from beacon.field.intake.referents import REQUESTS, Referents
from beacon.field.log.payloads import Doubt, Statement
from beacon.field.log.records import Record
from beacon.field.log.reports import Report
from beacon.field.reader.result import Draft, Reading, Reference
from beacon.field.reader.sentences import sentences_around
from beacon.field.tools.editor import Editor

ANSWER_COMES_WITHIN = timedelta(minutes=30)

_LOCATED_REQUESTS: tuple[Kind, ...] = ("medevac", "fires")
_WHERE = {*LOCATION, "place"}
_WHO_AND_WHEN = {"unit", *TIME}
# A message that gives one of these, and says nothing of an earlier one, can be a new casualty.
_OPENS_A_REQUEST = {*_WHERE, "patients", *PRECEDENCE, "injuries"}


@dataclass
class Outcome:
    """What became of a reading, apart from its new records."""

    drafts: list[Draft] = field(default_factory=list)
    """Those that are about nothing earlier."""
    changed: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    unread: list[Span] = field(default_factory=list)
    """What the reader could not read, or nothing earlier could take."""
    warnings: list[str] = field(default_factory=list)


class Conversation:
    """Applies one message to its sender's open records. Where it could mean two, nothing changes and it asks."""

    def __init__(self, editor: Editor, referents: Referents, report: Report, by: str | None) -> None:
        self._editor = editor
        self._referents = referents
        self._report = report
        self._by = by
        self._outcome = Outcome()

    def follow(self, reading: Reading) -> Outcome:
        """Act on whatever refers back, and hand on the rest."""
        self._outcome.unread += reading.unread
        self._outcome.warnings += reading.warnings
        for reference in reading.references:
            if reference.act == "check_fire":
                self._check_fire(reference)
            elif reference.act == "cancels":
                self._cancel(reference)
        corrections = [reference for reference in reading.references if reference.act == "amends"]
        for draft in reading.records:
            if draft.kind in QUESTIONS or not self._continues(draft, corrections):
                self._outcome.drafts.append(draft)
        if reading.fragment and self._continues(_without_guesses(reading.fragment), corrections):
            self._outcome.unread.clear()
        elif corrections and not reading.records:
            self._outcome.unread += [self._sentence(reference) for reference in corrections]
        return self._outcome

    def _check_fire(self, reference: Reference) -> None:
        requests = self._referents.requests(["fires"], reference.unit)
        for record in requests:
            self._editor.flag(record, "check_fire", self._report.report_uuid, self._by)
            self._outcome.changed.append(record.event_uuid)
        if not requests:
            self._unplaced(reference, "CHECK FIRE was called, but this sender has no open call for fire")

    def _cancel(self, reference: Reference) -> None:
        kinds = [kind for kind in REQUESTS if reference.kind == kind] or REQUESTS
        requests = self._referents.requests(kinds, reference.unit)
        reported = self._referents.just_reported(reference.unit) if reference.kind not in REQUESTS else []
        if reported or reference.kind == "consumption":
            ids = listed([record.short_id for record in reported]) or "a supply report"
            self._unplaced(reference, f"the sender takes back {ids}, which stands until an operator retracts it")
        elif not requests:
            self._unplaced(reference, "this cancels something, but the sender has no such open request")
        elif record := self._referents.meant(requests, reference.unit, {}):
            self._editor.propose_cancelling(record, self._report.report_uuid, self._by)
            self._outcome.changed.append(record.event_uuid)
        else:
            candidates = [record.event_uuid for record in requests]
            change = Statement(kind=requests[0].kind)
            self._outcome.doubts.append(Doubt(act="cancels", change=change, candidates=candidates))

    def _continues(self, draft: Draft, corrections: list[Reference]) -> bool:
        """Whether the draft belongs to an earlier record; if so, it has been applied or is held in doubt."""
        form, warnings = checked(draft)
        fields, unit, said = form.stated(), form.unit, bool(corrections)
        if self._report.sender and _names_no_unit(draft, corrections):
            unit = None
        only_a_location = is_only_a_location(draft)
        if only_a_location:
            fields = {name: value for name, value in fields.items() if name in _WHERE}
        fragment = draft.kind == "medevac" and not fields.keys() & _OPENS_A_REQUEST and _says_something(draft)
        if only_a_location and said:
            candidates = self._relocatable(unit, {correction.kind for correction in corrections})
        elif said or fragment:
            candidates = self._correctable(cast(Kind, draft.kind), fields, unit)
        elif draft.kind == "medevac" or only_a_location:
            candidates = [r for r in self._referents.requests(["medevac"], unit) if self._answers(r, fields, unit)]
        else:
            return False
        if not candidates:
            if said or fragment:
                draft.warnings.append("this seems to follow an earlier message, but none from this sender is open")
            return False
        change = Statement(kind=draft.kind, fields=fields, evidence=draft.evidence, uncounted=draft.uncounted)
        if record := self._referents.meant(candidates, unit, fields):
            apply_change(self._editor, record, change, self._report.report_uuid, self._by, warnings)
            self._outcome.changed.append(record.event_uuid)
        elif said or fragment:
            ids = [record.event_uuid for record in candidates]
            self._outcome.doubts.append(Doubt(act="amends", change=change, candidates=ids))
        else:
            return False
        return True

    def _relocatable(self, unit: str | None, named: set[str | None]) -> list[Record]:
        """A corrected grid is that of the kind of request that is named, else of the last message that had one."""
        if kinds := [kind for kind in _LOCATED_REQUESTS if kind in named]:
            return self._referents.requests(kinds, unit)
        requests = self._referents.requests(_LOCATED_REQUESTS, unit)
        events = self._referents.last_reported("event", {"unit": unit})
        if not (requests and events):
            return requests or events
        if events[-1].report_uuid == requests[-1].report_uuid:
            return requests + events
        return max(requests, events, key=lambda records: (records[-1].reported_at, records[-1].created_at))

    def _correctable(self, kind: Kind, fields: Fields, unit: str | None) -> list[Record]:
        if kind in REQUESTS:
            return self._referents.requests([kind], unit)
        return self._referents.last_reported(kind, fields)

    def _answers(self, record: Record, fields: Fields, unit: str | None) -> bool:
        """Whether the fields are what the read-back asked for: lines that it lacked, and nothing that differs."""
        if (
            not (self._report.sender or unit)
            or abs(self._report.reported_at - record.reported_at) > ANSWER_COMES_WITHIN
        ):
            return False
        held = record.latest.fields
        new = {name: value for name, value in fields.items() if name not in _WHO_AND_WHEN}
        if any(held.get(name, value) != value for name, value in new.items()):
            return False
        if new.keys() & (_WHERE - {"place"}) and "grid" not in record.latest.missing:
            return False
        if any(new.keys() & set(names) and held.keys() & set(names) - new.keys() for names in BREAKDOWNS.values()):
            return False
        return len(salvage("medevac", held | new)[0].missing()) < len(record.latest.missing)

    def _unplaced(self, reference: Reference, warning: str) -> None:
        self._outcome.unread.append(self._sentence(reference))
        self._outcome.warnings.append(warning)

    def _sentence(self, reference: Reference) -> Span:
        return sentences_around(self._report.text, [reference.span])


def is_only_a_location(draft: Draft) -> bool:
    """Whether a draft says no more than where, which a sender does to correct a grid or to answer for line 1."""
    rest = {name: value for name, value in draft.fields.items() if name not in {*_WHERE, *_WHO_AND_WHEN, "description"}}
    return bool(draft.fields.keys() & _WHERE) and rest in ({}, {"type": "position"})


def apply_change(
    editor: Editor, record: Record, change: Statement, report_uuid: str, by: str | None, warnings: list[str]
) -> None:
    """Amend a record with what a later message said."""
    fields, evidence = dict(change.fields), dict(change.evidence)
    if "unit" in record.evidence or "unit" in record.fields:
        fields.pop("unit", None)
    form, _ = salvage(record.kind, record.latest.fields)
    if isinstance(form, Medevac):
        # A total summed from line 5 alone does not overrule the one that line 3 gave.
        if form.precedence() and fields.keys() & set(PATIENT_TYPE) and not fields.keys() & set(PRECEDENCE):
            fields.pop("patients", None)
        if total := fields.get("patients") or form.total():
            fields |= dict.fromkeys(change.uncounted, total)
            evidence |= change.uncounted
        for names in BREAKDOWNS.values():
            if fields.keys() & set(names):
                fields = dict.fromkeys(names) | fields  # A line that is sent again replaces the old one whole.
    editor.amend(record.event_uuid, fields, by=by, report_uuid=report_uuid, evidence=evidence, warnings=warnings)


def _names_no_unit(draft: Draft, corrections: list[Reference]) -> bool:
    """Whether what was read as its unit is only the call sign of line 2, or part of "pickup site moved"."""
    spans = draft.evidence.get("unit", [])
    in_correction = any(start <= span[0] < end for span in spans for start, end in (c.span for c in corrections))
    return in_correction or spans == draft.evidence.get("callsign")


def _without_guesses(fragment: Draft) -> Draft:
    """A bare amount keeps the measure of the report that it corrects, and its unit unless it gives one."""
    guessed = {"measure", *(["uom"] if fragment.evidence.get("uom") == fragment.evidence.get("quantity") else [])}
    return replace(fragment, fields={name: value for name, value in fragment.fields.items() if name not in guessed})


def _says_something(draft: Draft) -> bool:
    return bool(draft.fields.keys() - _WHO_AND_WHEN or draft.uncounted)
