"""A message as it was received, with what became of it."""

from collections.abc import Iterable
from typing import Literal

from beacon.field.forms import Span
from beacon.field.log.history import History
from beacon.field.log.payloads import Doubt, Handled, Read, Received, Statement
from beacon.field.log.records import View
from beacon.field.times import Instant


class Report(View):
    """One stored message."""

    report_uuid: str
    text: str
    sender: str | None
    """As given with the message."""
    speaker: str | None
    """The sender, else whoever the text says it is from."""
    reported_at: Instant
    received_at: Instant
    client_id: str | None
    source: str
    batch: str | None
    state: Literal["stored", "inbox", "done"]
    """`stored` until it is read; `inbox` while some of it went into no record and nobody has dealt with it."""
    engine: str | None
    created: list[str]
    """The records that it made."""
    changed: list[str]
    """The earlier records that it amended, cancelled or flagged."""
    questions: list[Statement]
    answer: str | None = None
    """A model's answer to it."""
    doubts: list[Doubt]
    unread: list[Span]
    warnings: list[str]
    handled_by: str | None
    note: str | None


def fold_report(history: History) -> Report | None:
    """The report; `None` until its text has arrived. Records add up over readings; the rest is the last one's."""
    receipts, handlings = history.of(Received), history.of(Handled)
    if not receipts:
        return None
    receipt, readings = receipts[0], [step.payload for step in history.of(Read)]
    last = readings[-1] if readings else Read(engine="")
    created, changed = _once(read.created for read in readings), _once(read.changed for read in readings)
    understood = (created or changed or last.questions or last.answer) and not (last.unread or last.doubts)
    return Report(
        report_uuid=receipt.content.subject,
        text=receipt.payload.text,
        sender=receipt.payload.sender,
        speaker=receipt.payload.sender or last.sender,
        reported_at=receipt.payload.reported_at,
        received_at=receipt.content.at,
        client_id=receipt.payload.client_id,
        source=receipt.payload.source,
        batch=receipt.payload.batch,
        state="stored" if not readings else "done" if understood or handlings else "inbox",
        engine=last.engine or None,
        created=created,
        changed=changed,
        questions=last.questions,
        answer=last.answer,
        doubts=last.doubts,
        unread=last.unread,
        warnings=last.warnings,
        handled_by=handlings[0].content.by if handlings else None,
        note=handlings[0].payload.note if handlings else None,
    )


def _once(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))
