"""Telling listeners that the log has grown, whichever process wrote to it."""

import logging
import threading
from collections.abc import Callable

from beacon.core.errors import StorageError
from beacon.field.background import Worker

# SQLite cannot announce another process's commit, so one thread looks. This process's own are announced at once.
WATCH_INTERVAL_S = 0.02

logger = logging.getLogger(__name__)


class Pulse:
    """Listeners only wake something up: they run on the writer's thread, and must neither block nor write."""

    def __init__(self, head: Callable[[], int]) -> None:
        self._head = head
        self._listeners: list[Callable[[], None]] = []
        self._watcher = Worker("log-watcher", self._watch)
        self._starting = threading.Lock()

    def listen(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` after each commit, and now and then without one. Returns what ends that."""
        self._listeners.append(listener)
        with self._starting:
            if not (self._watcher.started or self._watcher.stopped):
                self._watcher.start()
        return lambda: self._listeners.remove(listener)

    def beat(self) -> None:
        """Wake every listener."""
        for listener in list(self._listeners):
            try:
                listener()
            except Exception:
                logger.exception("a listener to the log failed")

    def stop(self) -> None:
        """End the watch."""
        self._watcher.stop()

    def _watch(self) -> None:
        known = None
        while not self._watcher.stopped:
            try:
                head = self._head()
            except StorageError as error:
                logger.warning("%s", error)
                self._watcher.pause(1)
                continue
            if head != known:
                known = head
                self.beat()
            self._watcher.pause(WATCH_INTERVAL_S)
