"""Bringing a file in as one transaction, and taking it out again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from beacon.core.text import counted, listed, without_surrogates
from beacon.field.files.contents import Contents, FilledForm, ImportOptions, Job, Message
from beacon.field.files.imports import Import, Imports
from beacon.field.files.ledger import Ledger, NewEntry
from beacon.field.intake.desk import Desk
from beacon.field.intake.preview import ENGINE
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import LIVE, Record, View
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


class _Undo(Exception):
    """Ends the transaction of a dry run."""


class Importer:
    """A file is read whole before anything is written, so a bad one adds nothing."""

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
        old = None if replace is None else self.imports.find(replace)
        contents = read_file(data, job)
        readings = self._readings(contents, bool(old), progress)
        with self._transaction(dry_run):
            replaced = old and self.retract(old.id, by)
            difference = Ledger(self._catalogue, self.imports.all()).difference(contents)
            batch, results = difference.batch, []
            for new in difference.new:
                results.append(self._write(new, readings, batch, by, auto_confirm))
                progress(0.5 + len(results) / len(difference.new) / 2)
            records = {record.event_uuid: record for result in results for record in result.records}
            made = [record for record in records.values() if record.batch == batch]
            messages = sum(result.text is not None for result in results)
            if results:
                added = Import(
                    id=batch,
                    name=name,
                    imported_at=self._log.clock(),
                    by=by or self._log.name,
                    messages=messages,
                    records=len(made),
                    scope=difference.scope,
                    undated=difference.undated,
                )
                self.imports.put(added, by)
                if old:
                    self.imports.put(self.imports.find(old.id).model_copy(update={"replaced_by": batch}), by)
        return ImportResult(
            id=batch if results else None,
            name=name,
            dry_run=dry_run,
            messages=messages,
            records=len(made),
            pending=sum(record.status == "pending" for record in made),
            unread=sum(result.unread for result in results),
            known=len(contents) - len(results),
            notes=job.notes(),
            entries=results[:MAX_SHOWN],
            replaced=replaced,
        )

    def retract(self, wanted: str, by: str | None = None, dry_run: bool = False) -> Retraction:
        """Retract every record that an import added, and take its messages out of the inbox."""
        with self._transaction(dry_run):
            known = self.imports.find(wanted)
            reason = f"the import of {known.name} was retracted"
            records = list(self._catalogue.each(batch=known.id, status=LIVE))
            for record in records:
                self._tools.decisions.retract(record.event_uuid, by=by, reason=reason)
            reports = self._catalogue.reports_of_batch(known.id) if known.messages else []
            for report in reports:
                self._desk.inbox.done(report.report_uuid, reason, by)
            self.imports.put(known.model_copy(update={"retracted_at": known.retracted_at or self._log.clock()}), by)
            changed = self._catalogue.records(uuid for report in reports for uuid in report.changed)
        remarks = {
            "had been confirmed": [record for record in records if record.status == "confirmed"],
            "from elsewhere keep what its messages changed": [record for record in changed if record.batch != known.id],
        }
        notes = [
            f"{counted(len(found), 'record')} {remark}: {listed([record.short_id for record in found[:20]])}"
            for remark, found in remarks.items()
            if found
        ]
        return Retraction(id=known.id, name=known.name, records=len(records), notes=notes)

    def _readings(self, contents: Contents, all_are_new: bool, progress: Progress) -> dict[Message, Reading]:
        """Reading is the slow part, so it is done before the write lock is taken."""
        entries = [entry for _, entry in contents]
        if not all_are_new and any(isinstance(entry, Message) for entry in entries):
            entries = [new.entry for new in Ledger(self._catalogue, self.imports.all()).difference(contents).new]
        reader, readings = self._desk.reader(), {}
        for entry in entries:
            if isinstance(entry, Message):
                readings[entry] = reader.read(entry.text)
                progress(len(readings) / len(entries) / 2)
        return readings

    def _write(
        self, new: NewEntry, readings: dict[Message, Reading], batch: str, by: str | None, auto_confirm: bool
    ) -> Imported:
        entry, at = new.entry, new.moment.at
        if isinstance(entry, FilledForm):
            provenance = Provenance(SOURCE, at, batch=batch, by=by, auto_confirm=auto_confirm)
            record = self._tools.recorder.write(entry.form, provenance, warnings=list(entry.warnings), uuid=new.id)
            return Imported(where=entry.where, reported_at=at, records=[record])
        report = self._desk.receive(
            entry.text, id=new.id, sender=entry.sender, at=at, source=SOURCE, batch=batch, by=by
        )
        reading = readings.pop(entry, None) or self._desk.read(entry.text)
        report = self._desk.file(report, reading, ENGINE, by, auto_confirm)
        records = self._catalogue.records([*report.created, *report.changed])
        return Imported(
            where=entry.where, reported_at=at, text=entry.text, records=records, unread=report.state == "inbox"
        )

    @contextmanager
    def _transaction(self, dry_run: bool) -> Iterator[None]:
        with suppress(_Undo), self._log.write():
            yield
            if dry_run:
                raise _Undo
