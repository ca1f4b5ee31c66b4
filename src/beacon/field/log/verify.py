"""Checking the log, and rebuilding the projections from it."""

from collections.abc import Callable
from sqlite3 import Connection, Row

from beacon.field.log import projections
from beacon.field.log.events import BadEvent, Event
from beacon.field.log.records import View
from beacon.field.log.store import Log

_PROJECTED = (
    "SELECT uuid, kind, status, json FROM records",
    "SELECT uuid, state, json FROM reports",
    "SELECT key, value FROM registers",
)


class Verdict(View):
    """What `beacon verify` found."""

    ok: bool
    events: int
    records: int
    repaired: int
    """How many records, messages and shared values differed from what the events give."""
    forks: int
    """Numbers that one origin used twice. Both events are kept, so this is no fault."""
    problems: list[str]


def verify(log: Log, progress: Callable[[int], None] = lambda done: None) -> Verdict:
    """Check the file and each event's hash and signature. Only a sound log is rebuilt from."""
    with log.database.read() as db:
        problems = [f"SQLite: {row[0]}" for row in db.execute("PRAGMA integrity_check") if row[0] != "ok"]
        events = 0
        for events, row in enumerate(db.execute("SELECT * FROM events ORDER BY seq"), 1):
            if fault := _fault(row):
                problems.append(f"event {row['seq']}: {fault}")
            progress(events)
        if lost := log.head() - int(log.meta("erased_at_seq") or 0) - events:
            problems.append(f"{lost} of the events that this database took in are gone from it")
        (forks,) = db.execute(
            "SELECT count(*) FROM (SELECT 1 FROM events GROUP BY origin, number HAVING count(*) > 1)"
        ).fetchone()
    with log.write() as db:
        before = _fingerprints(db)
        if not problems:
            projections.rebuild(db)
        repaired = len({key for key, _ in before ^ _fingerprints(db)})
        (records,) = db.execute("SELECT count(*) FROM records").fetchone()
    return Verdict(ok=not problems, events=events, records=records, repaired=repaired, forks=forks, problems=problems)


def _fault(row: Row) -> str | None:
    if not isinstance(row["body"], bytes) or not isinstance(row["signature"], bytes):
        return "its bytes have been replaced"
    try:
        event = Event.verified(row["body"], row["signature"])
    except BadEvent as error:
        return str(error)
    if (bytes.fromhex(event.id), bytes.fromhex(event.origin), event.number) != (
        row["id"],
        row["origin"],
        row["number"],
    ):
        return "its hash, origin or number differs from its bytes"
    if event.content and (event.content.type, event.content.subject) != (row["type"], row["subject"]):
        return "its type or subject differs from its bytes"
    return None


def _fingerprints(db: Connection) -> set[tuple[str, int]]:
    return {(row[0], hash(tuple(row))) for query in _PROJECTED for row in db.execute(query)}
