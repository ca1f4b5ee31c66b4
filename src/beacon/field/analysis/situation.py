"""Taking snapshots from the log. Each look-up goes through an index and reads a bounded number of records."""

import json
import math
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple, Self

from beacon.field.forms import Fields
from beacon.field.grids import EARTH_RADIUS_M
from beacon.field.log.picture import records_of
from beacon.field.log.records import Record
from beacon.field.log.roster import Units
from beacon.field.log.store import Log
from beacon.field.times import from_micros, micros

MOST = 500
"""The newest records that one look-up reads."""
MOST_PICKUPS_NEAR = 50
THREATS = ("ied", "contact", "indirect_fire", "cbrn")

_TO_PICK_UP = "kind = 'medevac' AND (status = 'pending' OR stage IN ('requested', 'dispatched'))"
# Steps from each value of an indexed column to the next, without reading the rows in between.
_DISTINCT = """
    WITH RECURSIVE names(name) AS (
        SELECT min({column}) FROM {table}
        UNION ALL SELECT (SELECT min({column}) FROM {table} WHERE {column} > name) FROM names WHERE name IS NOT NULL
    )
"""
_UNIT_KEYS = _DISTINCT.format(table="records", column="unit_key")
_POSITIONS = """
    INDEXED BY records_positions WHERE event_type = 'position' AND stands AND unit_key = {unit} AND lat IS NOT NULL
    ORDER BY happened_at DESC, reported_at DESC, first_seq DESC
"""
_IN_BOX = "lat BETWEEN ? AND ? AND abs(lon - ?) NOT BETWEEN ? AND ?"


class Box(NamedTuple):
    """The ground around a point. What lies beyond it differs in longitude by between `wide` and `round_the_back`."""

    south: float
    north: float
    lon: float
    wide: float
    round_the_back: float

    @classmethod
    def around(cls, point: tuple[float, float], radius_m: float) -> Self:
        """One that holds a circle."""
        (lat, lon), reach = point, math.degrees(radius_m / EARTH_RADIUS_M)
        wide = reach / max(math.cos(math.radians(abs(lat) + reach)), 1e-6)
        return cls(lat - reach, lat + reach, lon, wide, 360 - wide)


class Sighted(NamedTuple):
    """An event's fields, with the message that it was read from."""

    uuid: str
    fields: Fields
    message: str


class Heard(NamedTuple):
    """The last news of a unit."""

    unit: str
    at: datetime
    record: Record
    """The last record about it, which may be older than its last message."""


def happened_at(record: Record) -> datetime:
    """The time that the record states, else that of its report."""
    return getattr(record.form(), "occurred_at", None) or record.reported_at


