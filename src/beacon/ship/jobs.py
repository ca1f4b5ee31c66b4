"""Running an agent or a test suite so that it outlives a crash of Beacon's, and can be found again."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from beacon.core.text import number, without_surrogates
from beacon.ship.folder import is_locked, try_lock
from beacon.ship.stored import Versioned, load, now, save

# It leads the process group, notes the exit status for whichever Beacon comes to look, and ends what is left.
# The command is passed as arguments, so the shell reads none of it.
_KEEPER = 'echo $$ >"$0/pid"; (exec "$@"); echo $? >"$0/ending"; kill -s KILL 0'
_HEADING = re.compile(r"\n=== [\d :-]+ UTC, attempt ")
_MOST_OUTPUT = 256 << 20
_MOST_READ = 4 << 20


class Ticket(Versioned):
    """What is known of a job when it starts."""

    name: str
    attempt: int
    folder: Path
    started: float
    offset: int
    """Where its output begins in the log."""


@dataclass(frozen=True)
class Ending:
    """`status` is `None` if the program was killed: by Beacon for a `cause`, or else by something unknown."""

    status: int | None
    cause: str
    output: str

    @property
    def lost(self) -> bool:
        return self.status is None and not self.cause

    def __str__(self) -> str:
        return self.cause or ("was killed" if self.lost else f"exited with status {self.status}")


class Job:
    """A folder's one job. Its processes hold a lock, so that no other process with the same id is taken for them."""

    def __init__(self, path: Path, log: Path) -> None:
        self._path, self._log = path, log

    @property
    def ticket(self) -> Ticket | None:
        return load(self._path / "ticket.json", Ticket)

    @property
    def alive(self) -> bool:
        return is_locked(self._path / "lock") and not self._read("ending")

    async def start(
        self, name: str, attempt: int, command: Sequence[str], folder: Path, env: Mapping[str, str], stdin: str = ""
    ) -> None:
        await self.discard()
        self._path.mkdir(parents=True)
        self._log.parent.mkdir(exist_ok=True)
        (self._path / "stdin").write_bytes(without_surrogates(stdin).encode())
        with (
            (self._path / "lock").open("w") as lock,
            (self._path / "stdin").open("rb") as given,
            self._log.open("ab", buffering=0) as log,
        ):
            try_lock(lock)
            log.write(f"\n=== {now():%Y-%m-%d %H:%M:%S} UTC, attempt {attempt}, {self._path.name}: {name}\n".encode())
            ticket = Ticket(name=name, attempt=attempt, folder=folder, started=time.time(), offset=log.tell())
            save(self._path / "ticket.json", ticket)
            process = subprocess.Popen(
                ["/bin/sh", "-c", _KEEPER, self._path, *command],
                cwd=folder,
                env={**env, "PWD": str(folder)},
                stdin=given,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
        threading.Thread(target=process.wait, daemon=True).start()

    async def wait(self, ticket: Ticket, timeout_s: float, stall_s: float | None = None) -> Ending:
        """A job has stalled when it has neither printed nor changed a file for `stall_s`."""
        active = ticket.started
        while self.alive:
            log, age = self._log.stat(), time.time() - ticket.started
            active = max(active, log.st_mtime)
            if stall_s and time.time() - active > stall_s:
                active = max(active, await asyncio.to_thread(_last_change, ticket.folder))
                if time.time() - active > stall_s:
                    await self._end(f"stalled, with no output and no edit for {number(stall_s)} s")
            elif age > timeout_s:
                await self._end(f"timed out after {number(timeout_s)} s")
            elif log.st_size - ticket.offset > _MOST_OUTPUT:
                await self._end(f"printed more than {_MOST_OUTPUT >> 20} MiB")
            await asyncio.sleep(min(0.005 + max(age, 0) / 20, 0.2))
        ending, output = self._read("ending"), self._output(ticket)
        return Ending(int(ending), "", output) if ending.isdigit() else Ending(None, ending, output)

    async def stop(self, grace_s: float = 0) -> None:
        """Interrupt the whole process group, and kill what is left of it after the grace."""
        while self.alive and not self._read("pid"):
            await asyncio.sleep(0.005)
        if not self.alive:
            return
        group = int(self._read("pid"))
        for signal_, patience_s in ((signal.SIGINT, grace_s), (signal.SIGKILL, 1)):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal_)
            deadline = time.monotonic() + patience_s
            while is_locked(self._path / "lock") and time.monotonic() < deadline:
                await asyncio.sleep(0.01)
        (self._path / "ending").unlink(missing_ok=True)  # What it says as it is interrupted is no result.

    async def discard(self) -> None:
        await self.stop()
        shutil.rmtree(self._path, ignore_errors=True)

    async def _end(self, cause: str) -> None:
        await self.stop(grace_s=1)
        (self._path / "ending").write_text(cause)

    def _read(self, name: str) -> str:
        try:
            return (self._path / name).read_text().strip()
        except FileNotFoundError:
            return ""

    def _output(self, ticket: Ticket) -> str:
        with suppress(FileNotFoundError), self._log.open("rb") as log:
            log.seek(max(ticket.offset, self._log.stat().st_size - _MOST_READ))
            return _HEADING.split(log.read().decode(errors="replace"), maxsplit=1)[0]
        return ""


def _last_change(folder: Path) -> float:
    latest = 0.0
    for parent, _, names in os.walk(folder):
        for name in (".", *names):
            with suppress(OSError):
                latest = max(latest, Path(parent, name).lstat().st_ctime)
    return latest
