"""Taking snapshots from the log. Each look-up goes through an index and reads a bounded number of records."""

import math
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from beacon.field.grids import EARTH_RADIUS_M, distance_m
from beacon.field.log.picture import records_of
from beacon.field.log.records import Record
from beacon.field.log.roster import Units
from beacon.field.log.store import Log
from beacon.field.times import micros

MOST = 500
"""The newest records that one look-up reads."""
THREATS = ("ied", "contact", "indirect_fire", "cbrn")

_TO_PICK_UP = "kind = 'medevac' AND (status = 'pending' OR stage IN ('requested', 'dispatched'))"
# Steps from each value of an indexed column to the next, without reading the rows in between.
_DISTINCT = """
    WITH RECURSIVE names(name) AS (
        SELECT min({column}) FROM {table}
        UNION ALL SELECT (SELECT min({column}) FROM {table} WHERE {column} > name) FROM names WHERE name IS NOT NULL
    )
"""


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
        source = (
            "INDEXED BY records_positions WHERE event_type = 'position' AND stands AND unit_key = ?"
            " AND lat IS NOT NULL ORDER BY happened_at DESC, first_seq DESC"
        )
        latest = [record for key in sorted(units.all_keys(unit)) for record in self._records(source, key, limit=1)]
        return max(latest, key=happened_at, default=None)

    def pickups_near(self, point: tuple[float, float], radius_m: float) -> list[Record]:
        """The MEDEVAC requests near a point whose patients still wait."""
        return self._near(point, radius_m, _TO_PICK_UP)

    def positions_near(self, point: tuple[float, float], radius_m: float) -> list[Record]:
        """The position reports near a point, however old, that the same name has sent no later one than."""
        latest = """NOT EXISTS (
            SELECT 1 FROM records later INDEXED BY records_positions
            WHERE later.event_type = 'position' AND later.stands AND later.lat IS NOT NULL
            AND later.unit_key = records.unit_key AND later.happened_at > records.happened_at
        )"""
        return self._near(point, radius_m, f"kind = 'event' AND event_type = 'position' AND stands AND {latest}")

    def events_near(self, point: tuple[float, float], radius_m: float, since: datetime) -> list[Record]:
        """The standing events near a point."""
        return self._near(point, radius_m, "kind = 'event' AND happened_at >= ? AND stands", micros(since))

    def last_heard(self, units: Units) -> list[Heard]:
        """For each unit that a record is about: when the last record about it, or message from it, came."""
        about = self._records(
            "WHERE id IN ("
            + _DISTINCT.format(table="records", column="unit_key")
            + "SELECT (SELECT id FROM records WHERE unit_key = name AND status != 'retracted'"
            " ORDER BY reported_at DESC LIMIT 1) FROM names) ORDER BY reported_at DESC"
        )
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

    def _near(self, point: tuple[float, float], radius_m: float, condition: str, *values: object) -> list[Record]:
        lat, lon = point
        reach = math.degrees(radius_m / EARTH_RADIUS_M)
        wide = reach / max(math.cos(math.radians(abs(lat) + reach)), 1e-6)
        found = self._records(
            "INDEXED BY records_by_place WHERE lat BETWEEN ? AND ? AND abs(lon - ?) NOT BETWEEN ? AND ?"
            f" AND {condition} ORDER BY happened_at DESC",
            *(lat - reach, lat + reach, lon, wide, 360 - wide, *values),
        )
        return [record for record in found if record.point and distance_m(record.point, point) <= radius_m]

    def _records(self, source: str, *values: object, limit: int = MOST) -> list[Record]:
        with self._log.database.read() as db:
            return records_of(db.execute(f"SELECT json FROM records {source} LIMIT ?", (*values, limit)))
