"""Keeping a stream's pending cards true, although their cautions change without any event about them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from beacon.field.log import picture
from beacon.field.log.picture import Changes, State
from beacon.field.log.records import Record
from beacon.field.node import Node

Warnings = frozenset[tuple[str, tuple[str, ...]]]
"""The warnings of each card, by its id."""


@dataclass(frozen=True)
class Held:
    """What a client of `/state/stream` holds."""

    limit: int
    seq: int | None
    warnings: Warnings = frozenset()
    checked: int = 0
    """The second in which its cards were last looked at."""


def lacking(node: Node, held: Held) -> tuple[Held, State | Changes | None]:
    """What a client lacks, if anything, and what it holds with that."""
    second = int(time.monotonic())
    with node.log.database.read():
        changes = None if held.seq is None else picture.changes(node.log, held.seq)
        if changes is None:
            state = node.state(held.limit)
            return Held(held.limit, state.seq, _warnings(state.pending), second), state
        records = node.analysis.cautions.added(changes.records)
        changed = {record.event_uuid for record in records}
        warnings = frozenset(card for card in held.warnings if card[0] not in changed) | _warnings(records)
        if second != held.checked:
            warnings, outdated = _rechecked(node, held.limit, warnings)
            records += outdated
    news = changes.model_copy(update={"records": records}) if records or changes.seq != held.seq else None
    return replace(held, seq=changes.seq, warnings=warnings, checked=second), news


def _rechecked(node: Node, limit: int, warnings: Warnings) -> tuple[Warnings, list[Record]]:
    """The cards that the client has with other warnings. One that resumed may have any that cautions apply to."""
    stored, sent = picture.pending(node.log, limit), dict(warnings)
    cards = node.analysis.cautions.added(stored)
    return _warnings(cards), [
        card
        for plain, card in zip(stored, cards, strict=True)
        if tuple(card.warnings) != sent.get(card.event_uuid, tuple(plain.warnings) if card.kind == "medevac" else None)
    ]


def _warnings(records: Iterable[Record]) -> Warnings:
    return frozenset((record.event_uuid, tuple(record.warnings)) for record in records if record.urgency is not None)
