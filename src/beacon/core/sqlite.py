"""A durable SQLite database that several threads and processes share."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import filelock

from beacon.core.errors import Conflict, StorageError

LOCK_TIMEOUT_S = 10.0

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program: close that program and try again",
    sqlite3.SQLITE_READONLY: "is read-only: check the permissions of the file and its folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check that it is a file, and that its folder is not read-only",
    sqlite3.SQLITE_CORRUPT: "is corrupt: restore a backup",
    sqlite3.SQLITE_NOTADB: "is corrupt, or is not a database: restore a backup or choose another file",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full: free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing",
}


class _ThreadState(threading.local):
    connection: sqlite3.Connection | None = None
    on_commit: list[Callable[[], None]] | None = None
    """A list only while this thread writes."""


class Database:
    """One file in WAL mode. `migrations` are SQL scripts, and their count is the format version."""

    def __init__(self, path: Path, application_id: int, migrations: Sequence[str]) -> None:
        self.path = path
        self._application_id = application_id
        self._migrations = migrations
        self._thread = _ThreadState()
        self._idle: list[sqlite3.Connection] = []
        self._thread_lock = threading.Lock()
        # Older SQLite can corrupt a file when one process writes while another checkpoints.
        self._process_lock = filelock.FileLock(f"{path}.lock", thread_local=False)
        with self._locked():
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
        """One transaction, on disk when the block ends. Inside another `write`, it joins that one."""
        if self._thread.on_commit is not None:
            yield self._writer
            return
        outer_view = self._thread.connection
        with self._locked():
            callbacks = self._thread.on_commit = []
            self._thread.connection = self._writer
            try:
                self._writer.execute("BEGIN IMMEDIATE")
                self._stored_version()  # A newer release may have migrated the file since it was opened.
                yield self._writer
                self._writer.commit()
            finally:
                self._thread.connection, self._thread.on_commit = outer_view, None
                self._writer.rollback()
            for callback in callbacks:
                callback()

    def on_commit(self, callback: Callable[[], None]) -> None:
        """Call back once if this thread's transaction commits, while the lock is still held."""
        assert self._thread.on_commit is not None, "on_commit belongs inside write()"
        if callback not in self._thread.on_commit:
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
        with self._locked():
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

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._thread_lock, self._explained():
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._process_lock.acquire(timeout=LOCK_TIMEOUT_S, poll_interval=0.002)
            except filelock.Timeout:
                raise StorageError(f"the database {self.path} {_CAUSES[sqlite3.SQLITE_BUSY]}") from None
            except OSError as error:
                raise StorageError(
                    f"the database {self.path} is in a folder that is read-only or unusable: {error.strerror}"
                ) from None
            try:
                yield
            finally:
                self._process_lock.release()

    @contextmanager
    def _explained(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if cause is None:
                raise
            raise StorageError(f"the database {path or self.path} {cause}") from error
