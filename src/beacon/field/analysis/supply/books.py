"""Reading the supply reports from the log. The work for a series is bounded, and is kept until its reports change."""

import heapq
import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice, takewhile
from sqlite3 import Row
from typing import cast

from beacon.field.analysis.supply.burndown import Burndown, Line, burndown
from beacon.field.analysis.supply.forecast import Forecast
from beacon.field.analysis.supply.requests import SupplyRequest, match_requests
from beacon.field.analysis.supply.series import Naming, Series, Shelf
from beacon.field.analysis.supply.sizes import SharedSizes, Sizes
from beacon.field.analysis.thresholds import SharedThresholds
from beacon.field.forms import Consumption, salvage
from beacon.field.log.roster import Roster, Unit, Units
from beacon.field.log.store import Log
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.times import from_micros

HISTORY = 64
"""The reports of a series that a forecast reads. It reads on to the last level, if that is older."""
LONGEST_HISTORY = 1000
REQUESTS = 20
"""The requests of a series that are listed."""
SERIES_KEPT = 4096


class Books:
    """Forecasts and requests. Each method takes any name of a unit, a class and an item, to narrow its answer."""

    def __init__(self, log: Log, roster: Roster, vocabulary: Vocabulary, thresholds: SharedThresholds) -> None:
        self.sizes = SharedSizes(log, roster, vocabulary)
        self._log = log
        self._roster = roster
        self._thresholds = thresholds
        self._naming = Naming(vocabulary)
        self._grouped = lru_cache(maxsize=1)(self._group)
        self._units = lru_cache(maxsize=1)(_units)
        self._shelf = lru_cache(maxsize=4 * SERIES_KEPT)(_shelf)
        self._of_unit = lru_cache(maxsize=SERIES_KEPT)(self._naming.series)
        self._burndown = lru_cache(maxsize=SERIES_KEPT)(self._read_burndown)
        self._requests = lru_cache(maxsize=SERIES_KEPT)(self._read_requests)

    def forecasts(
        self, unit: str | None = None, supply_class: str | None = None, item: str | None = None
    ) -> list[Forecast]:
        """A forecast for each supply, the worst off first."""
        return [forecast for forecast, _ in self._timed(unit, supply_class, item)]

    def burndowns(
        self, unit: str | None = None, supply_class: str | None = None, item: str | None = None
    ) -> list[Burndown]:
        """As `forecasts`, each with its past levels."""
        timed = self._timed(unit, supply_class, item)
        return [one.model_copy(update={"forecast": forecast}) for forecast, one in timed]

    def requests(
        self, unit: str | None = None, supply_class: str | None = None, item: str | None = None
    ) -> list[SupplyRequest]:
        """The latest requests for each supply: those that still lack something first, then the oldest first."""
        with self._log.database.read():
            found = [one for stamped in self._series(unit, supply_class, item) for one in self._requests(*stamped)]
        return sorted(found, key=lambda request: (request.status == "filled", request.requested_at))

    def _timed(self, unit: str | None, supply_class: str | None, item: str | None) -> list[tuple[Forecast, Burndown]]:
        with self._log.database.read():
            now, thresholds = self._log.clock(), self._thresholds.current()
            found = [self._burndown(*stamped) for stamped in self._series(unit, supply_class, item)]
        timed = [(one.forecast.at(now, thresholds), one) for one in found if one]
        return sorted(timed, key=lambda pair: pair[0].pressure())

    def _series(
        self, unit: str | None, supply_class: str | None, item: str | None
    ) -> list[tuple[Series, tuple[int, ...]]]:
        """The series that are meant, each with the stamps of its shelves."""
        with self._log.database.read() as db:
            # As one value, since each row that is fetched gives the other threads a turn.
            (joined,) = db.execute("SELECT json_group_object(shelf, stamp) FROM shelves WHERE reports > 0").fetchone()
        stamps: dict[str, int] = json.loads(joined)
        units = self._roster.current()
        names = tuple((known.name, *known.aliases) for known in units.units)
        series = self._grouped(tuple(stamps), names, self.sizes.current())
        if unit:
            key = units.key(unit)
            series = [one for one in series if one.unit_key == key]
        meant = self._naming.select(series, supply_class, item)
        return [(one, tuple(stamps[shelf.key] for shelf in one.shelves)) for one in meant]

    def _group(self, keys: tuple[str, ...], names: tuple[tuple[str, ...], ...], sizes: Sizes) -> list[Series]:
        """Unit by unit, so that a new shelf has only its own unit's grouped again."""
        units, by_unit = self._units(names), defaultdict(list)
        for shelf in filter(None, map(self._shelf, keys)):
            by_unit[units.key(shelf.unit)].append(shelf)
        found = (one for shelves in by_unit.values() for one in self._of_unit(tuple(shelves), units, sizes))
        return sorted(found, key=lambda series: (series.unit.casefold(), series.key))

    def _read_burndown(self, series: Series, stamps: tuple[int, ...]) -> Burndown | None:
        newest = self._newest(series, "on_hand", "used", "received", None)
        lines = list(islice(newest, HISTORY))
        if any(shelf.measure == "on_hand" for shelf in series.shelves) and not any(line.is_level for line in lines):
            for line in islice(newest, LONGEST_HISTORY - HISTORY):
                lines.append(line)
                if line.is_level:
                    break
        return burndown(series, lines[::-1]) if lines else None

    def _read_requests(self, series: Series, stamps: tuple[int, ...]) -> list[SupplyRequest]:
        requests = list(islice(self._newest(series, "requested"), REQUESTS))[::-1]
        if not requests:
            return []
        deliveries = list(islice(self._newest(series, "received", since=requests[0].at), LONGEST_HISTORY))
        return match_requests(series, requests, deliveries[::-1])

    def _newest(self, series: Series, *measures: str | None, since: datetime | None = None) -> Iterator[Line]:
        """The reports of these measures, newest first, fetched as they are needed."""
        with self._log.database.read() as db:
            shelves = [
                db.execute(
                    "SELECT happened_at, reported_at, first_seq, uuid, json_extract(json, '$.fields') AS fields"
                    " FROM records WHERE shelf = ? ORDER BY happened_at DESC, reported_at DESC, first_seq DESC",
                    (shelf.key,),
                )
                for shelf in series.shelves
                if shelf.measure in measures
            ]
        lines = map(_line, heapq.merge(*shelves, key=lambda row: row[:3], reverse=True))
        return takewhile(lambda line: since is None or line.at >= since, lines)


def _units(names: tuple[tuple[str, ...], ...]) -> Units:
    return Units(Unit(name=name, aliases=aliases) for name, *aliases in names)


def _shelf(key: str) -> Shelf | None:
    """A later release may store other things than names in these fields."""
    shelf = Shelf(key, *json.loads(key))
    return shelf if all(part is None or isinstance(part, str) for part in shelf) else None


def _line(row: Row) -> Line:
    form, _ = salvage("consumption", json.loads(row["fields"]))
    return Line(row["uuid"], from_micros(row["happened_at"]), cast(Consumption, form))
