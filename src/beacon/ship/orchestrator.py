"""The main loop: handle events, look at the forge, dispatch."""

import asyncio
import time
from contextlib import suppress

from beacon.core.errors import BeaconError, StorageError
from beacon.ship import labels
from beacon.ship.agents.crew import all_jobs
from beacon.ship.context import Context
from beacon.ship.dispatch import Dispatcher
from beacon.ship.events import Event
from beacon.ship.folder import Folder
from beacon.ship.forges.forge import ForgeError
from beacon.ship.machine import OUTAGE_S, Machine, move
from beacon.ship.reconcile import Reconciler
from beacon.ship.state import Stage

STOP_GRACE_S = 15
_TICK_S = 0.2


class Orchestrator:
    """Cancelling `run` is how it is stopped."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._machine = Machine(context)
        self._dispatcher = Dispatcher(context, self._machine)
        self._reconciler = Reconciler(context, self._machine)
        self._next_sync = 0.0
        self._saved = ""
        self._outage: tuple[float, BeaconError] | None = None

    async def run(self, until_idle: bool) -> None:
        context = self._context
        try:
            await self._reconciler.recover()
            self._next_sync = time.monotonic() + context.config.poll_ms / 1000
            confirmed = False
            while True:
                context.changed.clear()
                await self._catch_up()
                self._turn()
                if until_idle and self._idle():
                    if confirmed:
                        return
                    confirmed, self._next_sync = True, 0  # One more look, for what was labelled meanwhile.
                    continue
                confirmed = False
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TICK_S):
                        await context.changed.wait()
        finally:
            await self._stop()

    def _turn(self) -> None:
        self._machine.turn()
        self._dispatcher.turn()
        self._machine.turn()
        if (state := self._context.state.model_dump_json(exclude={"updated_at"})) != self._saved:
            self._saved = state
            self._context.save()

    def _idle(self) -> bool:
        if self._machine.busy or self._dispatcher.checkpoint or self._context.merging.locked():
            return False
        if self._outage and time.monotonic() - self._outage[0] > OUTAGE_S:
            raise self._outage[1]
        return not (self._outage or self._context.queue.pending())

    async def _catch_up(self) -> None:
        """With the forge out of reach, events stay in the queue and only their effect on the state is had."""
        context = self._context
        events = context.queue.pending()
        for event in events:
            if event.type in ("pause", "resume", "skip"):
                event.apply(context.state)
        if time.monotonic() < self._next_sync and (self._outage or not events):
            return
        try:
            for event in events:
                await self._handle(event)
            await self._reconciler.sync()
        except StorageError:
            raise
        except BeaconError as error:
            if not self._outage:
                context.tell(f"Waiting for the forge: {error}")
            self._outage = (self._outage[0] if self._outage else time.monotonic(), error)
        else:
            self._outage = None
            for event in events:
                context.queue.done(event)
        self._next_sync = time.monotonic() + context.config.poll_ms / 1000

    async def _handle(self, event: Event) -> None:
        """Most events only say that something has happened. The look at the forge that follows finds out what."""
        context, number = self._context, event.number
        if event.type in ("pause", "resume"):
            context.tell("Paused: no agent will be started" if event.type == "pause" else "Resumed")
        elif event.type == "webhook_parse_failure":
            context.tell("The webhook's messages cannot be read, so changes are found only by polling")
        elif number:
            try:
                await self._handle_for(number, event)
            except ForgeError as error:  # Asking again would get the same answer, and hold up the queue.
                context.tell(f"The event {event.type} for #{number} was refused: {error}")
        event.apply(context.state)

    async def _handle_for(self, number: int, event: Event) -> None:
        context, record = self._context, self._context.state.issues.get(number)
        self._machine.wake(number)
        issue = await context.forge.issue(number)
        if not issue or issue.is_pull or not issue.open:
            if event.type in ("skip", "retry", "force_dispatch"):
                context.tell(f"There is no open issue #{number}")
        elif event.type == "skip":
            await context.forge.relabel(number, labels.SKIPPED)
        elif event.type in ("retry", "force_dispatch"):
            if record and record.state is Stage.BLOCKED:
                await self._machine.halt(number)  # Or its label could be put back.
            ready = context.config.ready_label if event.type == "force_dispatch" else None
            await context.forge.relabel(number, ready, (labels.BLOCKED, labels.DONE, labels.SKIPPED))
            event.apply(context.state)
            if ready:
                await self._reconciler.sync()
                if record := context.state.issues.get(number):
                    record.forced = True
        elif event.type == "blocked" and record and not record.finished:
            await self._machine.halt(number)
            move(context, record, Stage.BLOCKED, "an event in the queue said so")

    async def _stop(self) -> None:
        """Interrupt the agents, and mark their issues as paused. The next start takes them up where they were."""
        context = self._context
        if checkpoint := self._dispatcher.checkpoint:
            checkpoint.cancel()
            await asyncio.wait([checkpoint])
        await self._machine.halt(*context.state.issues)
        running = [record for record in context.state.issues.values() if context.crew.job(record.number).alive]
        await stop_jobs(context.folder)
        for record in running:
            move(context, record, Stage.PAUSED, "Beacon was stopped")
        try:
            async with asyncio.timeout(5 + 2 * len(running)):
                for record in running:
                    await context.forge.relabel(record.number, labels.PAUSED)
        except (BeaconError, TimeoutError) as error:
            context.tell(f"Not every issue could be labelled as paused: {str(error) or 'the forge is slow'}")


async def stop_jobs(folder: Folder) -> None:
    """Interrupt whatever is running, and kill what is left of it after the grace."""
    await asyncio.gather(*(job.stop(STOP_GRACE_S) for job in all_jobs(folder)))
