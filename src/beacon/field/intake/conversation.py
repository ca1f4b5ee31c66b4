"""Messages that are about earlier ones: later lines, corrections and changes of precedence."""

from dataclasses import replace
from typing import cast

from beacon.field.forms import QUESTIONS, Fields, Kind, Medevac, salvage
from beacon.field.forms.medevac import BREAKDOWNS, PRECEDENCE
from beacon.field.intake.changes import WHERE, WHO_AND_WHEN, apply_change, is_only_a_location
from beacon.field.intake.outcome import Outcome
from beacon.field.intake.preview import checked
from beacon.field.intake.referents import REQUESTS, Referents
from beacon.field.intake.regrading import Regrading
from beacon.field.intake.withdrawals import Withdrawals
from beacon.field.log.payloads import Doubt, Statement
from beacon.field.log.records import Record
from beacon.field.log.reports import Report
from beacon.field.reader.result import Draft, Reading, Reference
from beacon.field.reader.sentences import sentences_around
from beacon.field.tools.editor import Editor

_LOCATED_REQUESTS: tuple[Kind, ...] = ("medevac", "fires")
# A message that gives one of these, and says nothing of an earlier one, can be a new casualty.
_OPENS_A_REQUEST = {*WHERE, "patients", *PRECEDENCE, "injuries"}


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
        Withdrawals(self._editor, self._referents, self._report, self._by, self._outcome).follow(reading)
        corrections = [reference for reference in reading.references if reference.act == "amends"]
        for draft in reading.records:
            if draft.kind in QUESTIONS or not self._continues(draft, corrections):
                self._outcome.drafts.append(draft)
        if reading.fragment and self._continues(_without_guesses(reading.fragment), corrections):
            if not self._outcome.warnings:
                self._outcome.unread.clear()
        elif corrections and not reading.records:
            self._outcome.unread += [sentences_around(self._report.text, [reference.span]) for reference in corrections]
        self._outcome.changed = list(dict.fromkeys(self._outcome.changed))
        return self._outcome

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
        if not candidates:
            if said or fragment:
                draft.warnings.append("this seems to follow an earlier message, but none from this sender is open")
            return False
        record = self._referents.meant(candidates, unit, fields)
        if record and record.event_uuid in self._amended:
            return False  # Of two drafts in one message, the second must not overwrite the first.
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
