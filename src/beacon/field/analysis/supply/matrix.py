"""Units against classes of supply: the worst-off item speaks for each cell."""

from collections import defaultdict
from collections.abc import Iterable
from typing import get_args

from beacon.field.analysis.supply.forecast import Colour, Forecast
from beacon.field.forms.base import SupplyClass
from beacon.field.forms.consumption import CLASS_NAMES
from beacon.field.log.records import View


class Column(View):
    """A class of supply; null stands for items of no known class."""

    supply_class: str | None
    name: str


class Cell(View):
    """One unit's one class."""

    colour: Colour | None
    text: str
    """The number to show: hours from now, else the level, else the colour that was said."""
    item: str | None
    """The item that is worst off."""
    age_hours: float
    keys: list[str]
    """The `key` of each of its forecasts, worst first."""


class Row(View):
    """One unit, with a cell or null for each column."""

    unit: str
    cells: list[Cell | None]


class Matrix(View):
    """The supply picture. Only classes that someone has reported have a column."""

    columns: list[Column]
    rows: list[Row]


def matrix(forecasts: Iterable[Forecast]) -> Matrix:
    """Lay forecasts out, with the units in the order of their names."""
    cells: dict[tuple[str, str | None], list[Forecast]] = defaultdict(list)
    for forecast in sorted(forecasts, key=Forecast.pressure):
        cells[forecast.unit, forecast.supply_class].append(forecast)
    units = sorted({unit for unit, _ in cells}, key=str.casefold)
    reported = {supply_class for _, supply_class in cells}
    classes = [supply_class for supply_class in (*get_args(SupplyClass), None) if supply_class in reported]
    return Matrix(
        columns=[Column(supply_class=one, name=CLASS_NAMES.get(one or "", "other")) for one in classes],
        rows=[Row(unit=unit, cells=[_cell(cells[unit, one]) for one in classes]) for unit in units],
    )


def _cell(forecasts: list[Forecast]) -> Cell | None:
    if not forecasts:
        return None
    worst = forecasts[0]
    keys = [forecast.key for forecast in forecasts]
    return Cell(colour=worst.colour, text=_text(worst), item=worst.item, age_hours=worst.age_hours, keys=keys)


def _text(forecast: Forecast) -> str:
    hours = forecast.hours_from_now
    if forecast.colour == "black":
        return "out"
    if hours is None:
        return forecast.level() or forecast.reported_colour or "?"
    return f"{hours:.0f} h" if hours < 100 else f"{hours / 24:.0f} d"
