"""Flagging a record that repeats the one before it, whichever nodes logged the two and in whatever order."""

from datetime import timedelta
from sqlite3 import Connection, Row

from beacon.field.log.records import LIVE, Record
from beacon.field.times import micros

WINDOW = timedelta(minutes=30)


def likeness(record: Record) -> str | None:
    """A key that reports of the same thing share; `None` for a record that no longer counts."""
    parts = record.form().likeness() if record.status in LIVE else None
    return "|".join(map(str, (record.kind, *parts))) if parts else None


def flagged(db: Connection, record: Record, key: str | None) -> Record:
    """The record with `duplicate_of`, and its warning, as the stored records now have it."""
    row = key and db.execute(
        "SELECT uuid, report_uuid, json_extract(json, '$.fields.grid') AS grid FROM records"
        " WHERE likeness = ? AND (reported_at, uuid) < (?, ?) AND reported_at >= ?"
        " ORDER BY reported_at DESC, uuid DESC LIMIT 1",
        (key, micros(record.reported_at), record.event_uuid, micros(record.reported_at - WINDOW)),
    ).fetchone()  # fmt: skip
    earlier = row["uuid"] if row and not _is_distinct(record, row) else None
    if earlier == record.duplicate_of:
        return record
    warnings = [text for text in record.warnings if text not in _warning(record.duplicate_of)] + _warning(earlier)
    return record.model_copy(update={"duplicate_of": earlier, "warnings": warnings})


def reflag_next(db: Connection, key: str, reported_at: int, uuid: str, seq: int) -> None:
    """Look again at the one record whose predecessor may have changed with the record at this place."""
    row = db.execute(
        "SELECT id, json FROM records WHERE likeness = ? AND (reported_at, uuid) > (?, ?)"
        " ORDER BY reported_at, uuid LIMIT 1",
        (key, reported_at, uuid),
    ).fetchone()
    if row is None:
        return
    record = Record.model_validate_json(row["json"])
    if (again := flagged(db, record, key)) is not record:
        db.execute(
            "UPDATE records SET json = ?, changed_seq = max(changed_seq, ?) WHERE id = ?",
            (again.model_dump_json(), seq, row["id"]),
        )


def _is_distinct(record: Record, earlier: Row) -> bool:
    """A person has said so, one message gave both, or their figures agree only in different 100 km squares."""
    squares = {
        grid.rstrip("0123456789") for grid in (record.fields.get("grid"), earlier["grid"]) if isinstance(grid, str)
    }
    together = record.report_uuid is not None and record.report_uuid == earlier["report_uuid"]
    return earlier["uuid"] in record.distinct_from or together or len(squares) > 1


def _warning(earlier: str | None) -> list[str]:
    return [f"likely a duplicate of {earlier[:8]}"] if earlier else []
