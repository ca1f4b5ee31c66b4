"""The `.beacon/` folder of a repository: where each thing lies, and who may write there."""

import fcntl
import json
import os
import subprocess
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import IO, Any, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, TypeAdapter, model_validator
from pydantic_core import to_json

from beacon.core.console import note
from beacon.core.errors import Conflict, InvalidInput, StorageError, UnusableFile
from beacon.core.files import decode_text, read_bytes, write_private

T = TypeVar("T")


def now() -> datetime:
    """The time, as it is stored."""
    return datetime.now(UTC)


class Stored(BaseModel):
    """Part of a file that shell scripts write too: unknown keys are kept, and an empty value is no value."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value not in (None, "")} if type(data) is dict else data


def load(path: Path, shape: type[T], *, repair: bool = False) -> T | None:
    """A file's content, or `None` if it is missing or damaged. `repair` moves a damaged one aside."""
    if not path.exists():
        return None
    data = read_bytes(path)
    try:
        content: T = _adapter(cast(Hashable, shape)).validate_python(json.loads(decode_text(data, str(path))))
    except (ValueError, UnusableFile):
        if repair:
            note(f"{path} is damaged: it is kept as {path.replace(f'{path}.damaged').name}, and begun again.")
        return None
    return content


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def save(path: Path, content: object) -> None:
    """Replace a file in one step."""
    write_private(path, to_json(content, indent=2) + b"\n")


def try_lock(file: IO[Any], mode: int = fcntl.LOCK_EX) -> bool:
    """Lock an open file if nobody else has. The lock ends when the last process that has it open does."""
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_locked(path: Path) -> bool:
    """Whether a live process holds this file."""
    try:
        with path.open("rb") as file:
            return not try_lock(file, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


class Folder:
    """Making one changes nothing on disk."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.path = root / ".beacon"
        self.config = self.path / "config.json"
        self.state = self.path / "state.json"
        self.queue = self.path / "event-queue.json"
        self.quota = self.path / "quota.json"
        self.ledger = self.path / "token-ledger.json"
        self.discord = self.path / "discord-last-seen.json"
        self.mcp = self.path / "mcp.json"
        self.workspaces = self.path / "workspaces"
        self.checkouts = self.path / "checkouts"
        self.jobs = self.path / "jobs"
        self._lock = self.path / "orchestrator.lock"

    @classmethod
    def find(cls) -> Self:
        """The folder of the repository around the current one. All worktrees share that of the main checkout."""
        try:
            listing = subprocess.run(["git", "worktree", "list", "--porcelain"], capture_output=True, text=True)
        except FileNotFoundError:
            raise InvalidInput("git is not installed: put it on PATH") from None
        if listing.returncode:
            said = listing.stderr.removeprefix("fatal: ").strip()
            raise InvalidInput(f"run this in a clone of your repository: git says {said}")
        return cls(Path(listing.stdout.splitlines()[0].removeprefix("worktree ")))

    def log(self, number: int) -> Path:
        """All that was run for an issue. Number 0 is for the checkpoints."""
        return self.path / "logs" / f"issue-{number}.log"

    def create(self) -> None:
        """Make the folder, out of git's sight."""
        if not (self.path / ".gitignore").exists():
            write_private(self.path / ".gitignore", b"*\n")

    def orchestrator(self) -> int | None:
        """The id of the process that is in charge, if there is one."""
        while is_locked(self._lock):
            if (text := self._lock.read_text()).endswith("\n"):
                return int(text)
            time.sleep(0.01)
        return None

    @contextmanager
    def in_charge(self, patience_s: float = 1) -> Iterator[None]:
        """Be the one writer of the state. The patience outlasts a command that only looks in."""
        self.create()
        deadline = time.monotonic() + patience_s
        try:
            file = self._lock.open("a")
        except OSError as error:
            raise StorageError(f"cannot write {self._lock}: {error.strerror}") from None
        with file:
            while not try_lock(file):
                if time.monotonic() > deadline:
                    raise Conflict(f"already running here, as process {self.orchestrator()}: see `beacon ship status`")
                time.sleep(0.02)
            file.truncate(0)
            print(os.getpid(), file=file, flush=True)
            yield
