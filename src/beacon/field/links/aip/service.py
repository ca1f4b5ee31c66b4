"""The Foundry link as a part of a node."""

import logging
import threading
import time
from functools import cached_property

from beacon.core.errors import BeaconError
from beacon.field.links.aip.entities import Entity, Layer, entity
from beacon.field.links.aip.foundry import Astray, Fault, Foundry, Throttled
from beacon.field.links.aip.mapping import EntityKind, EntityType, Ontology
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
MOST_OF_A_TYPE = 10_000
PAGE_ATTEMPTS = 5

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
        self._woken, self._asked, self._refreshed = threading.Event(), threading.Event(), threading.Event()
        self._refreshed_at = -FRESH_FOR_S
        self._pushing_fails = False
        """While it does, a listing that succeeds does not make the link connected."""
        self._resting: dict[str, float] = {}
        """Until when each record that Foundry failed on lets the others go first."""

    def start(self) -> None:
        super().start()
        if self._condition:
            threading.Thread(target=self._keep_fresh, name="aip-entities", daemon=True).start()

    def stop(self) -> None:
        super().stop()
        self._asked.set()

    def entities(self) -> Entities:
        """Units, orders and bases. This waits a moment for fresh ones, and never for a Foundry that hangs."""
        if self._condition and time.monotonic() - self._refreshed_at > FRESH_FOR_S:
            self._refreshed.clear()
            self._asked.set()
            self._refreshed.wait(LONGEST_WAIT_S)
        state = self.condition().state
        layer = Layer() if state in ("not_configured", "silent") else self._layer.read()
        age_s = layer.fetched_at and round((utc_now() - layer.fetched_at).total_seconds(), 1)
        return Entities(**dict(layer), connected=state == "connected", age_s=age_s)

    @cached_property
    def _pusher(self) -> Foundry:
        return Foundry(self._settings)

    def _wake(self) -> None:
        self._woken.set()

    def _run(self) -> None:
        try:
            while self._wanted():
                self._woken.clear()
                if delivery := self._next():
                    self._push_all(delivery)
                else:
                    self._pushing_fails = False
                    self._woken.wait(LOOK_EVERY_S)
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
                self._recovered()
                self._post("connected", foundry.address)
            delivery = self._next()

    def _next(self) -> Delivery | None:
        self._resting = {uuid: until for uuid, until in self._resting.items() if until > time.monotonic()}
        due = self._due(len(self._resting) + 1)
        return min(due, key=lambda delivery: self._resting.get(delivery.uuid, 0), default=None)

    def _keep_fresh(self) -> None:
        foundry = None
        while not self._stopped.is_set():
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
            self._asked.clear()
            self._refreshed.set()
            if not self._stopped.is_set():
                self._asked.wait(wait_s)

    def _refresh(self, foundry: Foundry) -> None:
        sources = {k: each for k, each in Ontology.load(self._settings.aip_mapping).entities.items() if each.read}
        entities: list[Entity] = []
        problems = []
        for kind, source in sources.items():
            try:
                found = self._read(foundry, kind, source)
            except (Refused, Astray) as refusal:
                problems.append(f"{source.object_type}: {refusal}")
                if isinstance(refusal, Astray) and len(problems) == len(sources) and not entities:
                    raise
                continue
            if len(found) > MOST_OF_A_TYPE:
                problems.append(f"{source.object_type}: only the first {MOST_OF_A_TYPE:,} are shown")
            entities += found[:MOST_OF_A_TYPE]
        if self._wanted():
            self._layer.post(Layer(entities=entities, fetched_at=utc_now(), problems=problems))
            if sources and not self._pushing_fails:
                self._post("connected", foundry.address)

    def _read(self, foundry: Foundry, kind: EntityKind, source: EntityType) -> list[Entity]:
        found: dict[str, Entity] = {}
        tokens: set[str | None] = set()  # The last page gives none, as the first had.
        token, throttled = None, 0
        while token not in tokens and len(found) <= MOST_OF_A_TYPE and not self._stopped.is_set():
            try:
                rows, following = foundry.page(source.object_type, token)
            except Throttled as outage:
                if (throttled := throttled + 1) == PAGE_ATTEMPTS:
                    raise
                self._stopped.wait(max(outage.retry_after_s, 0.1 * 2**throttled))
                continue
            found |= {each.id: each for each in (entity(row, kind, source) for row in rows)}
            tokens.add(token)
            token, throttled = following or None, 0
        return list(found.values())
