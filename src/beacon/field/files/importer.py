"""Bringing a file in, and taking it out again."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from beacon.core.errors import Conflict, StorageError
from beacon.core.text import counted, listed, without_surrogates
from beacon.field.files.contents import FilledForm, ImportOptions, Job, Message
from beacon.field.files.imports import Import, Imports
from beacon.field.files.ledger import Difference, Ledger, NewEntry
from beacon.field.files.turns import Turns, alone
from beacon.field.intake.desk import Desk
from beacon.field.intake.preview import ENGINE
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import LIVE, Record, Status, View
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.reader.result import Reading
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.settings import Settings
from beacon.field.times import Instant
from beacon.field.tools.recorder import Provenance
from beacon.field.tools.toolbox import Toolbox

SOURCE = "import"
MAX_SHOWN = 200

Progress = Callable[[float], None]
"""Takes the share of the work that is done."""


class Imported(View):
    """What one message or amount of a file led to."""

    where: str
    reported_at: Instant
    text: str | None = None
    records: list[Record]
    """Those that it made or changed."""
    unread: bool = False
    """It went, whole or in part, into no record, and waits in the inbox."""


class Retraction(View):
    """What taking an import out did."""

    id: str
    name: str
    records: int
    """How many were retracted."""
    notes: list[str]


class ImportResult(View):
    """What a file added or, in a dry run, would add."""

    id: str | None
    """The import's id; `None` if nothing was new."""
    name: str
    dry_run: bool
    messages: int
    records: int
    pending: int
    """How many of the records await a decision."""
    unread: int
    """How many of the messages went to the inbox."""
    known: int
    """Messages and amounts that were there already, and were passed over."""
    notes: list[str]
    """Whatever was assumed or passed over in reading the file."""
    entries: list[Imported]
    """The first 200, in order of time."""
    replaced: Retraction | None


@dataclass
class _Tally:
    """What the entries of one import have led to so far."""

    batch: str
    shown: list[Imported] = field(default_factory=list)
    statuses: dict[str, Status] = field(default_factory=dict)
    """Of the records that they made."""
    unread: int = 0

    def add(self, result: Imported) -> None:
        if len(self.shown) < MAX_SHOWN:
            self.shown.append(result)
        self.statuses |= {record.event_uuid: record.status for record in result.records if record.batch == self.batch}
        self.unread += result.unread


