"""Reaching an orchestrator from another process, or standing in for it when there is none."""

import asyncio
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from beacon.core.errors import Conflict, NotFound
from beacon.ship.events import Queue
from beacon.ship.folder import Folder
from beacon.ship.orchestrator import STOP_GRACE_S, stop_jobs
from beacon.ship.state import load_state, save_state


def command(folder: Folder, kind: str, number: int | None = None) -> bool:
    """Queue a command, and say whether the state already shows it."""
    load_state(folder)
    folder.create()
    queue = Queue(folder)
    event = queue.put(kind, number, source="cli")
    # The event stays queued, since the next start still has to tell the forge.
    with suppress(Conflict), folder.in_charge(patience_s=0.1):
        state = load_state(folder, repair=True)
        event.apply(state)
        save_state(folder, state)
        return True
    return _within(10, lambda: event not in queue.pending())


def stop(folder: Folder) -> bool:
    """Stop the orchestrator, and any agents that a crashed one left. Says whether there was one."""
    process = folder.orchestrator()
    if process:
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGTERM)
        if not _within(STOP_GRACE_S + 180, lambda: folder.orchestrator() != process):
            raise Conflict(f"process {process} has not stopped: `kill -9 {process}` loses nothing")
    if not folder.orchestrator():
        asyncio.run(stop_jobs(folder))
    return process is not None


def log_lines(folder: Folder, number: int, follow: bool) -> Iterator[str]:
    """An issue's log, and with `follow` all that is added to it."""
    if not folder.log(number).exists():
        raise NotFound(f"nothing has been run for #{number}: see `beacon ship status`")
    with folder.log(number).open(encoding="utf-8", errors="replace") as log:
        while True:
            yield from log
            if not follow:
                return
            time.sleep(0.2)


def _within(limit_s: float, happened: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + limit_s
    while not happened():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
