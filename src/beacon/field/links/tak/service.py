"""The TAK link as a part of a node."""

import asyncio
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from beacon.field.intake.desk import Desk, Reply
from beacon.field.links.board import Board
from beacon.field.links.link import Link, LinkStatus, Refused
from beacon.field.links.tak.identity import Identity
from beacon.field.links.tak.incoming import Intake
from beacon.field.links.tak.positions import Positions, Sightings
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.store import Log
from beacon.field.settings import Settings
from beacon.field.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from beacon.field.links.tak.gateway import Gateway
    from beacon.field.links.tak.wire import Wire

BATCH = 50
TICK_S = 0.25
# A server that refuses a certificate, like a closed UDP port, says so only after the first event.
PROBATION_S = 0.15
STEADY_AFTER_S = 5.0
PRESENCE_EVERY_S = 30.0
REPEAT_EVERY_S = {"udp": 60.0, "tcp": 300.0, "tls": 300.0}
GREET_EVERY_S = 3.0
SETTLED_AFTER = timedelta(minutes=1)
"""Twice the time in which a dead connection is noticed."""


class TakStatus(LinkStatus, Sightings):
    """The link, and where TAK's users and markers are."""


class Tak(Link):
    """TAK acknowledges nothing, so each new connection repeats what the last one may have lost."""

    name = "tak"
    kinds = ("medevac", "reroute", "event")

    def __init__(
        self,
        log: Log,
        catalogue: Catalogue,
        desk: Desk,
        tools: Toolbox,
        settings: Settings,
        read: Callable[[str, str], Reply],
    ) -> None:
        """`read` has the stored message with this id read, in this name, by the node's engine."""
        destination = settings.tak_url or settings.tak_package
        super().__init__(log, catalogue, settings, str(destination) if destination else None)
        self._intake = Intake(log, catalogue, desk, tools)
        self._read = read
        self._sightings = Board(log.database.path, "tak-positions", Sightings)
        self._rouse: Callable[[], object] = lambda: None

    def picture(self) -> TakStatus:
        """The link's status with the positions that it has heard."""
        return TakStatus(**dict(self.status()), **dict(self._sightings.read().current()))

    @cached_property
    def _gateway(self) -> "Gateway":
        from beacon.field.links.tak.gateway import Gateway  # It brings in pytak, which no plain command needs.

        log, catalogue = self._log, self._catalogue
        identity, positions = Identity.of(self._settings, log.exercise), Positions(self._sightings)
        return Gateway(log, catalogue, identity, self._intake, positions, self.deliveries, self._read, self._wake)

    def stop(self) -> None:
        super().stop()
        if gateway := vars(self).pop("_gateway", None):
            gateway.chat.close()

    def _wake(self) -> None:
        with suppress(RuntimeError):  # The loop of the last connection has closed.
            self._rouse()

    def _run(self) -> None:
        warnings.filterwarnings("ignore", module="pytak")  # It asks for extras that only its enrolment needs.
        asyncio.run(self._until_unwanted())

    async def _until_unwanted(self) -> None:
        session = asyncio.create_task(self._session())
        while not session.done() and self._wanted():
            await asyncio.wait([session], timeout=TICK_S)
        if session.done():
            session.result()

    async def _session(self) -> None:
        from beacon.field.links.tak.wire import Endpoint, connected

        endpoint = Endpoint.of(self._settings)
        async with connected(endpoint) as wire:
            speaking = self._speak(wire, str(endpoint), REPEAT_EVERY_S[endpoint.scheme])
            tasks = [asyncio.create_task(self._listen(wire)), asyncio.create_task(speaking)]
            try:
                await asyncio.gather(*tasks)
            finally:
                for task in tasks:
                    task.cancel()
                self._gateway.positions.post()

    async def _listen(self, wire: "Wire") -> None:
        while True:
            for data in await wire.receive():
                await self._gateway.take(data)
            await asyncio.sleep(0)  # A flood must not keep a MEDEVAC from leaving.

    async def _speak(self, wire: "Wire", address: str, repeat_every_s: float) -> None:
        gateway, loop, woken = self._gateway, asyncio.get_running_loop(), asyncio.Event()
        self._rouse = lambda: loop.call_soon_threadsafe(woken.set)
        await wire.send(gateway.composer.presence())
        await asyncio.sleep(PROBATION_S)
        await asyncio.to_thread(self.deliveries.unsettle)
        # A MEDEVAC that is set aside has gone as chat, which the last connection may have lost too.
        await asyncio.to_thread(self.deliveries.retry)
        gateway.newcomer = False
        await asyncio.to_thread(gateway.drawings.repeat_medevacs)
        self._post("connected", address)
        opened = present = repeated = time.monotonic()
        while True:
            woken.clear()
            busy = await self._send_due(wire)
            gateway.positions.post()
            now = time.monotonic()
            if now - opened > STEADY_AFTER_S:
                self._backoff.reset()
            if now - present > PRESENCE_EVERY_S:
                present = now
                await wire.send(gateway.composer.presence())
                await asyncio.to_thread(self.deliveries.settle, SETTLED_AFTER)
            if now - repeated > (GREET_EVERY_S if gateway.newcomer else repeat_every_s):
                repeated, gateway.newcomer = now, False
                await asyncio.to_thread(gateway.drawings.repeat_medevacs)
            with suppress(TimeoutError):
                async with asyncio.timeout(0 if busy else TICK_S):
                    await woken.wait()

    async def _send_due(self, wire: "Wire") -> bool:
        """Returns whether more may be due."""
        due, written = self._due(BATCH), []
        for delivery in due:
            try:
                for event in self._gateway.drawings.events(delivery):
                    await wire.send(event)
                written.append(delivery)
            except Refused as refusal:
                await asyncio.to_thread(self.deliveries.refused, delivery, str(refusal))
        if written:
            await asyncio.to_thread(self.deliveries.written, written)
        replies = self._gateway.chat.replies
        while replies:
            with suppress(Refused):  # The message is stored and read; only its read-back is too long for UDP.
                await wire.send(replies[0])
            replies.popleft()
        return bool(due)
