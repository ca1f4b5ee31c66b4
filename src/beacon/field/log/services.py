"""Running a database's background work in exactly one process."""

import logging
from pathlib import Path
from typing import Protocol

import filelock

from beacon.field.background import Worker

TAKEOVER_INTERVAL_S = 1.0

logger = logging.getLogger(__name__)


class Service(Protocol):
    """A follower, a link or anything else that works in the background."""

    def start(self) -> None: ...

    def stop(self) -> None: ...


class Services:
    """Whoever holds the lock file runs the services. Another process takes over when that one ends."""

    def __init__(self, database: Path) -> None:
        self._lock = filelock.FileLock(f"{database}.services.lock", thread_local=False)
        self._services: list[Service] = []
        self._running: list[Service] = []
        self._standby = Worker("services-standby", self._stand_by)

    @property
    def leading(self) -> bool:
        """Whether this process runs them."""
        return self._lock.is_locked

    def add(self, *services: Service) -> None:
        """Register services, before `start`."""
        self._services += services

    def start(self) -> None:
        """Run them now, or as soon as no other process does."""
        if not self._lead():
            self._standby.start()

    def stop(self) -> None:
        """Stop them, last first, and let another process lead."""
        self._standby.stop()
        while self._running:
            self._running.pop().stop()
        self._lock.release(force=True)

    def _lead(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            return False
        for service in self._services:
            service.start()
            self._running.append(service)
        return True

    def _stand_by(self) -> None:
        while not self._standby.stopped:
            if self._lead():
                logger.info("this process now runs the followers")
                return
            self._standby.pause(TAKEOVER_INTERVAL_S)
