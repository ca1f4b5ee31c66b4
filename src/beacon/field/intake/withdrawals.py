"""Messages that call a request off, or on again: "cancel", "check fire", "disregard my cancel"."""

from beacon.core.text import listed
from beacon.field.intake.outcome import Outcome
from beacon.field.intake.referents import REQUESTS, Referents
from beacon.field.log.payloads import Doubt, Statement
from beacon.field.log.reports import Report
from beacon.field.reader.result import Reading, Reference
from beacon.field.reader.sentences import sentences_around
from beacon.field.tools.editor import Editor


class Withdrawals:
    """No message closes a request: it marks one for a person, or takes its own mark away."""

    def __init__(self, editor: Editor, referents: Referents, report: Report, by: str | None, outcome: Outcome) -> None:
        self._editor = editor
        self._referents = referents
        self._report = report
        self._by = by
        self._outcome = outcome

    def follow(self, reading: Reading) -> None:
        """Act on each such reference, and note in the outcome what came of it."""
        pleas = [reference for reference in reading.references if reference.act == "reinstates"]
        cancellations = [reference for reference in reading.references if reference.act == "cancels"]
        if pleas and any(reference.kind == "medevac" for reference in cancellations):
            self._unplaced(pleas[0], "this both cancels a MEDEVAC and asks to keep one, so neither was done")
        elif pleas:
            self._reinstate(pleas[0], brings_a_request=any(draft.kind == "medevac" for draft in reading.records))
        for reference in reading.references:
            if reference.act == "check_fire":
                self._check_fire(reference)
            elif reference.act == "cancels" and not (pleas and reference.kind in (None, "medevac")):
                self._cancel(reference)

    def _reinstate(self, plea: Reference, brings_a_request: bool) -> None:
        """Only a MEDEVAC comes back at a word: in doubt a casualty is fetched, and nothing is fired."""
        requests = self._referents.requests(["medevac"], plea.unit) if plea.kind in (None, "medevac") else []
        withdrawn = [record for record in requests if record.is_withdrawn]
        if record := self._referents.meant(withdrawn, plea.unit, {}):
            self._editor.reinstate(record, self._report.report_uuid, self._by)
            self._outcome.changed.append(record.event_uuid)
        elif withdrawn:
            ids = listed([record.short_id for record in withdrawn])
            self._unplaced(plea, f"the cancellation of {ids} stands: say again which MEDEVAC is still needed")
        elif requests and not brings_a_request:
            self._unplaced(plea, f"MEDEVAC {listed([record.short_id for record in requests])} is not cancelled")
        elif not brings_a_request:
            self._unplaced(plea, "no open MEDEVAC of this sender can be kept: send the request again")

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

    def _unplaced(self, reference: Reference, warning: str) -> None:
        self._outcome.unread.append(sentences_around(self._report.text, [reference.span]))
        self._outcome.warnings.append(warning)
