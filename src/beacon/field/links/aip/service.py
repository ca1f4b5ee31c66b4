"""The Foundry link as a part of a node."""

import logging
import threading
import time
from functools import cached_property

from beacon.core.errors import BeaconError
from beacon.field.background import Worker
from beacon.field.links.aip.entities import Layer
from beacon.field.links.aip.foundry import Fault, Foundry
from beacon.field.links.aip.listing import Listing
from beacon.field.links.aip.mapping import Ontology
from beacon.field.links.board import Board
from beacon.field.links.deliveries import Delivery
from beacon.field.links.link import LONGEST_RETRY_S, Link, Outage, Refused
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.store import Log
from beacon.field.settings import Settings
from beacon.field.times import utc_now

# Nothing announces that another process has asked for a retry.
LOOK_EVERY_S = 1.0
REFRESH_EVERY_S = 60.0
FRESH_FOR_S = 5.0
"""Whoever asks for the entities has them read again if they are older."""
LONGEST_WAIT_S = 3.0

logger = logging.getLogger(__name__)


class Entities(Layer):
    """The map's layer. While the link is down, it is the last that was read."""

    connected: bool
    age_s: float | None


class Aip(Link):
    """One thread pushes records and another reads entities, so that no long listing holds a MEDEVAC up."""

    name = "aip"
    kinds = ("medevac", "consumption", "event", "reroute")

    def __init__(self, log: Log, catalogue: Catalogue, settings: Settings) -> None:
        destination = settings.aip_base_url and f"{settings.aip_base_url} {settings.aip_ontology}"
        super().__init__(log, catalogue, settings, destination)
        self._layer = Board(log.database.path, "aip-entities", Layer)
        self._reader = Worker("aip-entities", self._keep_fresh)
        self._refreshed = threading.Event()
        self._refreshed_at = -FRESH_FOR_S
        """When the last reading ended, or the present one was asked for."""
        self._pushing_fails = False
        """While it does, a listing that succeeds does not make the link connected."""
        self._resting: dict[str, float] = {}
        """Until when each record that Foundry failed on lets the others go first."""

    def start(self) -> None:
        super().start()
        if self._condition:
            self._refreshed_at = time.monotonic()
            self._reader.start()
            self._running.callback(self._reader.stop, patience_s=0)

    def entities(self) -> Entities:
        """Units, orders and bases. This waits a moment for fresh ones, and never for a Foundry that hangs."""
        if self._reader.started:
            if self._refreshed.is_set() and time.monotonic() - self._refreshed_at > FRESH_FOR_S:
                self._refreshed_at = time.monotonic()
                self._refreshed.clear()
                self._reader.wake()
            self._refreshed.wait(self._refreshed_at + LONGEST_WAIT_S - time.monotonic())
        state = self.condition().state
        layer = Layer() if state in ("not_configured", "silent") else self._layer.read()
        age_s = layer.fetched_at and max(round((utc_now() - layer.fetched_at).total_seconds(), 1), 0)
        return Entities(**dict(layer), connected=state == "connected", age_s=age_s)

    @cached_property
    def _pusher(self) -> Foundry:
        return Foundry(self._settings)

    def _run(self) -> None:
        try:
            while self._wanted():
                if delivery := self._next():
                    self._push_all(delivery)
                else:
                    self._pushing_fails = False
                    self._worker.wait(LOOK_EVERY_S)
        except BaseException:
            self._pushing_fails = True
            raise

    def _push_all(self, delivery: Delivery | None) -> None:
        # Read for each burst, so that a corrected file counts for the retry that follows it.
        foundry, actions = self._pusher, Ontology.load(self._settings.aip_mapping).actions
        while delivery:
            action = next(action for kind, action in actions.items() if kind == delivery.kind)
            try:
                if action.send:
                    arguments = action.arguments(delivery, self._log.exercise, self._settings.lettering)
                    foundry.apply(action.action, arguments)
                self.deliveries.arrived(delivery)
            except Refused as refusal:
                self.deliveries.refused(delivery, str(refusal))
            except Fault:
                self._resting[delivery.uuid] = time.monotonic() + 2 * LONGEST_RETRY_S
                raise
            if action.send:
                self._pushing_fails = False
                self._backoff.reset()
                self._post("connected", foundry.address)
            delivery = self._next()

    def _next(self) -> Delivery | None:
        self._resting = {uuid: until for uuid, until in self._resting.items() if until > time.monotonic()}
        due = self._due(len(self._resting) + 1)
        return min(due, key=lambda delivery: self._resting.get(delivery.uuid, 0), default=None)

    def _keep_fresh(self) -> None:
        foundry = None
        while not self._reader.stopped:
            wait_s = LONGEST_RETRY_S
            try:
                if self._wanted():
                    foundry = foundry or Foundry(self._settings)
                    self._refresh(foundry)
                    wait_s = REFRESH_EVERY_S
            except BeaconError as error:
                self._post("down" if isinstance(error, Outage) else "error", str(error))
            except Exception:
                logger.exception("Foundry's entities could not be read")
            self._refreshed_at = time.monotonic()
            self._refreshed.set()
            self._reader.wait(wait_s)

    def _refresh(self, foundry: Foundry) -> None:
        sources = {k: each for k, each in Ontology.load(self._settings.aip_mapping).entities.items() if each.read}
        layer = Listing(foundry, self._reader).layer(sources, self._layer.read)
        if self._wanted() and not self._reader.stopped:
            self._layer.post(layer)
            if sources and not self._pushing_fails:
                self._post("connected", foundry.address)
