"""Messages that are stored now and read in turn."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal, cast

from beacon.core.errors import Busy, StorageError
from beacon.field.agent.engine import Engine
from beacon.field.agent.jobs import Job
from beacon.field.background import Worker
from beacon.field.log.reports import Report
from beacon.field.log.store import Log

CAPACITY = 64
# Nothing announces that another process has queued a message, or has died with one in its hands.
LOOK_EVERY_S = 1.0

Switch = Literal["on", "paused", "off"]
QueueState = Literal["OFF", "IDLE", "PROCESSING", "PAUSED", "ERROR"]

logger = logging.getLogger(__name__)


class Queue:
    """One thread takes the waiting messages, oldest first. The rows and the switch outlast the process.

    The model gets one at a time, on a second thread. The reader goes ahead meanwhile, so that a casualty report
    does not wait behind what only the model can read.
    """

    def __init__(self, log: Log, engine: Engine, recover: Callable[[], None]) -> None:
        self._log = log
        self._engine = engine
        self._jobs = engine.jobs
        self._recover = recover
        self._last: Job | None = None
        self._starting = threading.Lock()
        self._worker = Worker("queue", self._drain)
        self._model_thread = ThreadPoolExecutor(1, "queue-model")
        self._with_model: Future[None] | None = None

    def add(self, report: Report, by: str | None, auto_confirm: bool) -> Job:
        """Queue a message. Call this in the transaction that stores it, so that a full queue stores nothing."""
        with self._log.database.write():
            job = self._jobs.get(report.report_uuid)
            if job and job.state != "error":
                return job
            if not job and report.state != "stored":
                return Job(report_uuid=report.report_uuid, text=report.text, sender=report.sender, state="done")
            if self._jobs.depth() >= CAPACITY:
                raise Busy(f"the queue holds its limit of {CAPACITY} messages: send this one again later")
            self._log.database.on_commit(self._worker.wake)
            return self._jobs.put(report.report_uuid, "waiting", by, auto_confirm)

    def switch(self, position: Switch) -> None:
        """The message under way is finished in any position, and those that wait are kept."""
        self._log.set_meta("queue", position)
        if position == "on":
            self._last = None
            self.start()

    def state(self) -> QueueState:
        """`ERROR` means that the last message failed; the queue goes on all the same."""
        position = cast(Switch | None, self._log.meta("queue"))
        if position == "paused":
            return "PAUSED"
        if position == "off" or not self._worker.started:
            return "OFF"
        if self._jobs.depth() or self._jobs.listed("processing", limit=1):
            return "PROCESSING"
        last = self._last and self._jobs.get(self._last.report_uuid)
        return "ERROR" if last and last.error else "IDLE"

    def start(self) -> None:
        """Run the thread, if it does not run."""
        with self._starting:
            if not self._worker.started:
                self._worker.start()
        self._worker.wake()

    def stop(self) -> None:
        """End the threads. Every talk with the model is cut short, once no other message can be taken."""
        self._worker.stop()
        self._engine.interrupt()
        self._model_thread.shutdown()

    def _drain(self) -> None:
        while not self._worker.stopped:
            try:
                self._recover()
                if self._log.meta("queue") in (None, "on") and self._step():
                    continue
            except StorageError as error:
                logger.warning("%s", error)
            except Exception:  # The job holds the reason, and the queue must go on.
                logger.exception("a queued message failed")
            self._worker.wait(LOOK_EVERY_S)

    def _step(self) -> bool:
        """Returns whether there may be more to do at once."""
        if self._with_model and not self._with_model.done():
            for waiting in self._jobs.listed("waiting"):
                self._engine.readers_turn(waiting)
            return False
        if job := self._jobs.take_next():
            self._last = job
            if self._engine.readers_turn(job):
                self._with_model = self._model_thread.submit(self._engine.models_turn_unattended, job, patient=True)
                self._with_model.add_done_callback(lambda _: self._worker.wake())
        return job is not None
