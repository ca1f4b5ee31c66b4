"""Writing the tables that queries read. Each row is made again from all events of its subject."""

import json
import re
from collections.abc import Iterable
from sqlite3 import Connection, Row

from beacon.field.grids import spaced
from beacon.field.log import duplicates, outbox
from beacon.field.log.events import Event
from beacon.field.log.fold import fold
from beacon.field.log.history import History
from beacon.field.log.payloads import RegisterSet, payload_of
from beacon.field.log.records import Record
from beacon.field.log.reports import Report, fold_report
from beacon.field.names import unit_key
from beacon.field.times import micros

REBUILT_AT_ONCE = 2000
TABLES = ("records", "record_words", "totals", "reports", "report_words", "registers")
# Any other subject could be the start of an id, which would then name two records.
_UUID = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def history_of(db: Connection, subject: str, until_seq: int | None = None) -> History:
    """A subject's events, or those that had arrived by `until_seq`."""
    return History(_event(row) for row in _rows(db, subject) if until_seq is None or row["seq"] <= until_seq)


def project(db: Connection, subjects: Iterable[str], at_hand: Iterable[Event] = ()) -> None:
    """Bring the rows of records and reports up to date, and the trigger lane with them.

    Events that are `at_hand` need not be decoded again.
    """
    record_words, report_words = [], []
    decoded = {event.body: event for event in at_hand}
    for subject in filter(_UUID.fullmatch, subjects):
        rows = _rows(db, subject)
        history = History(decoded.get(row["body"]) or _event(row) for row in rows)
        if record := fold(history):
            record_words.append((_store_record(db, record, rows[0]["seq"], rows[-1]["seq"]), _words(record)))
        if report := fold_report(history):
            report_words.append((_store_report(db, report, any(row["local"] for row in rows)), report.text))
    # Last, because SQLite flushes a full-text index before each statement that fires triggers.
    db.executemany("INSERT OR REPLACE INTO record_words (rowid, text) VALUES (?, ?)", record_words)
    db.executemany("INSERT OR REPLACE INTO report_words (rowid, text) VALUES (?, ?)", report_words)


def project_register(db: Connection, event: Event) -> None:
    """Keep the value whose author had seen the most; the id breaks ties. That needs no history."""
    payload = event.content and payload_of(event.content)
    if event.content and isinstance(payload, RegisterSet):
        db.execute(
            "INSERT INTO registers VALUES (?, ?, ?, ?) ON CONFLICT (key)"
            " DO UPDATE SET seen = excluded.seen, event_id = excluded.event_id, value = excluded.value"
            " WHERE (excluded.seen, excluded.event_id) > (seen, event_id)",
            (
                event.content.subject,
                event.content.seen,
                event.id,
                None if payload.value is None else json.dumps(payload.value),
            ),
        )


def rebuild(db: Connection) -> None:
    """Make every projection again from the events. No message is read again."""
    for table in TABLES:
        db.execute(f"DELETE FROM {table}")
    subjects = db.execute(
        "SELECT subject FROM events WHERE type GLOB 'record.*' OR type GLOB 'report.*'"
        " GROUP BY subject ORDER BY min(seq)"
    )
    while batch := subjects.fetchmany(REBUILT_AT_ONCE):
        project(db, [subject for (subject,) in batch])
    for row in db.execute("SELECT body, signature FROM events WHERE type = ?", (RegisterSet.type,)).fetchall():
        project_register(db, _event(row))


def _rows(db: Connection, subject: str) -> list[Row]:
    query = "SELECT seq, local, body, signature FROM events WHERE subject = ? ORDER BY seq"
    return db.execute(query, (subject,)).fetchall()


def _event(row: Row) -> Event:
    return Event.decode(row["body"], row["signature"])


def _store_record(db: Connection, record: Record, first_seq: int, seq: int) -> int | None:
    uuid, likeness, reported_at = record.event_uuid, duplicates.likeness(record), micros(record.reported_at)
    old = _take_out(db, "records", uuid)
    record = duplicates.flagged(db, record, likeness)
    unit = record.fields.get("unit")
    row_id = _insert(
        db,
        "records",
        id=old and old["id"],
        uuid=uuid,
        kind=record.kind,
        status=record.status,
        stands=record.stands,
        urgency=record.urgency,
        unit_key=unit_key(unit) if isinstance(unit, str) else None,
        sender_key=record.sender and unit_key(record.sender),
        likeness=likeness,
        report_uuid=record.report_uuid,
        batch=record.batch,
        reported_at=reported_at,
        first_seq=first_seq,
        changed_seq=seq,
        json=record.model_dump_json(),
    )
    places = {(likeness, reported_at), *([(old["likeness"], old["reported_at"])] if old else [])}
    for key, time in places:
        if key:
            duplicates.reflag_next(db, key, time, uuid, seq)
    outbox.publish(db, record)
    return row_id


def _store_report(db: Connection, report: Report, local: bool) -> int | None:
    old = _take_out(db, "reports", report.report_uuid)
    return _insert(
        db,
        "reports",
        id=old and old["id"],
        uuid=report.report_uuid,
        client_id=report.client_id,
        state=report.state,
        local=local,
        reported_at=micros(report.reported_at),
        json=report.model_dump_json(),
    )


def _take_out(db: Connection, table: str, uuid: str) -> Row | None:
    """Looking first is several times quicker than `DELETE ... RETURNING` for a row that is not there."""
    old: Row | None = db.execute(f"SELECT * FROM {table} WHERE uuid = ?", (uuid,)).fetchone()
    if old:
        db.execute(f"DELETE FROM {table} WHERE id = ?", (old["id"],))
    return old


def _insert(db: Connection, table: str, **columns: object) -> int | None:
    query = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    return db.execute(query, tuple(columns.values())).lastrowid


def _words(record: Record) -> str:
    values = [value for value in record.fields.values() if not isinstance(value, dict)]
    grid = record.fields.get("grid")
    in_groups = spaced(grid) if isinstance(grid, str) else ""
    return " ".join(map(str, (record.short_id, record.kind, record.sender or "", in_groups, *values)))
