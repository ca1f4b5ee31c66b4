"""Putting a model's findings in the log beside what the reader has filed, with nothing doubled and nothing hidden."""

from collections.abc import Iterable

from beacon.field.agent.clerk import Findings
from beacon.field.agent.figures import overlaps
from beacon.field.agent.jobs import Job
from beacon.field.forms import QUESTIONS, Fields, Located, Span, salvage
from beacon.field.forms.base import LOCATION
from beacon.field.intake.desk import Desk
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.payloads import Read
from beacon.field.log.records import Record
from beacon.field.log.reports import Report
from beacon.field.log.store import Log
from beacon.field.reader.result import Draft, Reading
from beacon.field.reader.sentences import sentences_around
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.tools.editor import Editor

ENGINE = "model"
NOT_READ = "the model did not read this message: "

# Two records of one kind from one message are about different things if they differ in one of these.
_TELL_APART = ("spot", "type", "route", "item", "measure", "to")


class Filing:
    """Each method is one transaction, or joins the caller's."""

    def __init__(self, log: Log, catalogue: Catalogue, desk: Desk, editor: Editor, vocabulary: Vocabulary) -> None:
        self._log = log
        self._catalogue = catalogue
        self._desk = desk
        self._editor = editor
        self._vocabulary = vocabulary

    def file(self, job: Job, reading: Reading, findings: Findings) -> None:
        """`reading` is the reader's, whether or not it has been filed."""
        with self._log.write():
            report = self._catalogue.report(job.report_uuid)
            if is_unread(report):
                self._file_alone(job, report, reading, findings)
            else:
                self._file_beside(job, report, reading, findings)

    def file_failure(self, job: Job, reason: str) -> None:
        """A message that nothing has read goes to the inbox whole, where a person sees it."""
        with self._log.write():
            report = self._catalogue.report(job.report_uuid)
            self._restate(job, report, [NOT_READ + reason])

    def clear_failure(self, job: Job, report: Report) -> None:
        """A retry has found nothing left to read."""
        if _standing(report) != report.warnings:
            self._restate(job, report, [])

    def _file_alone(self, job: Job, report: Report, reading: Reading, findings: Findings) -> None:
        """The reader still acts on "cancel" and "check fire", and what only it has seen goes to the inbox."""
        evidence = _evidence(findings.drafts)
        unread = {span for span in reading.unread if not overlaps(span, evidence)}
        for draft in reading.records:
            spans, theirs = _evidence([draft]), _evidence(d for d in findings.drafts if d.kind == draft.kind)
            if draft.kind not in QUESTIONS and spans and not any(overlaps(span, theirs) for span in spans):
                unread.add(sentences_around(report.text, spans))
        whole = Reading([*findings.drafts, *findings.questions], sorted(unread), reading.references, reading.sender)
        self._desk.file(report, whole, ENGINE, job.asked_by, job.auto_confirm, findings.warnings, findings.answer)

    def _file_beside(self, job: Job, report: Report, reading: Reading, findings: Findings) -> None:
        filed = self._catalogue.records([*report.created, *report.changed])
        new, used = [], []
        for draft in findings.drafts:
            if twin := next((record for record in filed if self._is_same(draft, record)), None):
                used += self._add_to(twin, draft, report, job)
            else:
                new.append(draft)
        if not (new or used or findings.questions or findings.answer):
            return self._restate(job, report, findings.warnings)
        asked = [Draft(question.kind, question.fields) for question in report.questions]
        asked += [question for question in findings.questions if not any(_same_question(question, q) for q in asked)]
        # A correction that the reader noticed and could not read is the only reference that has not been acted on.
        corrections = [r for r in reading.references if r.act == "amends" and new and overlaps(r.span, report.unread)]
        settled = [*used, *_evidence(new), *(reference.span for reference in corrections)]
        unread = [span for span in report.unread if not overlaps(span, settled)]
        rest = Reading([*new, *asked], unread, corrections, reading.sender)
        warnings = [*_standing(report), *findings.warnings]
        self._desk.file(report, rest, ENGINE, job.asked_by, job.auto_confirm, warnings, findings.answer)
        return None

    def _add_to(self, record: Record, draft: Draft, report: Report, job: Job) -> list[Span]:
        """Fill the gaps of a record from the words that were unread, and return those words. No value is replaced."""
        held = set(record.latest.fields)
        held |= set(LOCATION) if held & set(LOCATION) else set()
        evidence = {
            name: spans
            for name, spans in draft.evidence.items()
            if name not in held and any(overlaps(span, report.unread) for span in spans)
        }
        if not (evidence and record.is_open):
            return []
        self._editor.amend(
            record.event_uuid,
            {name: draft.fields[name] for name in evidence},
            by=job.asked_by,
            report_uuid=report.report_uuid,
            evidence=evidence,
            warnings=[f"the model added {', '.join(evidence)}", *draft.warnings],
        )
        # Words that also gave a value which differs from the record's still need a person.
        differing = [
            span
            for name, value in draft.fields.items()
            if isinstance(value, int | float) and record.latest.fields.get(name, value) != value
            for span in draft.evidence[name]
        ]
        if any(overlaps(span, report.unread) for span in differing):
            return []
        return [span for spans in evidence.values() for span in spans]

    def _is_same(self, draft: Draft, record: Record) -> bool:
        ours, theirs = self._marks(draft.kind, draft.fields), self._marks(record.kind, record.latest.fields)
        return draft.kind == record.kind and all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys())

    def _marks(self, kind: str, fields: Fields) -> dict[str, str]:
        form, _ = salvage(kind, fields)
        gridded = isinstance(form, Located) and (form.grid or form.partial_grid) and form.spot()
        marks = {name: value for name in _TELL_APART if (value := (fields | {"spot": gridded}).get(name))}
        return {name: self._vocabulary.item_key(value) for name, value in marks.items()}

    def _restate(self, job: Job, report: Report, warnings: list[str]) -> None:
        """Say again how the message stands, with other warnings."""
        unread = is_unread(report)
        read = Read(
            engine=report.engine or ENGINE,
            questions=report.questions,
            doubts=report.doubts,
            unread=[(0, len(report.text))] if unread else report.unread,
            warnings=[*_standing(report), *warnings],
            sender=report.speaker,
        )
        self._log.append(report.report_uuid, read, job.asked_by)


def is_unread(report: Report) -> bool:
    """Whether no engine has read a message yet, though a model may have failed to."""
    return report.state == "stored" or (report.engine == ENGINE and len(_standing(report)) < len(report.warnings))


def _standing(report: Report) -> list[str]:
    return [warning for warning in report.warnings if not warning.startswith(NOT_READ)]


def _evidence(drafts: Iterable[Draft]) -> list[Span]:
    return [span for draft in drafts for name, spans in draft.evidence.items() if name != "unit" for span in spans]


def _same_question(one: Draft, other: Draft) -> bool:
    return one.kind == other.kind and all(one.fields.get(n) == other.fields.get(n) for n in ("unit", "about", "item"))
