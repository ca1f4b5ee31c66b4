"""Dealing with the messages that went into no record, or that could mean more than one."""

from beacon.core.errors import Conflict
from beacon.field.intake.changes import apply_change, is_only_a_location
from beacon.field.intake.referents import ANSWER_COMES_WITHIN, Referents
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.payloads import Doubt, Handled
from beacon.field.log.records import Record
from beacon.field.log.reports import Report
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.reader.result import Reading
from beacon.field.tools.editor import Editor

# A longer message has more to say than "the first one", and must be read as any other.
LONGEST_REPLY = 120


class InboxDesk:
    """A message leaves the inbox only when a person, or its own sender, has dealt with it."""

    def __init__(self, log: Log, catalogue: Catalogue, roster: Roster, editor: Editor) -> None:
        self._log = log
        self._catalogue = catalogue
        self._roster = roster
        self._editor = editor

    def done(self, uuid: str, note: str | None = None, by: str | None = None) -> Report:
        """Take a message out of the inbox. It stays in the log."""
        with self._log.write():
            report = self._catalogue.report(uuid)
            if report.state == "inbox":
                self._log.append(report.report_uuid, Handled(note=note), by)
            return self._catalogue.report(report.report_uuid)

    def apply(self, uuid: str, record_uuid: str, by: str | None = None) -> Report:
        """Say which request a correction or cancellation meant."""
        with self._log.write():
            report, record = self._catalogue.report(uuid), self._catalogue.record(record_uuid)
            doubts = [doubt for doubt in report.doubts if record.event_uuid in doubt.candidates]
            if report.state != "inbox" or not doubts or not record.is_open:
                raise Conflict(f"this message holds no change that {record.short_id} could take")
            return self._settle(report, doubts, record, by)

    def settle_by_reply(
        self, reply: Report, reading: Reading, referents: Referents, speaker: str | None, by: str | None
    ) -> list[str]:
        """If a message only answers "which request?", apply the change that waited. Returns the records changed."""
        if len(reply.text) > LONGEST_REPLY or reading.references or not all(map(is_only_a_location, reading.records)):
            return []
        units = self._roster.current()
        for report in self._catalogue.in_doubt(since=reply.reported_at - ANSWER_COMES_WITHIN):
            if units.key(report.speaker or "") != units.key(speaker or ""):
                continue
            offered = self._catalogue.records(report.doubts[0].candidates)
            if (record := referents.named_in_text(offered)) and record.is_open:
                self._settle(report, report.doubts[:1], record, by)
                return [record.event_uuid]
        return []

    def _settle(self, report: Report, doubts: list[Doubt], record: Record, by: str | None) -> Report:
        for doubt in doubts:
            if doubt.act == "cancels":
                self._editor.propose_cancelling(record, report.report_uuid, by)
            else:
                apply_change(self._editor, record, doubt.change, report.report_uuid, by, warnings=[])
        if len(doubts) < len(report.doubts):
            return report  # The rest of the message still waits.
        return self.done(report.report_uuid, f"applied to {record.short_id}", by)
