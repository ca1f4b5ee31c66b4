"""Which messages wait for an engine, which are with one and in which process, and which have failed."""

from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Literal
from uuid import uuid4

import filelock

from beacon.field.log.records import View
from beacon.field.log.store import Log

JobState = Literal["waiting", "processing", "error", "done"]

# A failed message that a person has dealt with needs no retry.
_SELECT = (
    "SELECT report_uuid, jobs.state, asked_by, auto_confirm, error, json_extract(json, '$.text') AS text,"
    " json_extract(json, '$.sender') AS sender FROM jobs JOIN reports ON uuid = report_uuid"
    " WHERE (jobs.state != 'error' OR json_extract(json, '$.handled_by') IS NULL)"
)


class Job(View):
    """The reading of one stored message."""

    report_uuid: str
    text: str
    sender: str | None
    state: JobState
    error: str | None = None
    asked_by: str | None = None
    auto_confirm: bool = False


class Jobs:
    """A process holds a lock file for as long as it lives, so others can tell work under way from work abandoned."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._worker = uuid4().hex
        self._alive = self._lock_of(self._worker)
        self._let_go: SimpleQueue[Job] = SimpleQueue()

    def get(self, report_uuid: str) -> Job | None:
        """A message's job, unless it has none or that is done."""
        return next(iter(self._jobs("report_uuid = ?", report_uuid)), None)

    def listed(self, state: JobState, limit: int = -1) -> list[Job]:
        """Oldest first."""
        return self._jobs("jobs.state = ? ORDER BY jobs.id LIMIT ?", state, limit)

    def depth(self) -> int:
        """How many wait."""
        with self._log.database.read() as db:
            return int(db.execute("SELECT count(*) FROM jobs WHERE state = 'waiting'").fetchone()[0])

    def put(self, report_uuid: str, state: Literal["waiting", "processing"], by: str | None, auto_confirm: bool) -> Job:
        """Put a message at the end of the queue, or in the hands of this process."""
        with self._log.database.write() as db:
            if state == "processing" and not self._alive.is_locked:
                self._alive.acquire()
            db.execute(
                "INSERT OR REPLACE INTO jobs (report_uuid, state, worker, asked_by, auto_confirm)"
                " VALUES (?, ?, ?, ?, ?)",
                (report_uuid, state, self._worker, by, auto_confirm),
            )
            return self._jobs("report_uuid = ?", report_uuid)[0]

    def take_next(self) -> Job | None:
        """Take the message that has waited longest."""
        if not self.depth():
            return None
        with self._log.database.write():
            for job in self.listed("waiting", limit=1):
                return self.put(job.report_uuid, "processing", job.asked_by, job.auto_confirm)
        return None

    def finish(self, job: Job) -> None:
        """The work is done."""
        with self._log.database.write() as db:
            db.execute("DELETE FROM jobs WHERE report_uuid = ?", (job.report_uuid,))

    def fail(self, job: Job, reason: str) -> None:
        """Keep the job for a retry."""
        with self._log.database.write() as db:
            db.execute("UPDATE jobs SET state = 'error', error = ? WHERE report_uuid = ?", (reason, job.report_uuid))

    def let_go(self, job: Job) -> None:
        """Abandon a job whose end cannot be stored, as on a full disk."""
        self._let_go.put(job)

    def take_abandoned(self) -> list[Job]:
        """Take over what ended processes were working on, and what this one has let go."""
        with self._log.database.read() as db:
            workers = db.execute("SELECT DISTINCT worker FROM jobs WHERE state = 'processing'").fetchall()
        taken = []
        for (worker,) in workers:
            if worker != self._worker and _clear(self._lock_of(worker)):
                with self._log.database.write():
                    left = self._jobs("jobs.state = 'processing' AND worker = ?", worker)
                    taken += [self.put(job.report_uuid, "processing", job.asked_by, job.auto_confirm) for job in left]
        with suppress(Empty):
            while True:
                taken.append(self._let_go.get_nowait())
        return taken

    def close(self) -> None:
        """Whatever this process still holds is abandoned from now on."""
        if self._alive.is_locked:
            _clear(self._alive)

    def _jobs(self, condition: str, *values: object) -> list[Job]:
        with self._log.database.read() as db:
            return [Job(**row) for row in db.execute(f"{_SELECT} AND {condition}", values)]

    def _lock_of(self, worker: str) -> filelock.BaseFileLock:
        return filelock.FileLock(f"{self._log.database.path}.{worker}.lock", thread_local=False)


def _clear(lock: filelock.BaseFileLock) -> bool:
    """Remove a lock's file, unless someone else holds it."""
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        return False
    lock.release(force=True)
    with suppress(OSError):
        Path(lock.lock_file).unlink()
    return True
