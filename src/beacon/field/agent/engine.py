"""Taking one job through the chosen engine."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from beacon.core.errors import StorageError
from beacon.core.models.model import Chat, Model
from beacon.core.models.turns import ModelError
from beacon.core.text import counted
from beacon.field.agent import wording
from beacon.field.agent.clerk import Clerk, Findings, instructions
from beacon.field.agent.filing import Filing, is_unread
from beacon.field.agent.grounding import Source
from beacon.field.agent.jobs import Job, Jobs
from beacon.field.agent.lookups import Lookups
from beacon.field.agent.tools import tools
from beacon.field.agent.trace import Trace
from beacon.field.forms import salvage
from beacon.field.forms.base import phrase
from beacon.field.insights.board import Insights
from beacon.field.intake.desk import Desk
from beacon.field.intake.preview import ENGINE as BUILTIN
from beacon.field.log import picture
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.reports import Report
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.reader.result import Reading
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.settings import Settings
from beacon.field.times import shown
from beacon.field.tools.toolbox import Toolbox

# Each holds a thread of the server while it waits, and a model that hangs must leave threads for decisions.
MOST_AT_ONCE = 16
MOST_INSIGHTS = 10

logger = logging.getLogger(__name__)


class Engine:
    """The reader's turn and the model's turn at a job. After the last, the job is done or has failed with a reason."""

    def __init__(
        self,
        log: Log,
        catalogue: Catalogue,
        roster: Roster,
        toolbox: Toolbox,
        desk: Desk,
        insights: Insights,
        vocabulary: Vocabulary,
        settings: Settings,
    ) -> None:
        self.name = settings.chosen_engine
        self.model = Model(settings)
        self.jobs = Jobs(log)
        self.trace = Trace(log)
        self._log = log
        self._catalogue = catalogue
        self._roster = roster
        self._toolbox = toolbox
        self._desk = desk
        self._insights = insights
        self._vocabulary = vocabulary
        self._settings = settings
        self._filing = Filing(log, catalogue, desk, toolbox.editor, vocabulary)
        self._places = threading.BoundedSemaphore(MOST_AT_ONCE)

    def read_by_reader(self, job: Job) -> None:
        """File what the reader finds in a message that nothing has read, unless the engine is `model`."""
        report = self._catalogue.report(job.report_uuid)
        if self.name == "model" or not is_unread(report):
            return
        if report.state == "stored":
            self._desk.run(report, job.asked_by, job.auto_confirm)
        else:
            self._desk.file(report, self._desk.read(report.text), BUILTIN, job.asked_by, job.auto_confirm)

    def readers_turn(self, job: Job) -> bool:
        """Returns whether the model is wanted."""
        with self._failing(job):
            self.read_by_reader(job)
            report = self._catalogue.report(job.report_uuid)
            wanted = self.name != "builtin" and (is_unread(report) or _leaves_something(report))
            if not wanted:
                with self._log.write():
                    self._filing.clear_failure(job, report)
                    self.jobs.finish(job)
            return wanted

    def models_turn(self, job: Job, patient: bool = False) -> None:
        """File what the model finds. Its failure is not raised: the job and the message's warnings hold it.

        Only a `patient` caller waits while the model has all the messages that it may have at once.
        """
        if not self._places.acquire(blocking=patient):
            return self.fail(job, f"the model is busy with {MOST_AT_ONCE} other messages: use /agent/enqueue")
        try:
            with self._failing(job):
                report = self._catalogue.report(job.report_uuid)
                reading = self._desk.read(report.text)
                findings = self._consult(report, reading)
                with self._log.write():
                    self._filing.file(job, reading, findings)
                    self.jobs.finish(job)
        except ModelError:
            return None
        finally:
            self._places.release()

    def models_turn_unattended(self, job: Job, patient: bool = False) -> None:
        """`models_turn` on a thread that nobody waits for."""
        try:
            self.models_turn(job, patient)
        except Exception:  # The job holds the reason.
            logger.exception("message %s failed", job.report_uuid)

    def fail(self, job: Job, reason: str) -> None:
        """Keep a message for a retry, and tell whoever looks at it why."""
        try:
            with self._log.write():
                self._filing.file_failure(job, reason)
                self.jobs.fail(job, reason)
        except StorageError:
            self.jobs.let_go(job)
            raise

    def interrupt(self) -> None:
        """End every talk with the model, and wait until each message's failure is on disk."""
        self.model.close()
        for _ in range(MOST_AT_ONCE):
            self._places.acquire()
        self._places.release(MOST_AT_ONCE)

    @contextmanager
    def _failing(self, job: Job) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.fail(job, str(error) if isinstance(error, ModelError) else f"Beacon failed with {error!r}")
            raise

    def _consult(self, report: Report, reading: Reading) -> Findings:
        """What the model makes of a message, checked against it."""
        text, sender, lookups = report.text, report.sender, Lookups(self._toolbox.questions, self._status)
        known = None if is_unread(report) else self._known(report, lookups)
        opening = phrase(sender and f"Sender: {sender}", f"<message>\n{text}\n</message>", known, separator="\n")
        chat = Chat(self.model, instructions(self._settings.lettering), tools(), self._settings.agent_timeout_s)
        source = Source(text, sender, reading, self._vocabulary, self._roster.current())
        return Clerk(chat, source, lookups, partial(self.trace.note, report_uuid=report.report_uuid)).consult(opening)

    def _known(self, report: Report, lookups: Lookups) -> str:
        """What the reader has done, so that the model does only the rest."""
        records = self._catalogue.records([*report.created, *report.changed])
        answers = [lookups.answer(salvage(question.kind, question.fields)[0]) for question in report.questions]
        return phrase(
            *(f"Already written down, so do not repeat it: {record.kind}, {record.summary}" for record in records),
            *(f"Not yet understood: {report.text[start:end]}" for start, end in report.unread),
            *(f"Already looked up:\n{answer}" for answer in answers),
            separator="\n",
        )

    def _status(self) -> str:
        counts = picture.state(self._log, 0, None).counts
        return phrase(
            f"Time: {shown(self._log.clock(), self._settings.zone)}.",
            self._log.exercise and "This is an exercise.",
            f"Records: {', '.join(f'{name} {count}' for name, count in counts)}.",
            f"Inbox: {counted(self._catalogue.inbox(0).count, 'message')}. Queue: {self.jobs.depth()}.",
            *(f"{insight.severity}: {insight.text}" for insight in self._insights.current()[:MOST_INSIGHTS]),
            separator="\n",
        )


def _leaves_something(report: Report) -> bool:
    """Whether the reader has left words unread, or a question that a list of records does not answer."""
    if report.doubts or report.engine != BUILTIN:
        return False  # Which request a change means is for its sender or the operator to say.
    subjects = [question.fields.get("about") for question in report.questions if question.kind == "query"]
    is_open = {None, "doctrine"} & set(subjects) or (report.questions and wording.wants_judgement(report.text))
    return report.state == "inbox" or bool(is_open)