class Situation:
    """What routes, cautions and insights need to know."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def events(self, since: Mapping[str, datetime | None]) -> list[Record]:
        """The standing events of some types, each type from its own time on, oldest first."""
        query = (
            "SELECT happened_at, reported_at, first_seq, json FROM records INDEXED BY records_by_type"
            " WHERE kind = 'event' AND stands AND event_type = ? AND happened_at >= ? ORDER BY happened_at DESC LIMIT ?"
        )
        starts = {one: micros(start) if start else -(2**63) for one, start in since.items()}
        with self._log.database.read() as db:
            rows = [row for one, start in starts.items() for row in db.execute(query, (one, start, MOST))]
        return records_of(sorted(rows, key=lambda row: row[:3]))

    def to_pick_up(self) -> list[Record]:
        """The MEDEVAC requests, pending or confirmed, whose patients still wait."""
        return self._records(f"INDEXED BY records_to_pick_up WHERE {_TO_PICK_UP} ORDER BY reported_at DESC")

    def route_requests(self, since: datetime) -> list[Record]:
        """The pending and confirmed ones, newest first."""
        return self._records(
            "INDEXED BY records_by_kind WHERE kind = 'reroute' AND status IN ('pending', 'confirmed')"
            " AND reported_at >= ? ORDER BY reported_at DESC",
            micros(since),
        )

    def position(self, unit: str, units: Units) -> Record | None:
        """The last position report of a unit that can be put on a map."""
        source = _POSITIONS.format(unit="?")
        latest = [record for key in sorted(units.all_keys(unit)) for record in self._records(source, key, limit=1)]
        return max(latest, key=happened_at, default=None)

    def pickups_in(self, box: Box) -> list[Record]:
        """The latest MEDEVAC requests in a box whose patients still wait."""
        source = f"INDEXED BY records_to_pick_up WHERE {_TO_PICK_UP} AND {_IN_BOX} ORDER BY reported_at DESC"
        return self._records(source, *box, limit=MOST_PICKUPS_NEAR)

    def positions_in(self, box: Box) -> list[Record]:
        """The last position reported under each name of a unit, however old, if it lies in a box."""
        last = f"SELECT (SELECT id FROM records {_POSITIONS.format(unit='name')} LIMIT 1) FROM names"
        return self._records(f"WHERE id IN ({_UNIT_KEYS} {last}) AND {_IN_BOX}", *box)

    def events_in(self, box: Box, since: datetime) -> list[Sighted]:
        """The standing events in a box, newest first."""
        with self._log.database.read() as db:
            rows = db.execute(
                "SELECT uuid, json_extract(json, '$.fields'),"
                " (SELECT json_extract(json, '$.text') FROM reports WHERE uuid = records.report_uuid)"
                " FROM records INDEXED BY records_by_place WHERE kind = 'event' AND stands AND happened_at >= ?"
                f" AND {_IN_BOX} ORDER BY happened_at DESC LIMIT ?",
                (micros(since), *box, MOST),
            )
            return [Sighted(uuid, json.loads(fields), message or "") for uuid, fields, message in rows]

    def version(self) -> bytes:
        """Equal only for equal logs, which `seq` is not: a transaction that is rolled back gives its numbers up."""
        with self._log.database.read() as db:
            row = db.execute("SELECT id FROM events ORDER BY seq DESC LIMIT 1").fetchone()
        return bytes(row["id"]) if row else b""

    def latest_clock(self) -> datetime | None:
        """The latest time that this node's own clock has shown when an event was stored."""
        with self._log.database.read() as db:
            (latest,) = db.execute("SELECT max(received_at) FROM events").fetchone()
        return None if latest is None else from_micros(latest)

    def reported_after(self, instant: datetime, limit: int) -> list[Record]:
        """The standing records, other than calls for fire, that are dated later than this; latest first."""
        source = "INDEXED BY records_standing WHERE stands AND kind = ? AND reported_at > ? ORDER BY reported_at DESC"
        kinds = ("medevac", "reroute", "consumption", "event")
        found = [record for kind in kinds for record in self._records(source, kind, micros(instant), limit=limit)]
        return sorted(found, key=lambda record: record.reported_at, reverse=True)[:limit]

    def last_heard(self, units: Units) -> list[Heard]:
        """For each unit that a record is about: when the last record about it, or message from it, came."""
        last = (
            "SELECT id FROM records WHERE unit_key = name AND status != 'retracted' ORDER BY reported_at DESC LIMIT 1"
        )
        about = self._records(f"WHERE id IN ({_UNIT_KEYS} SELECT ({last}) FROM names) ORDER BY reported_at DESC")
        speaker = "json_extract(json, '$.speaker')"
        with self._log.database.read() as db:
            messages = db.execute(
                _DISTINCT.format(table="reports", column=speaker)
                + f"SELECT name, (SELECT json_extract(json, '$.reported_at') FROM reports WHERE {speaker} = name"
                " ORDER BY reported_at DESC LIMIT 1) FROM names WHERE name IS NOT NULL"
            ).fetchall()
        heard: dict[str, Heard] = {}
        for record in about:
            unit = record.fields["unit"]
            heard.setdefault(units.key(unit), Heard(units.name(unit), record.reported_at, record))
        for name, at in messages:
            if known := heard.get(key := units.key(name)):
                heard[key] = known._replace(at=max(known.at, datetime.fromisoformat(at)))
        return list(heard.values())

    def _records(self, source: str, *values: object, limit: int = MOST) -> list[Record]:
        with self._log.database.read() as db:
            return records_of(db.execute(f"SELECT json FROM records {source} LIMIT ?", (*values, limit)))
