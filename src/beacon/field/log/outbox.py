"""The trigger lane: what may leave this node for other systems, written in the transaction of its cause."""

import hashlib
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

from beacon.field.log.records import Record

# Bookkeeping such as `version` changes with every proposal, and is no news to another system.
_NEWS = {"fields", "status", "stage", "flags"}


@dataclass(frozen=True)
class Trigger:
    """A record that stands has appeared or changed, or has stopped standing; then `record` is `None`."""

    seq: int
    record_uuid: str
    kind: str
    record: Record | None

    @property
    def action(self) -> Literal["upsert", "withdraw"]:
        """What the far side should do."""
        return "upsert" if self.record else "withdraw"


def outgoing(record: Record) -> Record:
    """A standing record without anything that no person has confirmed."""
    return record.model_copy(update={"proposal": None, "urgency": None})


def publish(db: Connection, record: Record) -> None:
    """Add to the lane if the record differs from what last went there."""
    digest = hashlib.blake2b(record.model_dump_json(include=_NEWS).encode(), digest_size=16).digest()
    last = db.execute(
        "SELECT digest FROM outbox WHERE record_uuid = ? ORDER BY seq DESC LIMIT 1", (record.event_uuid,)
    ).fetchone()
    before, now = last["digest"] if last else None, digest if record.stands else None
    if before != now:
        db.execute(
            "INSERT INTO outbox (record_uuid, kind, digest, record) VALUES (?, ?, ?, ?)",
            (record.event_uuid, record.kind, now, outgoing(record).model_dump_json() if record.stands else None),
        )


def triggers_after(db: Connection, seq: int, limit: int) -> list[Trigger]:
    """The lane's entries past a cursor, oldest first."""
    rows = db.execute("SELECT * FROM outbox WHERE seq > ? ORDER BY seq LIMIT ?", (seq, limit))
    return [
        Trigger(
            row["seq"], row["record_uuid"], row["kind"], row["record"] and Record.model_validate_json(row["record"])
        )
        for row in rows
    ]
