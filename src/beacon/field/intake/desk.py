"""Taking in a message: it is stored before it is read, so that no fault in reading loses it."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from uuid import UUID, uuid4, uuid5

from beacon.core.errors import Conflict, InvalidInput
from beacon.core.text import without_surrogates
from beacon.field.forms import QUESTIONS, Span, salvage
from beacon.field.intake.conversation import Conversation
from beacon.field.intake.inbox import InboxDesk
from beacon.field.intake.messages import as_message
from beacon.field.intake.outcome import Outcome
from beacon.field.intake.preview import ENGINE, checked
from beacon.field.intake.readback import read_back
from beacon.field.intake.referents import Referents
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.payloads import Read, Received, Statement
from beacon.field.log.records import Record, View
from beacon.field.log.reports import Report
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.reader.reader import Reader
from beacon.field.reader.result import Draft, Reading
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.settings import Settings
from beacon.field.times import to_instant
from beacon.field.tools.questions import Answer
from beacon.field.tools.recorder import Provenance
from beacon.field.tools.toolbox import Toolbox

# Part of the stored format: every node must derive the same ids from the same message.
REPORT_NAMESPACE = UUID("6f0c1f0e-5b7d-4c55-9a53-0b7f6d1e8a42")
MAX_NAME = 200
CLOCKS_DIFFER = timedelta(hours=2)

logger = logging.getLogger(__name__)


class Reply(View):
    """What a message led to."""

    response: str
    """A read-back for the sender."""
    report_uuid: str
    engine: str
    records: list[Record]
    """Those that the message made or changed."""
    answers: list[Answer]
    unread: list[Span]
    warnings: list[str]


class Desk:
    """`run` is the whole way of a message. Another engine uses its steps: `receive`, `read`, `file`, `reply`."""

    def __init__(
        self, log: Log, catalogue: Catalogue, roster: Roster, tools: Toolbox, settings: Settings, vocabulary: Vocabulary
    ) -> None:
        self._log = log
        self._catalogue = catalogue
        self._roster = roster
        self._tools = tools
        self._settings = settings
        self._vocabulary = vocabulary
        self._reader_knowing = lru_cache(maxsize=1)(Reader(settings.lettering, vocabulary).knowing)
        self.inbox = InboxDesk(log, catalogue, roster, tools.editor)

    def run(self, report: Report, by: str | None = None, auto_confirm: bool = False) -> Reply:
        """Read a stored message with the built-in reader, unless it has been read, and reply."""
        if report.state == "stored":
            try:
                reading, faults = self.read(report.text), []
            except Exception as error:
                logger.exception("the reader failed on message %s", report.report_uuid)
                reading, faults = Reading(unread=[(0, len(report.text))]), [f"the reader failed: {error!r}"]
            with self._log.write():
                report = self._catalogue.report(report.report_uuid)
                if report.state == "stored":  # Another thread or process may have been quicker.
                    report = self.file(report, reading, ENGINE, by, auto_confirm, faults)
        return self.reply(report)

    def receive(
        self,
        text: str,
        *,
        id: str | None = None,
        sender: str | None = None,
        at: datetime | str | None = None,
        source: str = "text",
        batch: str | None = None,
        by: str | None = None,
    ) -> Report:
        """Store a message as it came. The same id, sender and text again give the report that is already there."""
        text, id, sender = as_message(text), _short("id", id), _short("sender", sender)
        reported_at = to_instant(at, self._settings.zone) if at else self._log.clock()
        uuid = str(uuid5(REPORT_NAMESPACE, json.dumps([id, sender, text])) if id else uuid4())
        with self._log.write():
            earlier = {report.report_uuid: report for report in self._catalogue.sent_as(id, sender)} if id else {}
            if uuid in earlier:
                return earlier[uuid]
            if earlier:
                raise Conflict(f"this sender has used the id {id!r} for another text: give this message a new id")
            received = Received(
                text=text, reported_at=reported_at, sender=sender, client_id=id, source=source, batch=batch
            )
            self._log.append(uuid, received, by)
            return self._catalogue.report(uuid)

    def reader(self) -> Reader:
        """The built-in reader, knowing the names on the roster."""
        units = self._roster.current().units
        return self._reader_knowing(tuple(name for unit in units for name in (unit.name, *unit.aliases)))

    def read(self, text: str) -> Reading:
        """What the built-in reader makes of a text. Nothing is stored."""
        return self.reader().read(text)

    def file(
        self,
        report: Report,
        reading: Reading,
        engine: str,
        by: str | None = None,
        auto_confirm: bool = False,
        warnings: Sequence[str] = (),
        answer: str | None = None,
    ) -> Report:
        """Write, in one transaction, all that an engine read in a message. A second reading adds to the first."""
        speaker = report.sender or _clipped(reading.sender)
        provenance = Provenance(engine, report.reported_at, report.report_uuid, speaker, report.batch, by, auto_confirm)
        with self._log.write():
            referents = Referents(self._catalogue, self._roster.current(), self._vocabulary, report, speaker)
            if settled := self.inbox.settle_by_reply(report, reading, referents, speaker, by):
                outcome = Outcome(changed=settled)
            else:
                outcome = Conversation(self._tools.editor, referents, report, by).follow(reading)
            if auto_confirm:
                for uuid in outcome.changed:
                    self._tools.decisions.auto_confirm(self._catalogue.record(uuid), by)
            if (ahead := report.reported_at - report.received_at) > CLOCKS_DIFFER:
                warning = f"the report's time is {ahead / timedelta(hours=1):,.0f} hours in the future: check its date"
                for given in (outcome.warnings, *(draft.warnings for draft in outcome.drafts)):
                    given.append(warning)
            questions = [draft for draft in outcome.drafts if draft.kind in QUESTIONS]
            read = Read(
                engine=engine,
                created=self._create(report, [d for d in outcome.drafts if d.kind not in QUESTIONS], provenance),
                changed=outcome.changed,
                questions=[Statement(kind=draft.kind, fields=checked(draft)[0].stated()) for draft in questions],
                doubts=outcome.doubts,
                unread=sorted(set(outcome.unread)),
                warnings=[*warnings, *outcome.warnings],
                sender=_clipped(reading.sender),
                answer=answer,
            )
            self._log.append(report.report_uuid, read, by)
            return self._catalogue.report(report.report_uuid)

    def reply(self, report: Report) -> Reply:
        """The reply to a message that has been read, from how its records stand now."""
        with self._log.database.read():
            records = self._tools.cautions.added(self._catalogue.records([*report.created, *report.changed]))
            doubts = report.doubts if report.state == "inbox" else []
            candidates = self._catalogue.records(uuid for doubt in doubts for uuid in doubt.candidates)
        answers = [self._tools.questions.answer(salvage(asked.kind, asked.fields)[0]) for asked in report.questions]
        if report.answer:
            said = f"The model says: {report.answer}"
            answers.insert(0, Answer(kind="query", question={"text": report.text}, text=said, engine="model"))
        return Reply(
            response=read_back(report, records, candidates, [answer.text for answer in answers]),
            report_uuid=report.report_uuid,
            engine=report.engine or ENGINE,
            records=records,
            answers=answers,
            unread=report.unread,
            warnings=report.warnings,
        )

    def _create(self, report: Report, drafts: list[Draft], provenance: Provenance) -> list[str]:
        so_far = Counter[str](record.kind for record in self._catalogue.records(report.created))
        created = []
        for draft in drafts:
            so_far[draft.kind] += 1
            uuid = str(uuid5(UUID(report.report_uuid), f"{draft.kind}/{so_far[draft.kind]}"))
            form, warnings = checked(draft)
            created.append(self._tools.recorder.write(form, provenance, draft.evidence, warnings, uuid).event_uuid)
        return created


def _short(name: str, value: str | None) -> str | None:
    if value and len(value) > MAX_NAME:
        raise InvalidInput(f"{name}: at most {MAX_NAME} characters")
    return _clipped(value)


def _clipped(value: str | None) -> str | None:
    return without_surrogates(value or "").strip()[:MAX_NAME] or None
