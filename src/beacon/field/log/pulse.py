"""Telling listeners that the log has grown, whichever process wrote to it."""

import logging
import threading
from collections.abc import Callable

from beacon.core.errors import StorageError

# SQLite cannot announce another process's commit, so one thread looks. This process's own are announced at once.
WATCH_INTERVAL_S = 0.02

logger = logging.getLogger(__name__)


class Pulse:
    """Listeners only wake something up: they run on the writer's thread, and must neither block nor write."""

    def __init__(self, head: Callable[[], int]) -> None:
        self._head = head
        self._listeners: list[Callable[[], None]] = []
        self._stopped = threading.Event()
        self._watcher: threading.Thread | None = None
        self._starting = threading.Lock()

    def listen(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` after each commit, and now and then without one. Returns what ends that."""
        self._listeners.append(listener)
        with self._starting:
            if self._watcher is None:
                self._watcher = threading.Thread(target=self._watch, name="log-watcher", daemon=True)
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
        self._stopped.set()
        if self._watcher:
            self._watcher.join()

    def _watch(self) -> None:
        known = None
        while not self._stopped.wait(WATCH_INTERVAL_S):
            try:
                head = self._head()
            except StorageError as error:
                logger.warning("%s", error)
                self._stopped.wait(1)
                continue
            if head != known:
                known = head
                self.beat()
