"""A durable SQLite database that several threads and processes share."""

import errno
import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from beacon.core.errors import Conflict, StorageError
from beacon.core.fair_lock import FairLock

LOCK_TIMEOUT_S = 10.0
LEAST_PATIENCE_S = 0.2
LEADER_GONE_S = 1.0
FAILURE_STANDS_S = 30.0

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program: close that program and try again",
    sqlite3.SQLITE_READONLY: "is read-only: check the permissions of the file and its folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check that it is a file, and that its folder is not read-only",
    sqlite3.SQLITE_CORRUPT: "is corrupt: restore a backup",
    sqlite3.SQLITE_NOTADB: "is corrupt, or is not a database: restore a backup or choose another file",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full: free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing",
}

logger = logging.getLogger(__name__)


class _ThreadState(threading.local):
    connection: sqlite3.Connection | None = None
    on_commit: list[Callable[[], None]] | None = None
    """A list only while this thread writes."""


@dataclass
class _Group:
    """The writes of several threads in one open transaction."""

    held: ExitStack
    """Closing it rolls back whatever was not committed, and lets other processes in."""
    changes_before: int
    on_commit: list[Callable[[], None]] = field(default_factory=list)
    ended: threading.Event = field(default_factory=threading.Event)
    failure: BaseException | None = None


