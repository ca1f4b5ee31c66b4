"""`event-queue.json`: what other processes want of the orchestrator. An event stays there until it has been handled."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from filelock import FileLock
from pydantic import AwareDatetime

from beacon.ship.folder import Folder
from beacon.ship.shapes import ISSUE_NUMBER
from beacon.ship.state import Stage, State
from beacon.ship.stored import Versioned, load, now, save


class Event(Versioned):
    """The lowest `priority` goes first, then the oldest."""

    type: str = "unknown"
    issue: str | int | None = None
    priority: int = 3
    data: Any = {}
    queued_at: AwareDatetime | None = None

    @property
    def number(self) -> int | None:
        digits = re.fullmatch(f"(?:issue-|#)?({ISSUE_NUMBER})", str(self.issue))
        return int(digits[1]) if digits else None

    def apply(self, state: State) -> None:
        """Change the state as an operator's command asks. Doing so twice is the same as once."""
        number = self.number
        if self.type in ("pause", "resume"):
            state.paused = self.type == "pause"
        elif self.type == "skip" and number:
            state.excluded_issues = sorted({*state.excluded_issues, number})
        elif self.type in ("retry", "force_dispatch"):
            state.excluded_issues = [other for other in state.excluded_issues if other != number]
            if number in state.issues and state.issues[number].state is Stage.BLOCKED:
                state.issues[number].start_over()


class Queue:
    """Any process may add to it."""

    def __init__(self, folder: Folder) -> None:
        self._path = folder.queue

    def pending(self) -> list[Event]:
        events = load(self._path, list[Event]) or []
        return sorted(events, key=lambda event: (event.priority, event.queued_at.timestamp() if event.queued_at else 0))

    def put(self, kind: str, number: int | None = None, priority: int = 1, **data: object) -> Event:
        issue = f"issue-{number}" if number else None
        event = Event(type=kind, issue=issue, priority=priority, data=data, queued_at=now())
        with self._editing() as events:
            events.append(event)
        return event

    def done(self, event: Event) -> None:
        with self._editing() as events:
            if event in events:
                events.remove(event)

    def repair(self) -> None:
        """Make sure that there is a queue which can be read."""
        with self._editing():
            pass

    @contextmanager
    def _editing(self) -> Iterator[list[Event]]:
        with FileLock(self._path.with_suffix(".lock")):
            events = load(self._path, list[Event], repair=True) or []
            yield events
            save(self._path, events)
