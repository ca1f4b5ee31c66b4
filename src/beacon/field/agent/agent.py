"""The way in for every message, whatever the engine: at once, through the queue, or again after a failure."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Literal

from beacon.core.errors import Busy, StorageError
from beacon.core.models.turns import ModelError, Usage
from beacon.field.agent.engine import MOST_AT_ONCE, Engine
from beacon.field.agent.filing import is_unread
from beacon.field.agent.jobs import Job
from beacon.field.agent.observer import Observer
from beacon.field.agent.queue import CAPACITY, Queue, QueueState
from beacon.field.insights.board import Insights
from beacon.field.intake.desk import Desk, Reply
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import View
from beacon.field.log.reports import Report
from beacon.field.log.store import Log
from beacon.field.settings import Settings

# How long a server's read-back of the reader's records waits for what the model may add.
GRACE_S = 2.0
LOOK_AGAIN_S = 0.1
# A client that sends its message again and again while the model hangs holds a thread of the server each time.
MOST_REPEATS = 8
LOAD_TIMEOUT_S = 3600.0
ORPHANED_AFTER_S = 5.0
MOST_FAILED_SHOWN = 100

STILL_READING = "the model is still reading this message; what it adds will appear in the picture"
ABANDONED = "Beacon stopped while it was reading this message"

Receive = Callable[[], Report]
"""Stores a message: `Desk.receive` with its arguments."""


logger = logging.getLogger(__name__)


class ModelStatus(View):
    """How the model stood when it was last asked. Looking at this asks it nothing."""

    state: Literal["not_configured", "untried", "ok", "error"]
    name: str | None
    detail: str | None
    usage: Usage
    """Since this process started."""


class AgentStatus(View):
    """How the queue and the model stand."""

    state: QueueState
    queue_depth: int
    capacity: int = CAPACITY
    engine: str
    model: ModelStatus
    jobs: list[Job]
    """Those under way, those that wait, and the oldest that failed."""


class Agent:
    """As a service it also drains the queue, prepares the model and gathers its insights."""

    def __init__(
        self, log: Log, catalogue: Catalogue, desk: Desk, insights: Insights, engine: Engine, settings: Settings
    ) -> None:
        self.engine = engine.name
        self.trace = engine.trace
        self.jobs = engine.jobs
        self.queue = Queue(log, engine, self._sweep)
        self.observer = Observer(engine.model, catalogue, insights, engine.trace, settings)
        self._log = log
        self._catalogue = catalogue
        self._desk = desk
        self._engine = engine
        self._settings = settings
        self._background: ThreadPoolExecutor | None = None
        self._unread_since: dict[str, float] = {}
        self._repeats = threading.BoundedSemaphore(MOST_REPEATS)

    def ask(self, receive: Receive, by: str | None = None, auto_confirm: bool = False) -> Reply:
        """Store a message, have it read and answer it. Sending a failed message again with its id retries it."""
        if self.engine == "builtin":
            return self._desk.run(receive(), by, auto_confirm)
        return self._answer(receive, by, auto_confirm)

    def retry(self, uuid: str, by: str | None = None, auto_confirm: bool = False) -> Reply:
        """Have a failed or waiting message read now, by this node's engine. One that has been read is only answered."""
        return self._answer(lambda: self._catalogue.report(uuid), by, auto_confirm)

    def enqueue(self, receive: Receive, by: str | None = None, auto_confirm: bool = False) -> Job:
        """Store a message, to be read in its turn."""
        with self._log.write():
            return self.queue.add(receive(), by, auto_confirm)

    def recover(self) -> None:
        """Finish what a crash has left. A message that waits, or is with a living process, is left alone."""
        self._take_over()
        for report in self._orphans():
            self._desk.run(report)

    def status(self) -> AgentStatus:
        """The queue's state, and its messages."""
        with self._log.database.read():
            waiting = self.jobs.listed("waiting")
            jobs = [*self.jobs.listed("processing"), *waiting, *self.jobs.listed("error", MOST_FAILED_SHOWN)]
            state = self.queue.state()
        return AgentStatus(
            state=state, queue_depth=len(waiting), engine=self.engine, model=self.model_status(), jobs=jobs
        )

    def model_status(self) -> ModelStatus:
        """The model's part of the status. It needs no database."""
        model = self._engine.model
        if self.engine == "builtin":
            return ModelStatus(state="not_configured", name=None, detail=None, usage=model.usage)
        detail = model.last_error or str(model.endpoint)
        return ModelStatus(state=model.state, name=model.endpoint.model, detail=detail, usage=model.usage)

    def start(self) -> None:
        """Begin the background work."""
        if self.engine != "builtin":
            self._background = ThreadPoolExecutor(2 * MOST_AT_ONCE, "model")
            if not self._settings.defer_agent:
                self._engine.model.build()
                self._background.submit(self._warm_up)
            if self._settings.model_insights:
                self.observer.start()
        self.queue.start()

    def stop(self) -> None:
        """End all work. A message that was with the model is kept for a retry."""
        self.queue.stop()
        self.observer.stop()
        background, self._background = self._background, None
        if background:
            background.shutdown()
        self.jobs.close()

    def _answer(self, receive: Receive, by: str | None, auto_confirm: bool) -> Reply:
        with self._log.write():
            report = receive()
            earlier = self.jobs.get(report.report_uuid)
            ours = earlier.state != "processing" if earlier else report.state == "stored"
            job = self.jobs.put(report.report_uuid, "processing", by, auto_confirm) if ours else None
        if job is None:
            self._wait_for(report.report_uuid)
        elif self._engine.readers_turn(job):
            self._models_turn(job)
        return self._reply(report.report_uuid)

    def _models_turn(self, job: Job) -> None:
        if (background := self._background) and _has_records(self._catalogue.report(job.report_uuid)):
            wait([background.submit(self._engine.models_turn_unattended, job)], GRACE_S)
        else:
            self._engine.models_turn(job)

    def _wait_for(self, uuid: str) -> None:
        """Another thread or process may be reading the same message."""
        if not self._is_awaited(uuid):
            return
        if not self._repeats.acquire(blocking=False):
            raise Busy(f"this message is still being read, and {MOST_REPEATS} repeats wait already: ask again later")
        try:
            while self._is_awaited(uuid):
                time.sleep(LOOK_AGAIN_S)
                self._take_over()
        finally:
            self._repeats.release()

    def _is_awaited(self, uuid: str) -> bool:
        job = self.jobs.get(uuid)
        return job is not None and job.state == "processing" and not _has_records(self._catalogue.report(uuid))

    def _reply(self, uuid: str) -> Reply:
        with self._log.database.read():
            report, job = self._catalogue.report(uuid), self.jobs.get(uuid)
        if job and job.error and is_unread(report):
            raise ModelError(f"{job.error}. The message is kept in the inbox; to try again: beacon retry {uuid[:8]}")
        reply = self._desk.reply(report)
        if job and job.state == "processing":
            return reply.model_copy(update={"warnings": [*reply.warnings, STILL_READING]})
        return reply

    def _orphans(self) -> list[Report]:
        with self._log.database.read():
            return [report for report in self._catalogue.unfinished() if not self.jobs.get(report.report_uuid)]

    def _sweep(self) -> None:
        """As `recover`, while running: a full disk, or a command that is killed, can leave a stored message unread."""
        self._take_over()
        orphans, now = self._orphans(), time.monotonic()
        self._unread_since = {one.report_uuid: self._unread_since.get(one.report_uuid, now) for one in orphans}
        for report in orphans:
            if now - self._unread_since[report.report_uuid] >= ORPHANED_AFTER_S:
                self._unread_since[report.report_uuid] = now
                self._desk.run(report)

    def _take_over(self) -> None:
        for job in self.jobs.take_abandoned():
            try:
                self._engine.read_by_reader(job)
            except StorageError as error:
                logger.warning("%s", error)
                self.jobs.let_go(job)
            else:
                with suppress(StorageError):  # `fail` has let it go.
                    self._engine.fail(job, ABANDONED)

    def _warm_up(self) -> None:
        with suppress(ModelError):  # The status shows it, and the first message tries again.
            self._engine.model.connect(LOAD_TIMEOUT_S)


def _has_records(report: Report) -> bool:
    return bool(report.created or report.changed)
