"""What the process that runs a link posts for all processes on its database, itself after a restart included."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

import filelock
from pydantic import BaseModel, ValidationError

T = TypeVar("T", bound=BaseModel)


class Board(Generic[T]):
    """A file beside the database. It is only a report, so it is not synced to disk, and a damaged one is blank."""

    def __init__(self, database: Path, name: str, model: type[T]) -> None:
        self._path = Path(f"{database}.{name}.json")
        self._lock_path = Path(f"{database}.{name}.lock")
        self._model = model

    @contextmanager
    def tend(self) -> Iterator[None]:
        """Vouch for what is posted. The system ends that with the process, however it dies."""
        with filelock.FileLock(self._lock_path, thread_local=False):
            yield

    def tended(self) -> bool:
        """Whether a live process vouches for what is posted."""
        if not self._lock_path.exists():
            return False
        try:
            with filelock.FileLock(self._lock_path, timeout=0.01, poll_interval=0.003):
                return False
        except filelock.Timeout:
            return True

    def read(self) -> T:
        """What was posted last."""
        try:
            return self._model.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return self._model()

    def post(self, notice: T) -> None:
        """Replace what is posted in one step. A full disk must not stop the link, which reports it elsewhere."""
        partial = self._path.with_suffix(".part")
        with suppress(OSError):
            partial.write_bytes(notice.model_dump_json().encode())
            partial.replace(self._path)