class Importer:
    """A file is read whole before anything is written, so a bad one adds nothing.

    A long one is written in turns with live reports. If that is cut short, importing the file again finishes it.
    """

    def __init__(
        self,
        log: Log,
        catalogue: Catalogue,
        roster: Roster,
        tools: Toolbox,
        desk: Desk,
        settings: Settings,
        vocabulary: Vocabulary,
    ) -> None:
        self._log = log
        self._catalogue = catalogue
        self._roster = roster
        self._tools = tools
        self._desk = desk
        self._settings = settings
        self._vocabulary = vocabulary
        self.imports = Imports(log)

    def add(
        self,
        data: bytes,
        name: str,
        options: ImportOptions | None = None,
        *,
        replace: str | None = None,
        dry_run: bool = False,
        auto_confirm: bool = False,
        by: str | None = None,
        progress: Progress = lambda share: None,
    ) -> ImportResult:
        """Import a log or a sheet, in place of the import `replace` if one is named. A dry run is rolled back."""
        from beacon.field.files.formats import read_file

        name, units = without_surrogates(name)[-200:], self._roster.current()
        job = Job(name, options or ImportOptions(), self._settings.zone, self._log.clock(), self._vocabulary, units)
        contents = read_file(data, job)
        turns = Turns(self._log, dry_run)
        with alone(self._log):
            old = None if replace is None else self.imports.find(replace)
            with self._log.database.read():
                difference = Ledger(self._catalogue, self.imports.all(), without=old).difference(contents)
                known = self._listing(difference, name, by)
                earlier = sum(1 for _ in self._catalogue.each(batch=known.id)) if difference.resumes else 0
            readings, tally = self._readings(difference.new, progress), _Tally(known.id)
            try:
                with turns.taken() as give_way:
                    replaced = old and self._retract(old, by, give_way, known.id if difference.new else None)
                    for done, new in enumerate(difference.new, 1):
                        give_way()
                        if done == 1:
                            self.imports.put(known, by)
                        tally.add(self._write(new, readings, known.id, by, auto_confirm))
                        progress(0.5 + done / len(difference.new) / 2)
                    if difference.new or difference.resumes:
                        records = earlier + len(tally.statuses)
                        self.imports.put(known.model_copy(update={"records": records, "unfinished": None}), by)
            except StorageError as error:
                if dry_run or not turns.count:
                    raise
                raise StorageError(f"{error}. {name} is imported in part: import it again to finish") from error
        messages = sum(isinstance(new.entry, Message) for new in difference.new)
        if dry_run and turns.count and messages:
            job.note("So long a log is tried in parts, so a correction may not find the message that it corrects")
        return ImportResult(
            id=known.id if difference.new else None,
            name=name,
            dry_run=dry_run,
            messages=messages,
            records=len(tally.statuses),
            pending=sum(status == "pending" for status in tally.statuses.values()),
            unread=tally.unread,
            known=len(contents) - len(difference.new),
            notes=job.notes(),
            entries=tally.shown,
            replaced=replaced,
        )

    def retract(self, wanted: str, by: str | None = None, dry_run: bool = False) -> Retraction:
        """Retract every record that an import added, and take its messages out of the inbox."""
        with alone(self._log), Turns(self._log, dry_run).taken() as give_way:
            return self._retract(self.imports.find(wanted), by, give_way)

    def _retract(
        self, known: Import, by: str | None, give_way: Callable[[], None], replaced_by: str | None = None
    ) -> Retraction:
        """The import is marked last, so that one which is retracted only in part can still be named."""
        reason = f"the import of {known.name} was retracted"
        count, confirmed, changed = 0, [], dict[str, Record]()
        for record in self._catalogue.each(batch=known.id, status=LIVE):
            with suppress(Conflict):  # Someone has rejected it between two turns.
                self._tools.decisions.retract(record.event_uuid, by=by, reason=reason)
                count += 1
                confirmed += [record] if record.status == "confirmed" else []
            give_way()
        for report in self._catalogue.reports_of_batch(known.id) if known.messages else []:
            self._desk.inbox.done(report.report_uuid, reason, by)
            changed |= {record.event_uuid: record for record in self._catalogue.records(report.changed)}
            give_way()
        marks = {
            "retracted_at": known.retracted_at or self._log.clock(),
            "replaced_by": replaced_by or known.replaced_by,
        }
        self.imports.put(known.model_copy(update=marks), by)
        remarks = {
            "had been confirmed": confirmed,
            "from elsewhere keep what its messages changed": [r for r in changed.values() if r.batch != known.id],
        }
        notes = [
            f"{counted(len(found), 'record')} {remark}: {listed([record.short_id for record in found[:20]])}"
            for remark, found in remarks.items()
            if found
        ]
        return Retraction(id=known.id, name=known.name, records=count, notes=notes)

    def _listing(self, difference: Difference, name: str, by: str | None) -> Import:
        """The import as it is listed while it is being written."""
        return difference.resumes or Import(
            id=difference.batch,
            name=name,
            imported_at=self._log.clock(),
            by=by or self._log.name,
            messages=sum(isinstance(new.entry, Message) for new in difference.new),
            records=0,
            unfinished=difference.fingerprint,
            scope=difference.scope,
            undated=difference.undated,
        )

    def _readings(self, entries: list[NewEntry], progress: Progress) -> dict[str, Reading]:
        """By id. Reading is the slow part, so it is done before the write lock is taken."""
        readings = {}
        for done, new in enumerate(entries, 1):
            if isinstance(new.entry, Message):
                readings[new.id] = self._desk.read(new.entry.text)
                progress(done / len(entries) / 2)
        return readings

    def _write(
        self, new: NewEntry, readings: dict[str, Reading], batch: str, by: str | None, auto_confirm: bool
    ) -> Imported:
        entry, at = new.entry, new.moment.at
        if isinstance(entry, FilledForm):
            provenance = Provenance(SOURCE, at, batch=batch, by=by, auto_confirm=auto_confirm)
            record = self._tools.recorder.write(entry.form, provenance, warnings=list(entry.warnings), uuid=new.id)
            return Imported(where=entry.where, reported_at=at, records=[record])
        report = self._desk.receive(
            entry.text, id=new.id, sender=entry.sender, at=at, source=SOURCE, batch=batch, by=by
        )
        if report.state == "stored":  # Else the mesh has brought it since, from a node that imported the same file.
            report = self._desk.file(report, readings.pop(new.id), ENGINE, by, auto_confirm)
        records = self._catalogue.records([*report.created, *report.changed])
        return Imported(
            where=entry.where, reported_at=at, text=entry.text, records=records, unread=report.state == "inbox"
        )
