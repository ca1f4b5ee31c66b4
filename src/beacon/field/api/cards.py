"""Keeping a stream's pending cards true, although their cautions change without any event about them."""

import asyncio
from collections.abc import Callable

from beacon.field.log import picture
from beacon.field.log.picture import Changes, State
from beacon.field.log.records import Record
from beacon.field.node import Node

RECHECK_S = 1.0


class CardFeed:
    """What one client of `/state/stream` lacks."""

    def __init__(self, node: Node, limit: int) -> None:
        self._node = node
        self._limit = limit
        self._due = False
        self._sent: dict[str, list[str]] = {}
        """The warnings of each card, as the client has them."""

    def listen(self, wake: Callable[[], None]) -> Callable[[], None]:
        """Call `wake` after each commit, and whenever the cards are due to be looked at again."""
        loop = asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def tick() -> None:
            nonlocal timer
            self._due, timer = True, loop.call_later(RECHECK_S, tick)
            wake()

        timer = loop.call_later(RECHECK_S, tick)
        stop_listening = self._node.log.pulse.listen(wake)

        def stop() -> None:
            timer.cancel()
            stop_listening()

        return stop

    def news(self, seq: int | None) -> State | Changes | None:
        """What a client that holds `seq` lacks, if anything."""
        node = self._node
        with node.log.database.read():
            changes = None if seq is None else picture.changes(node.log, seq)
            if changes is None:
                state = node.state(self._limit)
                self._sent = {record.event_uuid: record.warnings for record in state.pending}
                return state
            records = self._noted(node.analysis.cautions.added(changes.records))
            if self._due:
                self._due = False
                records += self._noted(self._rechecked())
        return changes.model_copy(update={"records": records}) if records or changes.seq != seq else None

    def _rechecked(self) -> list[Record]:
        """The cards that the client has with other warnings. One that resumed may have any that cautions apply to."""
        stored = picture.pending(self._node.log, self._limit)
        return [
            card
            for plain, card in zip(stored, self._node.analysis.cautions.added(stored), strict=True)
            if card.warnings != self._sent.get(card.event_uuid, plain.warnings if card.kind == "medevac" else None)
        ]

    def _noted(self, records: list[Record]) -> list[Record]:
        for record in records:
            if record.urgency is None:
                self._sent.pop(record.event_uuid, None)
            else:
                self._sent[record.event_uuid] = record.warnings
        return records
