"""From the reports of one series to its forecast."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from beacon.core.text import counted, listed
from beacon.field.analysis.supply import usage
from beacon.field.analysis.supply.forecast import HOUR, LONGEST_HOURS, Colour, Forecast
from beacon.field.analysis.supply.measures import PERCENT, Ratio, factors
from beacon.field.analysis.supply.series import Series
from beacon.field.analysis.supply.usage import Entry, Pace
from beacon.field.forms import Consumption
from beacon.field.log.records import View
from beacon.field.times import EPOCH

_PACKS = {"cases", "boxes", "pallets"}


class Line(NamedTuple):
    """One supply report, at the time that it is about."""

    uuid: str
    at: datetime
    form: Consumption

    @property
    def is_level(self) -> bool:
        """Whether it says how much is on hand. A percentage does, unless another measure is named."""
        form = self.form
        stated = form.quantity is not None or form.percent is not None
        return (form.measure == "on_hand" and stated) or (form.measure is None and form.percent is not None)

    def amounts(self) -> Iterator[tuple[float, str | None]]:
        """The amount in each unit of measure that it was given in."""
        if self.form.quantity is not None:
            yield self.form.quantity, self.form.uom
        if self.form.percent is not None:
            yield self.form.percent, PERCENT


class Level(View):
    """What was on hand at a time."""

    at: datetime
    on_hand: float
    estimated: bool
    received: float
    """What was delivered at this time, and is part of `on_hand`."""


class Burndown(View):
    """A forecast with the levels behind it, oldest first and in its `uom`: what a chart needs."""

    forecast: Forecast
    levels: list[Level]

    def last_resupply(self) -> datetime | None:
        """When the stock last grew."""
        before = [float("inf"), *(level.on_hand for level in self.levels)]
        grown = (new.at for old, new in zip(before, self.levels, strict=False) if new.received or new.on_hand > old)
        return max(grown, default=None)


def burndown(series: Series, lines: Sequence[Line]) -> Burndown:
    """`lines` are oldest first, at least one, and none of them a request."""
    ratios = [*series.ratios, *_stated_capacity(lines)]
    tries = [_burndown_in(uom, series, lines, ratios) for uom in _scales(lines, ratios)]
    return next((one for one in tries if one.forecast.hours_left is not None), tries[0])


def _stated_capacity(lines: Sequence[Line]) -> list[Ratio]:
    """A level such as "600 gal, 50%" says what 100% is."""
    for form in (line.form for line in reversed(lines) if line.is_level):
        if form.quantity and form.percent and form.uom and form.uom != "days":
            return [Ratio(PERCENT, form.quantity / form.percent, form.uom)]
    return []


def _scales(lines: Sequence[Line], ratios: Sequence[Ratio]) -> list[str | None]:
    """The units of measure to try: those of the last level, the most exact first."""
    levels = [line for line in lines if line.is_level] or lines
    last = [line for line in levels if line.at == levels[-1].at]
    usual: str | None = next((line.form.uom for line in reversed(lines) if line.form.uom), None)
    full = next((ratio.part for ratio in ratios if ratio.whole == PERCENT), PERCENT)
    if not usual and not any(line.form.quantity for line in lines) and any(line.form.percent for line in lines):
        usual = full  # "Half", then "none left".
    found = [full if uom == PERCENT else uom or usual for line in last for _, uom in line.amounts()]
    return sorted(dict.fromkeys(found or [usual]), key=lambda uom: (uom == "days", uom == PERCENT))


def _burndown_in(uom: str | None, series: Series, lines: Sequence[Line], ratios: Sequence[Ratio]) -> Burndown:
    to_uom = factors(uom, ratios)
    entries, counted_lines, left_out = _entries(lines, to_uom)
    pace = usage.pace(usage.spans(entries))
    if uom == "days" and not (pace and pace.rate):
        pace = Pace(rate=1 / 24)  # Days of supply are the unit's own forecast.
    stocks = usage.stocks(entries, pace.rate if pace else 0.0)
    delivered = dict.fromkeys((stock.at for stock in stocks), 0.0)
    for entry in entries:
        if entry.measure == "received" and entry.at in delivered:
            delivered[entry.at] += entry.amount
    times = {_hours(line.at): line.at for line in lines}
    levels = [
        Level(at=times[at], on_hand=round(amount, 3), estimated=not is_count, received=round(delivered[at], 3))
        for at, amount, is_count in stocks
    ]
    colour, colour_line = _reported_colour(lines)
    cited = {line.uuid for line in counted_lines} | {colour_line} if counted_lines else {line.uuid for line in lines}
    forecast = Forecast(
        key=series.key,
        unit=series.unit,
        supply_class=series.supply_class,
        item=series.item,
        uom=uom,
        rate_per_hour=pace and float(f"{pace.rate:.6g}"),
        last_report_at=lines[-1].at,
        reported_colour=colour,
        warnings=_not_converted(left_out, uom),
        sources=[line.uuid for line in reversed(lines) if line.uuid in cited],
    )
    if not levels:
        return Burndown(forecast=forecast.model_copy(update={"reason": "no level has been reported"}), levels=[])
    last, per_percent = levels[-1], to_uom.get(PERCENT)
    stock = {
        "on_hand": last.on_hand,
        "as_of": last.at,
        "estimated": last.estimated,
        "percent": round(last.on_hand / per_percent, 1) if per_percent else None,
    }
    return Burndown(forecast=forecast.model_copy(update=stock | _run_out(last, pace)), levels=levels)


def _entries(lines: Sequence[Line], to_uom: dict[str | None, float]) -> tuple[list[Entry], list[Line], list[Line]]:
    """The amounts that convert, the lines that they come from, and the lines whose amounts do not."""
    entries, counted_lines, left_out = [], [], []
    usual = next((line.form.uom for line in lines if line.form.uom), None)
    for line in lines:
        usual = line.form.uom or usual  # A bare number is in the unit that was last named.
        measure = "on_hand" if line.is_level else line.form.measure
        amounts = [(amount, uom or usual) for amount, uom in line.amounts()]
        converted = [amount * to_uom.get(uom, 0) for amount, uom in amounts if uom in to_uom or not amount]
        if converted and measure is not None and measure != "requested":
            entries.append(Entry(_hours(line.at), measure, converted[0], line.form.hours))
            counted_lines.append(line)
        elif amounts:
            left_out.append(line)
    return entries, counted_lines, left_out


def _run_out(last: Level, pace: Pace | None) -> dict[str, object]:
    if not last.on_hand:
        return {"hours_left": 0.0, "low": 0.0, "high": 0.0, "runs_out_at": last.at}
    if pace is None:
        return {"reason": "the rate of use is not known: it takes an amount used in a stated time, or a later level"}
    if last.on_hand >= pace.rate * LONGEST_HOURS:
        return {"reason": "the reports show no use"}
    hours = last.on_hand / pace.rate
    low, high = pace.interval(hours)
    return {
        "hours_left": round(hours, 2),
        "low": round(low, 2),
        "high": round(high, 2),
        "runs_out_at": (last.at + hours * HOUR).replace(microsecond=0),
    }


def _reported_colour(lines: Sequence[Line]) -> tuple[Colour | None, str | None]:
    """The last colour said and its record, unless a level or a delivery has come since."""
    news = max((line.at for line in lines if line.is_level or line.form.measure == "received"), default=lines[0].at)
    said = [line for line in lines if line.form.status and line.at >= news]
    return (said[-1].form.status, said[-1].uuid) if said else (None, None)


def _not_converted(lines: Sequence[Line], uom: str | None) -> list[str]:
    unmeasured = [line for line in lines if line.form.measure is None and not line.is_level]
    foreign = [line for line in lines if line not in unmeasured]
    warnings = []
    if foreign:
        others = sorted({other or "no unit" for line in foreign for _, other in line.amounts()})
        involved = {uom, *others}
        remedy = ": set a capacity" if PERCENT in involved else ": set a pack size" if involved & _PACKS else ""
        warnings.append(f"left out {counted(len(foreign), 'report')} in {listed(others)}, not in {uom}{remedy}")
    if unmeasured:
        warnings.append(f"left out {counted(len(unmeasured), 'report')} not marked as used, on hand or received")
    return warnings


def _hours(instant: datetime) -> float:
    return (instant - EPOCH) / HOUR
