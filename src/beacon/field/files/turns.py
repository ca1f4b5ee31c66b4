"""Writing thousands of entries without keeping a live report waiting."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import filelock

from beacon.core.errors import Conflict, StorageError
from beacon.field.log.store import Log

FIRST_TURN_S = 1.0
"""Long enough that an everyday file is one transaction."""
TURN_S = 0.05
PAUSE_S = 0.008
"""Another process tries the write lock every 2 ms."""
QUEUE_S = 30


class _Undo(Exception):
    """Ends a transaction of a dry run."""


class Turns:
    """A run of short transactions, with a pause between them for other writers. A dry run's are rolled back."""

    def __init__(self, log: Log, dry_run: bool) -> None:
        self.count = 0
        """How many have ended."""
        self._log = log
        self._dry_run = dry_run
        self._open = ExitStack()
        self._ends_at = 0.0

    @contextmanager
    def taken(self) -> Iterator[Callable[[], None]]:
        """Write within this, and call what it yields wherever a transaction may end."""
        with self._open:
            self._begin(FIRST_TURN_S)
            yield self._give_way

    def _give_way(self) -> None:
        if time.monotonic() >= self._ends_at:
            self._open.close()
            self.count += 1
            time.sleep(PAUSE_S)
            self._begin(TURN_S)

    def _begin(self, seconds: float) -> None:
        self._open.enter_context(self._transaction())
        self._ends_at = time.monotonic() + seconds

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with suppress(_Undo), self._log.write():
            yield
            if self._dry_run:
                raise _Undo


@contextmanager
def alone(log: Log) -> Iterator[None]:
    """Keep other imports and retractions out, in every process: each decides from what the last one left."""
    lock = filelock.FileLock(f"{log.database.path}.import.lock")
    try:
        lock.acquire(timeout=QUEUE_S)
    except filelock.Timeout:
        raise Conflict("another import or retraction is under way: try again when it has ended") from None
    except OSError as error:
        raise StorageError(f"cannot write {lock.lock_file}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
