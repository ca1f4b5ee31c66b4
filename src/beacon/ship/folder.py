"""The `.beacon/` folder of a repository: where each thing lies, and who may write there."""

import fcntl
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Self

from beacon.core.errors import Conflict, InvalidInput, StorageError
from beacon.core.files import write_private
from beacon.ship.shapes import ISSUE_NUMBER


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


def issues_in(folder: Path) -> set[int]:
    """The numbers of the issues that have something in a folder."""
    return {int(found[1]) for path in folder.glob("*") if (found := re.fullmatch(f"issue-({ISSUE_NUMBER})", path.name))}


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

    def memory(self, number: int) -> Path:
        """What `beacon memory` knows of an issue's worktrees."""
        return self.path / "memory" / f"issue-{number}"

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
