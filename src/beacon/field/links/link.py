"""What the links to other systems have in common: when they run, how they recover, and how they stand."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import ExitStack
from typing import ClassVar, Literal

from beacon.core.errors import BeaconError, StorageError
from beacon.field.background import Backoff, Worker
from beacon.field.forms import Kind
from beacon.field.links.board import Board
from beacon.field.links.deliveries import Deliveries, Delivery, SetAside
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import View
from beacon.field.log.store import Log
from beacon.field.settings import Settings
from beacon.field.times import Instant, utc_now

FIRST_RETRY_S = 0.25
LONGEST_RETRY_S = 10.0
MOST_SHOWN = 100
PATIENCE_S = 1.0
"""At a stop, a call that hangs for longer is left behind, and its record stays due."""

LinkName = Literal["tak", "aip"]
State = Literal["not_configured", "silent", "waiting", "connecting", "connected", "down", "error"]

WAITING = "it runs while `beacon serve` does"
_SILENT = "an exercise database sends nothing unless BEACON_LINKS_IN_EXERCISE=1"

logger = logging.getLogger(__name__)


class Outage(BeaconError):
    """The far side cannot be used now. Nothing is lost, and the link tries again."""

    status = 502

    def __init__(self, cause: str, retry_after_s: float = 0) -> None:
        super().__init__(cause)
        self.retry_after_s = retry_after_s


class Refused(BeaconError):
    """One record cannot be delivered as it is."""


class Condition(View):
    """How a link stands."""

    state: State = "not_configured"
    """`silent` in an exercise; `waiting` for a server to run it; `down` in an outage; `error` for a bad set-up."""
    detail: str | None = None
    since: Instant | None = None


class LinkStatus(Condition):
    """A link, and what it has yet to deliver."""

    name: LinkName
    connected: bool
    backlog: int
    """How many records wait to be sent."""
    set_aside_count: int
    set_aside: list[SetAside]
    """The first 100."""


class Link(ABC):
    """A service that keeps `_run` going, with backoff, for as long as the link is set up and may speak."""

    name: ClassVar[LinkName]
    kinds: ClassVar[Collection[Kind]]
    """What the far side is told of. No link carries calls for fire."""

    def __init__(self, log: Log, catalogue: Catalogue, settings: Settings, destination: str | None) -> None:
        """`destination` tells one far side from another; without one the link is not set up."""
        self._worker = Worker(self.name, self._supervise)
        self._backoff = Backoff(FIRST_RETRY_S, LONGEST_RETRY_S)
        self.deliveries = Deliveries(log, catalogue, self.name, self.kinds, self._wake)
        self._log = log
        self._catalogue = catalogue
        self._settings = settings
        self._destination = destination
        self._board = Board(log.database.path, self.name, Condition)
        self._condition: Condition | None = None
        """Set while this process runs the link."""
        self._posting = threading.Lock()
        self._running = ExitStack()

    def start(self) -> None:
        """Run the link, if it is set up and may speak."""
        if not self._destination or self._silent():
            return
        self.deliveries.begin(self._destination)
        self._running.enter_context(self._board.tend())
        self._condition = Condition(state="connecting", since=utc_now())
        self._board.post(self._condition)
        self.deliveries.follower.start()
        self._running.callback(self.deliveries.follower.stop)
        self._worker.start()
        self._running.callback(self._worker.stop, PATIENCE_S)

    def stop(self) -> None:
        """Close the link. What it owes is kept."""
        self._running.close()
        self._condition = None

    def condition(self) -> Condition:
        """How it stands, whichever process runs it. This never fails."""
        if condition := self._condition:
            return condition
        if self._board.tended():
            return self._board.read()
        if not self._destination:
            return Condition()
        try:
            if self._silent():
                return Condition(state="silent", detail=_SILENT)
        except StorageError as error:
            return Condition(state="error", detail=str(error))
        return Condition(state="waiting", detail=WAITING)

    def status(self) -> LinkStatus:
        """Its condition, its backlog and what it has set aside."""
        condition = self.condition()
        count, set_aside = self.deliveries.set_aside(MOST_SHOWN)
        return LinkStatus(
            **dict(condition),
            name=self.name,
            connected=condition.state == "connected",
            backlog=0 if condition.state in ("not_configured", "silent") else self.deliveries.backlog(),
            set_aside_count=count,
            set_aside=set_aside,
        )

    @abstractmethod
    def _run(self) -> None:
        """Work for as long as `_wanted`. Raise `Outage` if the far side fails, another `BeaconError` for the set-up."""

    def _wake(self) -> None:
        """Have `_run` look at what is due. Any thread may call this, and it must not block."""
        self._worker.wake()

    def _wanted(self) -> bool:
        return not (self._worker.stopped or self._silent())

    def _due(self, limit: int) -> list[Delivery]:
        # One view for both: `beacon seed` can make an empty database an exercise one under a running link.
        with self._log.database.read():
            return self.deliveries.due(limit) if self._wanted() else []

    def _post(self, state: State, detail: str | None = None) -> None:
        with self._posting:
            last = self._condition or Condition()
            if self._worker.stopped or (last.state, last.detail) == (state, detail):
                return
            since = last.since if last.state == state else utc_now()
            self._condition = Condition(state=state, detail=detail, since=since)
            self._board.post(self._condition)
        if state in ("down", "error"):
            logger.warning("the %s link is not working: %s", self.name, detail)

    def _silent(self) -> bool:
        return self._log.exercise and not self._settings.links_in_exercise

    def _supervise(self) -> None:
        while not self._worker.stopped:
            asked_to_wait = 0.0
            try:
                self._run()
                return self._post("silent", _SILENT)  # It ends by itself only for that, or once it is stopped.
            except Outage as outage:
                asked_to_wait = outage.retry_after_s
                self._post("down", str(outage))
            except BeaconError as error:
                self._post("error", str(error))
            except Exception as error:
                if not self._worker.stopped:
                    logger.exception("the %s link failed", self.name)
                self._post("error", f"it failed with {error!r}, and will start again")
            self._worker.pause(max(asked_to_wait, self._backoff.next()))
        return None
