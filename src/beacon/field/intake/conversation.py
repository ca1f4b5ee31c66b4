"""Messages that are about earlier ones: later lines, corrections, cancellations, their undoing, and "check fire"."""

from dataclasses import dataclass, field, replace
from typing import cast

from beacon.core.text import listed
from beacon.field.forms import QUESTIONS, Fields, Kind, Medevac, Span, salvage
from beacon.field.forms.medevac import BREAKDOWNS, PRECEDENCE
from beacon.field.intake.changes import WHERE, WHO_AND_WHEN, apply_change, is_only_a_location
from beacon.field.intake.preview import checked
from beacon.field.intake.referents import REQUESTS, Referents
from beacon.field.intake.regrading import Regrading
from beacon.field.log.payloads import Doubt, Statement
from beacon.field.log.records import Record
from beacon.field.log.reports import Report
from beacon.field.reader.result import Draft, Reading, Reference
from beacon.field.reader.sentences import sentences_around
from beacon.field.tools.editor import Editor

_LOCATED_REQUESTS: tuple[Kind, ...] = ("medevac", "fires")
# A message that gives one of these, and says nothing of an earlier one, can be a new casualty.
_OPENS_A_REQUEST = {*WHERE, "patients", *PRECEDENCE, "injuries"}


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
        self._amended: set[str] = set()

    def follow(self, reading: Reading) -> Outcome:
        """Act on whatever refers back, and hand on the rest."""
        self._outcome.unread += reading.unread
        self._outcome.warnings += reading.warnings
        pleas = [reference for reference in reading.references if reference.act == "reinstates"]
        cancellations = [reference for reference in reading.references if reference.act == "cancels"]
        if pleas and any(reference.kind == "medevac" for reference in cancellations):
            self._unplaced(pleas[0].span, "this both cancels a MEDEVAC and asks to keep one, so neither was done")
        elif pleas:
            self._reinstate(pleas[0], brings_a_request=any(draft.kind == "medevac" for draft in reading.records))
        for reference in reading.references:
            if reference.act == "check_fire":
                self._check_fire(reference)
            elif reference.act == "cancels" and not (pleas and reference.kind in (None, "medevac")):
                self._cancel(reference)
        corrections = [reference for reference in reading.references if reference.act == "amends"]
        for draft in reading.records:
            if draft.kind in QUESTIONS or not self._continues(draft, corrections):
                self._outcome.drafts.append(draft)
        if reading.fragment and self._continues(_without_guesses(reading.fragment), corrections):
            if not self._outcome.warnings:
                self._outcome.unread.clear()
        elif corrections and not reading.records:
            self._outcome.unread += [self._sentence(reference.span) for reference in corrections]
        self._outcome.changed = list(dict.fromkeys(self._outcome.changed))
        return self._outcome

    def _reinstate(self, plea: Reference, brings_a_request: bool) -> None:
        """Only a MEDEVAC comes back at a word: in doubt a casualty is fetched, and nothing is fired."""
        requests = self._referents.requests(["medevac"], plea.unit) if plea.kind in (None, "medevac") else []
        withdrawn = [record for record in requests if record.is_withdrawn]
        if record := self._referents.meant(withdrawn, plea.unit, {}):
            self._editor.reinstate(record, self._report.report_uuid, self._by)
            self._outcome.changed.append(record.event_uuid)
        elif withdrawn:
            ids = listed([record.short_id for record in withdrawn])
            self._unplaced(plea.span, f"the cancellation of {ids} stands: say again which MEDEVAC is still needed")
        elif requests and not brings_a_request:
            self._unplaced(plea.span, f"MEDEVAC {listed([record.short_id for record in requests])} is not cancelled")
        elif not brings_a_request:
            self._unplaced(plea.span, "no open MEDEVAC of this sender can be kept: send the request again")

    def _check_fire(self, reference: Reference) -> None:
        requests = self._referents.requests(["fires"], reference.unit)
        for record in requests:
            self._editor.flag(record, "check_fire", self._report.report_uuid, self._by)
            self._outcome.changed.append(record.event_uuid)
        if not requests:
            self._unplaced(reference.span, "CHECK FIRE was called, but this sender has no open call for fire")

    def _cancel(self, reference: Reference) -> None:
        kinds = [kind for kind in REQUESTS if reference.kind == kind] or REQUESTS
        requests = self._referents.requests(kinds, reference.unit)
        reported = self._referents.just_reported(reference.unit) if reference.kind not in REQUESTS else []
        if reported or reference.kind == "consumption":
            ids = listed([record.short_id for record in reported]) or "a supply report"
            self._unplaced(reference.span, f"the sender takes back {ids}, which stands until an operator retracts it")
        elif not requests:
            self._unplaced(reference.span, "this cancels something, but the sender has no such open request")
        elif record := self._referents.meant(requests, reference.unit, {}):
            self._editor.propose_cancelling(record, self._report.report_uuid, self._by)
            self._outcome.changed.append(record.event_uuid)
        else:
            candidates = [record.event_uuid for record in requests]
            change = Statement(kind=requests[0].kind)
            self._outcome.doubts.append(Doubt(act="cancels", change=change, candidates=candidates))

    def _continues(self, draft: Draft, corrections: list[Reference]) -> bool:
        """Whether the draft belongs to an earlier record; if so, it has been applied or is held for a person."""
        form, warnings = checked(draft)
        fields, unit, said = form.stated(), form.unit, bool(corrections)
        if self._report.sender and _names_no_unit(draft, corrections):
            unit = None
        only_a_location = is_only_a_location(draft)
        if only_a_location:
            fields = {name: value for name, value in fields.items() if name in WHERE}
        change = Statement(kind=draft.kind, fields=fields, evidence=draft.evidence, uncounted=draft.uncounted)
        regrading = Regrading.within(self._report.text, draft, corrects=said)
        fragment = draft.kind == "medevac" and not fields.keys() & _OPENS_A_REQUEST and _says_something(draft)
        if only_a_location and said:
            candidates = self._relocatable(unit, {correction.kind for correction in corrections})
        elif said or fragment:
            candidates = self._correctable(cast(Kind, draft.kind), fields, unit)
        elif regrading and not regrading.tells_of_another:
            candidates = self._referents.awaiting_pickup(unit, fields)
        elif draft.kind == "medevac" or only_a_location:
            asked = self._referents.just_requested(unit)
            candidates = [record for record in asked if _answers(record, fields)]
        else:
            return False
        # Of two drafts in one message, the second must not overwrite the first.
        candidates = [record for record in candidates if record.event_uuid not in self._amended]
        if not candidates:
            if said or fragment:
                draft.warnings.append("this seems to follow an earlier message, but none from this sender is open")
            return False
        record = self._referents.meant(candidates, unit, fields)
        if regrading and (said or fragment or not regrading.tells_of_another):
            return self._regrade(regrading, change, record, candidates, warnings, said)
        if not (record or said or fragment):
            return False
        self._amend(change, record, candidates, warnings)
        return True

    def _regrade(
        self,
        regrading: Regrading,
        change: Statement,
        record: Record | None,
        candidates: list[Record],
        warnings: list[str],
        said: bool,
    ) -> bool:
        """Whether that was all. A new casualty beside the change gets a request, and a person sees to the change."""
        requests = [cast(Medevac, salvage("medevac", r.latest.fields)[0]) for r in ([record] if record else candidates)]
        first, *others = (regrading.applied(change, request, may_grow=said) for request in requests)
        grows = all(change.fields.get("patients", 0) > (request.total() or 0) for request in requests)
        if first and all(other == first for other in others) and (grows or not regrading.tells_of_another):
            self._amend(first, record, candidates, warnings)
            return True
        spans = [span for spans in (change.evidence | change.uncounted).values() for span in spans]
        self._outcome.unread.append(sentences_around(self._report.text, spans or [(0, len(self._report.text))]))
        self._outcome.warnings.append(
            'it is not clear which patients change precedence: send "correction" with the grid and the whole of line 3'
        )
        return not (regrading.tells_of_another and "patients" in change.fields)

    def _amend(self, change: Statement, record: Record | None, candidates: list[Record], warnings: list[str]) -> None:
        if record:
            apply_change(self._editor, record, change, self._report.report_uuid, self._by, warnings)
            self._amended.add(record.event_uuid)
            self._outcome.changed.append(record.event_uuid)
        else:
            ids = [candidate.event_uuid for candidate in candidates]
            self._outcome.doubts.append(Doubt(act="amends", change=change, candidates=ids))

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

    def _unplaced(self, span: Span, warning: str) -> None:
        self._outcome.unread.append(self._sentence(span))
        self._outcome.warnings.append(warning)

    def _sentence(self, span: Span) -> Span:
        return sentences_around(self._report.text, [span])


def _answers(record: Record, fields: Fields) -> bool:
    """Whether the fields are what the read-back asked for: lines that it lacked, and nothing that differs."""
    held = record.latest.fields
    new = {name: value for name, value in fields.items() if name not in WHO_AND_WHEN}
    if any(held.get(name, value) != value for name, value in new.items()):
        return False
    if new.keys() & (WHERE - {"place"}) and "grid" not in record.latest.missing:
        return False
    if any(new.keys() & set(names) and held.keys() & set(names) - new.keys() for names in BREAKDOWNS.values()):
        return False
    return len(salvage("medevac", held | new)[0].missing()) < len(record.latest.missing)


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
    return bool(draft.fields.keys() - WHO_AND_WHEN or draft.uncounted)
