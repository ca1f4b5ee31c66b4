"""How many questions a workspace takes at once."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from beacon.core.errors import Busy
from beacon.memory.settings import MemorySettings


class Queue:
    """First come, first served."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: deque[object] = deque()

    def __len__(self) -> int:
        """The questions that are running or waiting."""
        return len(self._line)

    @contextmanager
    def turn(self, settings: MemorySettings, wait_s: float) -> Iterator[bool]:
        """Wait for a place among those that run. Yields whether one came in time."""
        width = settings.memory_max_parallel_queries if settings.memory_concurrency == "parallel" else 1
        ticket = object()
        with self._changed:
            if len(self._line) >= settings.memory_max_queue_size:
                raise Busy(f"the queue is full, with {len(self._line)} questions: ask again when they are answered")
            self._line.append(ticket)
        try:
            with self._changed:
                admitted = self._changed.wait_for(lambda: self._line.index(ticket) < width, max(wait_s, 0))
            yield admitted
        finally:
            with self._changed:
                self._line.remove(ticket)
                self._changed.notify_all()
