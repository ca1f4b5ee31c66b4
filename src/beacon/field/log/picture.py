"""Reading the projections: the picture now, as it was, and what has changed in it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from sqlite3 import Connection, Row

from pydantic_core import to_json

from beacon.field.forms import Kind
from beacon.field.log.fold import fold
from beacon.field.log.projections import history_of
from beacon.field.log.records import Record, View
from beacon.field.log.store import Log
from beacon.field.times import micros

BOARDS: Mapping[Kind, str] = {
    "medevac": "medevacs",
    "fires": "fires",
    "reroute": "reroutes",
    "consumption": "consumption",
    "event": "events",
}
MAX_CHANGES = 2000
"""A client that has missed more events than this gets a new snapshot."""

_NOW = 2**63 - 1
_TOTALS = "SELECT kind, standing, awaiting FROM totals"
_STANDING = (
    "SELECT json FROM records INDEXED BY records_standing WHERE stands AND kind = ? AND changed_seq <= ?"
    " ORDER BY reported_at DESC, uuid DESC LIMIT ?"
)


class Counts(View):
    """How many records each list of the state has in all."""

    medevacs: int = 0
    fires: int = 0
    reroutes: int = 0
    consumption: int = 0
    events: int = 0
    pending: int = 0


class State(View):
    """The records that stand, newest first, and those that await a decision, most urgent first."""

    medevacs: list[Record]
    fires: list[Record]
    reroutes: list[Record]
    consumption: list[Record]
    events: list[Record]
    pending: list[Record]
    """Pending requests, and confirmed ones that have a `proposal`."""
    counts: Counts
    seq: int
    exercise: bool


class Changes(View):
    """What has happened since an earlier `seq`."""

    records: list[Record]
    """Each record that changed, as it is now."""
    topics: list[str]
    """What else changed, for a client to fetch again: `report`, `roster`..."""
    counts: Counts
    seq: int


def records_of(rows: Iterable[Row]) -> list[Record]:
    """The records in rows that have the `json` column."""
    return [Record.model_validate_json(row["json"]) for row in rows]


def state(log: Log, limit: int = 200, at: datetime | None = None) -> State:
    """The picture now, or what this node knew at a past time."""
    with log.database.read() as db:
        seq = log.head() if at is None else _seq_at(db, at)
        until = _NOW if at is None else seq
        refolded = [] if at is None else _as_they_were(db, seq)
        boards = {}
        for kind, board in BOARDS.items():
            rows = db.execute(_STANDING, (kind, until, limit))
            found = records_of(rows) + [record for record in refolded if record.stands and record.kind == kind]
            boards[board] = sorted(found, key=lambda r: (r.reported_at, r.event_uuid), reverse=True)[:limit]
        found = _awaiting(db, until, limit) + [record for record in refolded if record.urgency is not None]
        awaiting = sorted(found, key=lambda r: (r.urgency, r.reported_at, r.event_uuid))[:limit]
        counts = _counts(db) if at is None else _past_counts(db, seq, refolded)
        return State(**boards, pending=awaiting, counts=counts, seq=seq, exercise=log.exercise)


def state_as_json(log: Log, limit: int, awaiting: list[Record]) -> bytes:
    """`state` now, with these pending cards. The boards go out as stored, since parsing them takes far longer."""
    with log.database.read() as db:
        joined = f"SELECT CAST(coalesce(group_concat(json), '') AS BLOB) FROM ({_STANDING})"
        boards = [
            b'"%s":[%s]' % (board.encode(), db.execute(joined, (kind, _NOW, limit)).fetchone()[0])
            for kind, board in BOARDS.items()
        ]
        rest = to_json({"pending": awaiting, "counts": _counts(db), "seq": log.head(), "exercise": log.exercise})
    return b"{%s,%s" % (b",".join(boards), rest.removeprefix(b"{"))


def pending(log: Log, limit: int | None = None) -> list[Record]:
    """What awaits a decision, most urgent first."""
    with log.database.read() as db:
        return _awaiting(db, _NOW, -1 if limit is None else limit)


def changes(log: Log, after: int) -> Changes | None:
    """What a client that holds `after` lacks; `None` if it needs a snapshot instead."""
    with log.database.read() as db:
        seq = log.head()
        if not max(int(log.meta("erased_at_seq") or 0), seq - MAX_CHANGES) <= after <= seq:
            return None
        rows = db.execute("SELECT json FROM records WHERE changed_seq > ? ORDER BY changed_seq", (after,))
        topics = {
            row["subject"].partition("/")[0] if row["type"].startswith("register.") else row["type"].partition(".")[0]
            for row in db.execute("SELECT type, subject FROM events WHERE seq > ? AND type != ''", (after,))
        }
        return Changes(records=records_of(rows), topics=sorted(topics), counts=_counts(db), seq=seq)


def _awaiting(db: Connection, until: int, limit: int) -> list[Record]:
    query = (
        "SELECT json FROM records INDEXED BY records_awaiting WHERE urgency IS NOT NULL AND changed_seq <= ?"
        " ORDER BY urgency, reported_at, uuid LIMIT ?"
    )
    return records_of(db.execute(query, (until, limit)))


def _seq_at(db: Connection, at: datetime) -> int:
    query = "SELECT seq FROM events WHERE received_at <= ? ORDER BY received_at DESC, seq DESC LIMIT 1"
    row = db.execute(query, (micros(at),)).fetchone()
    return row["seq"] if row else 0


def _as_they_were(db: Connection, seq: int) -> list[Record]:
    """Only the records that have changed since need folding again."""
    rows = db.execute("SELECT uuid FROM records WHERE changed_seq > ?1 AND first_seq <= ?1", (seq,)).fetchall()
    return [record for row in rows if (record := fold(history_of(db, row["uuid"], seq)))]


def _counts(db: Connection) -> Counts:
    return _summed(db.execute(_TOTALS).fetchall())


def _past_counts(db: Connection, seq: int, refolded: list[Record]) -> Counts:
    """Today's totals, less the records that have changed since, and with those as they were."""
    query = (
        "SELECT kind, -sum(stands), -count(urgency) FROM records INDEXED BY records_by_change WHERE changed_seq > ?"
        f" GROUP BY kind UNION ALL {_TOTALS}"
    )
    return _summed([*db.execute(query, (seq,)), *((r.kind, r.stands, r.urgency is not None) for r in refolded)])


def _summed(rows: Iterable[tuple[Kind, int, int]]) -> Counts:
    totals = dict.fromkeys(Counts.model_fields, 0)
    for kind, standing, awaiting in rows:
        totals[BOARDS[kind]] += standing
        totals["pending"] += awaiting
    return Counts(**totals)
