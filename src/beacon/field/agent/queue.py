"""Messages that are stored now and read in turn."""

import logging
import threading
from collections.abc import Callable
from typing import Literal, cast

from beacon.core.errors import BeaconError, StorageError
from beacon.field.agent.jobs import Job, Jobs
from beacon.field.log.reports import Report
from beacon.field.log.store import Log

CAPACITY = 64
# Nothing announces that another process has queued a message, or has died with one in its hands.
LOOK_EVERY_S = 1.0

Switch = Literal["on", "paused", "off"]
QueueState = Literal["OFF", "IDLE", "PROCESSING", "PAUSED", "ERROR"]

logger = logging.getLogger(__name__)


class QueueFull(BeaconError):
    """The queue takes no more."""

    status = 429


class Queue:
    """One thread reads the waiting messages, oldest first. The rows and the switch outlast the process."""

    def __init__(self, log: Log, jobs: Jobs, work: Callable[[Job], object], recover: Callable[[], None]) -> None:
        self._log = log
        self._jobs = jobs
        self._work = work
        self._recover = recover
        self._last: Job | None = None
        self._wake = threading.Event()
        self._stopped = threading.Event()
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None

    def add(self, report: Report, by: str | None, auto_confirm: bool) -> Job:
        """Queue a message. Call this in the transaction that stores it, so that a full queue stores nothing."""
        with self._log.database.write():
            job = self._jobs.get(report.report_uuid)
            if job and job.state != "error":
                return job
            if not job and report.state != "stored":
                return Job(report_uuid=report.report_uuid, text=report.text, sender=report.sender, state="done")
            if self._jobs.depth() >= CAPACITY:
                raise QueueFull(f"the queue holds its limit of {CAPACITY} messages: send this one again later")
            self._log.database.on_commit(self._wake.set)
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
        if position == "off" or self._thread is None:
            return "OFF"
        if self._jobs.depth() or self._jobs.listed("processing", limit=1):
            return "PROCESSING"
        last = self._last and self._jobs.get(self._last.report_uuid)
        return "ERROR" if last and last.error else "IDLE"

    def start(self) -> None:
        """Run the thread, if it does not run."""
        with self._starting:
            if self._thread is None:
                self._thread = threading.Thread(target=self._drain, name="queue", daemon=True)
                self._thread.start()
        self._wake.set()

    def stop(self, interrupt: Callable[[], None]) -> None:
        """End the thread. `interrupt` cuts short the message under way, once no other can be taken."""
        self._stopped.set()
        self._wake.set()
        interrupt()
        if self._thread:
            self._thread.join()

    def _drain(self) -> None:
        while not self._stopped.is_set():
            self._wake.clear()
            try:
                self._recover()
                job = self._jobs.take_next() if self._log.meta("queue") in (None, "on") else None
                if job:
                    self._last = job
                    self._work(job)
                    continue
            except StorageError as error:
                logger.warning("%s", error)
            except Exception:  # The job holds the reason, and the queue must go on.
                logger.exception("a queued message failed")
            self._wake.wait(LOOK_EVERY_S)
