"""Following a lane with a durable cursor: a crash or an outage delays delivery and loses nothing."""

import logging
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from beacon.field.background import Backoff, Worker
from beacon.field.log.records import View
from beacon.field.log.store import Log

FIRST_RETRY_S = 0.25
LONGEST_RETRY_S = 30.0

logger = logging.getLogger(__name__)


class Entry(Protocol):
    """Anything with a place on a lane."""

    @property
    def seq(self) -> int: ...


E = TypeVar("E", bound=Entry)


class FollowerStatus(View):
    """How far a follower has come."""

    name: str
    cursor: int
    error: str | None
    """Why the last delivery failed, while it is being retried."""


class Follower(Generic[E]):
    """Hands a lane's entries to `deliver`, in order and at least once, on a thread of its own.

    `lane` is `log.sync_lane` or `log.trigger_lane`. If `deliver` raises, it gets the same entries again later.
    """

    def __init__(
        self,
        log: Log,
        name: str,
        lane: Callable[[int, int], list[E]],
        deliver: Callable[[Sequence[E]], None],
        batch_size: int = 100,
    ) -> None:
        self.name = name
        self._log = log
        self._lane = lane
        self._deliver = deliver
        self._batch_size = batch_size
        self._error: str | None = None
        self._worker = Worker(f"follower-{name}", self._follow)

    def cursor(self) -> int | None:
        """The last `seq` delivered; `None` for a follower that has never moved."""
        with self._log.database.read() as db:
            row = db.execute("SELECT seq FROM cursors WHERE name = ?", (self.name,)).fetchone()
        return int(row["seq"]) if row else None

    def move_to(self, seq: int) -> None:
        """Set the cursor, as a new link does that has no use for all history."""
        with self._log.database.write() as db:
            db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (self.name, seq))

    def status(self) -> FollowerStatus:
        """Where it stands."""
        return FollowerStatus(name=self.name, cursor=self.cursor() or 0, error=self._error)

    def start(self) -> None:
        """Begin to follow."""
        self._worker.start()

    def stop(self) -> None:
        """Stop following. A delivery that hangs is left behind, and is made again after the next start."""
        self._worker.stop(patience_s=5)

    def _follow(self) -> None:
        stop_listening = self._log.pulse.listen(self._worker.wake)
        backoff = Backoff(FIRST_RETRY_S, LONGEST_RETRY_S)
        while not self._worker.stopped:
            try:
                entries = self._lane(self.cursor() or 0, self._batch_size)
                if entries:
                    self._deliver(entries)
                    self.move_to(entries[-1].seq)
            except Exception as error:  # noqa: BLE001 - reported in the status, and retried
                self._error, delay = str(error) or type(error).__name__, backoff.next()
                logger.warning("follower %s will retry in %.1f s: %s", self.name, delay, self._error)
                self._worker.pause(delay)
                continue
            self._error = None
            backoff.reset()
            if not entries:
                self._worker.wait()
        stop_listening()