class Database:
    """One file in WAL mode. `migrations` are SQL scripts, and their count is the format version."""

    def __init__(self, path: Path, application_id: int, migrations: Sequence[str]) -> None:
        self.path = path
        self._application_id = application_id
        self._migrations = migrations
        self._thread = _ThreadState()
        self._idle: list[sqlite3.Connection] = []
        self._threads = FairLock()
        self._group: _Group | None = None
        self._failure: tuple[str, float] | None = None
        # Older SQLite can corrupt a file when one process writes while another checkpoints.
        self._process_lock = filelock.FileLock(f"{path}.lock", thread_local=False)
        with self._alone():
            self._writer = self._connect()
            try:
                self._migrate()
            except BaseException:
                self._writer.close()
                raise

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Inside another `read` or a `write`, it is that one's view."""
        if self._thread.connection is not None:
            yield self._thread.connection
            return
        with self._explained():
            connection = self._thread.connection = self._reader()
            try:
                connection.execute("BEGIN")
                yield connection
            finally:
                self._thread.connection = None
                connection.rollback()
                self._idle.append(connection)

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends. Inside another `write`, it joins that one.

        Threads that wait behind this one write in the same transaction, so that they share one sync to disk.
        """
        if self._thread.on_commit is not None:
            yield self._writer
            return
        deadline = time.monotonic() + LOCK_TIMEOUT_S
        try:
            with self._threads.turn(), self._explained():
                leads = self._group is None
                group = self._group = self._group or self._begin(deadline)
                with self._writing() as callbacks, self._undoable(group, leads):
                    yield self._writer
                group.on_commit += callbacks
            # The leader commits, once those who were waiting have written. The others do only if it was interrupted.
            if leads or not group.ended.wait(LEADER_GONE_S):
                with self._threads.turn():
                    self._commit(group)
            if group.failure:
                raise group.failure
        except StorageError as error:
            self._failure = str(error), time.monotonic()
            raise

    def recent_failure(self) -> str | None:
        """Why the last write failed, if it did and was not long ago."""
        cause, at = self._failure or (None, 0.0)
        return cause if time.monotonic() - at < FAILURE_STANDS_S else None

    def on_commit(self, callback: Callable[[], None]) -> None:
        """Call back once, on any thread, if this thread's writes are committed, while the lock is still held."""
        assert self._thread.on_commit is not None, "on_commit belongs inside write()"
        self._thread.on_commit.append(callback)

    def backup(self, target: Path) -> None:
        """Copy the database to a new file while others go on writing."""
        if target.exists():
            raise Conflict(f"{target} exists: choose a new file, so that no backup is overwritten")
        partial = target.with_name(target.name + ".part")
        with self._explained(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                with self.read() as source, self._explained(target), closing(sqlite3.connect(partial)) as copy:
                    source.backup(copy)
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)

    def close(self) -> None:
        """Close every connection. The last one to close checkpoints, so this takes the lock."""
        with self._alone():
            while self._idle:
                self._idle.pop().close()
            self._writer.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=LOCK_TIMEOUT_S, isolation_level=None, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        return connection

    def _reader(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            connection = self._connect()
            connection.execute("PRAGMA query_only = ON")
            return connection

    def _migrate(self) -> None:
        (owner,) = self._writer.execute("PRAGMA application_id").fetchone()
        if owner != self._application_id and self._writer.execute("SELECT 1 FROM sqlite_schema").fetchone():
            raise StorageError(f"the database {self.path} belongs to another program: choose another file")
        stored = self._stored_version()
        self._writer.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
        # Indexes on random ids are written all over; the default 2 MB would spill them in every large batch.
        self._writer.execute("PRAGMA cache_size = -32768")
        self._writer.executescript("PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 33554432")
        for version, script in enumerate(self._migrations[stored:], start=stored + 1):
            self._writer.executescript(
                f"BEGIN IMMEDIATE; {script}\n;"
                f"PRAGMA application_id = {self._application_id}; PRAGMA user_version = {version}; COMMIT"
            )

    def _stored_version(self) -> int:
        version: int = self._writer.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self._migrations):
            raise StorageError(
                f"the database {self.path} has format {version}, newer than this release's "
                f"{len(self._migrations)}: upgrade Beacon"
            )
        return version

    def _begin(self, deadline: float) -> _Group:
        """Time in the line counts as waiting, or each writer would add its whole wait to that of those behind it."""
        patience_s = max(round(deadline - time.monotonic(), 1), LEAST_PATIENCE_S)
        with ExitStack() as held:
            held.enter_context(self._other_processes_out(patience_s))
            self._writer.execute(f"PRAGMA busy_timeout = {patience_s * 1000:.0f}")
            held.callback(self._writer.rollback)
            self._writer.execute("BEGIN IMMEDIATE")
            self._stored_version()  # A newer release may have migrated the file since it was opened.
            return _Group(held.pop_all(), self._writer.total_changes)

    @contextmanager
    def _writing(self) -> Iterator[list[Callable[[], None]]]:
        """Have this thread read through the writer, even if it is inside an older view."""
        outer_view = self._thread.connection
        self._thread.connection, self._thread.on_commit = self._writer, []
        try:
            yield self._thread.on_commit
        finally:
            self._thread.connection, self._thread.on_commit = outer_view, None

    @contextmanager
    def _undoable(self, group: _Group, first: bool) -> Iterator[None]:
        """Undo one thread's writes if it fails, and leave those of the others."""
        try:
            if not first:
                self._writer.execute("SAVEPOINT member")
            yield
            if not self._writer.in_transaction:
                raise self._error(sqlite3.SQLITE_IOERR)
            if not first:
                self._writer.execute("RELEASE member")
        except BaseException:
            if first or not self._undone():
                self._end(group, self._error(sqlite3.SQLITE_IOERR))
            raise

    def _undone(self) -> bool:
        """Not if SQLite has rolled the whole transaction back, as it may on a full disk."""
        try:
            self._writer.execute("ROLLBACK TO member")
            self._writer.execute("RELEASE member")
        except sqlite3.Error:
            return False
        return True

    def _commit(self, group: _Group) -> None:
        if group.ended.is_set():
            return
        failure = None
        try:
            with self._explained():
                self._writer.commit()
            if self._writer.total_changes != group.changes_before:
                self._failure = None
            self._call_back(group)
        except BaseException as error:  # noqa: BLE001 - each member of the group raises it
            failure = error
        self._end(group, failure)

    def _call_back(self, group: _Group) -> None:
        with self._writing():
            for callback in dict.fromkeys(group.on_commit):
                try:
                    callback()
                except Exception:  # The writes are on disk: to say that they failed would have them made again.
                    logger.exception("a step after a commit to %s failed", self.path)

    def _end(self, group: _Group, failure: BaseException | None) -> None:
        self._group, group.failure = None, failure
        try:
            group.held.close()
        finally:
            group.ended.set()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with self._threads.turn(), self._explained():
            if self._group:
                self._commit(self._group)
            with self._other_processes_out(LOCK_TIMEOUT_S):
                yield

    @contextmanager
    def _other_processes_out(self, patience_s: float) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._process_lock.acquire(timeout=patience_s, poll_interval=0.002)
        except filelock.Timeout:
            raise self._error(sqlite3.SQLITE_BUSY) from None
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise self._error(sqlite3.SQLITE_FULL) from None
            raise StorageError(
                f"the database {self.path} is in a folder that is read-only or unusable: {error.strerror}"
            ) from None
        try:
            yield
        finally:
            self._process_lock.release()

    def _error(self, code: int, path: Path | None = None) -> StorageError:
        return StorageError(f"the database {path or self.path} {_CAUSES[code]}")

    @contextmanager
    def _explained(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in _CAUSES:
                raise
            raise self._error(code, path) from error
