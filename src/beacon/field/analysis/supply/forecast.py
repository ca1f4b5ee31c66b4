"""A forecast as it is handed out, and how it reads at a given moment."""

from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo
from typing import Literal, Self

from beacon.core.text import counted, number
from beacon.field.analysis.supply.measures import PERCENT
from beacon.field.analysis.thresholds import Thresholds
from beacon.field.forms.base import phrase
from beacon.field.log.records import View
from beacon.field.times import shown

Colour = Literal["black", "red", "amber", "green"]
WORST_FIRST: tuple[Colour | None, ...] = ("black", "red", "amber", "green", None)
HOUR = timedelta(hours=1)
LONGEST_HOURS = 10 * 365 * 24
MOST_SAID = 5


class Forecast(View):
    """How long one unit's one supply will last. What is unknown is null, and `reason` says why."""

    key: str
    """Names this unit and supply, also in a `Burndown`."""
    unit: str
    supply_class: str | None
    item: str | None
    on_hand: float | None = None
    uom: str | None = None
    """That of the last level; `percent` where only a percentage is known."""
    as_of: datetime | None = None
    """The time of `on_hand`. `hours_left`, `low` and `high` count from it."""
    estimated: bool = False
    """`on_hand` is the last level with later use and deliveries applied, not a count."""
    percent: float | None = None
    rate_per_hour: float | None = None
    hours_left: float | None = None
    low: float | None = None
    high: float | None = None
    """With `low`, the 80% interval of `hours_left`."""
    runs_out_at: datetime | None = None
    hours_from_now: float | None = None
    """Until `runs_out_at`; 0 once that has passed."""
    last_report_at: datetime
    age_hours: float = 0
    """Since the last report."""
    reported_colour: Colour | None = None
    """The colour that the unit said, unless a later level outdates it."""
    colour: Colour | None = None
    """The worst of what the hours, the percentage and the unit say. Black is only ever reported, never forecast."""
    reason: str | None = None
    warnings: list[str] = []
    sources: list[str]
    """The records that it rests on, newest first."""

    @property
    def supply(self) -> str:
        """The item, else its class."""
        return self.item or f"class {self.supply_class}"

    def at(self, now: datetime, thresholds: Thresholds) -> Self:
        """With the fields that depend on the clock."""
        hours = None if self.runs_out_at is None else max(0.0, (self.runs_out_at - now) / HOUR)
        colours = (
            "black" if self.on_hand == 0 and not self.estimated else None,
            _colour(hours, thresholds.red_hours, thresholds.amber_hours),
            _colour(self.percent, thresholds.red_percent, thresholds.amber_percent),
            self.reported_colour,
        )
        return self.model_copy(
            update={
                "hours_from_now": None if hours is None else round(hours, 2),
                "age_hours": round(max(0.0, (now - self.last_report_at) / HOUR), 2),
                "colour": min(colours, key=WORST_FIRST.index),
            }
        )

    def pressure(self) -> tuple[int, float]:
        """Sorts the supply that is worst off first."""
        return WORST_FIRST.index(self.colour), LONGEST_HOURS if self.hours_from_now is None else self.hours_from_now

    def level(self) -> str | None:
        """What is on hand, in words."""
        return None if self.on_hand is None else amount_in_words(self.on_hand, self.uom)

    def outlook(self, zone: tzinfo) -> str:
        """The forecast as a sentence, without the unit and the supply."""
        level = self.as_of and f"{'about ' * self.estimated}{self.level()} at {shown(self.as_of, zone)}"
        if self.on_hand == 0 and self.as_of:
            return f"none left at {shown(self.as_of, zone)}{', by the use reported' * self.estimated}"
        if self.hours_left is None or self.runs_out_at is None:
            said = self.reported_colour and f"reported {self.reported_colour}"
            return phrase(level, said, f"no forecast: {self.reason}", separator="; ")
        hours = _rounded(self.hours_left)
        return (
            f"{level}, using {amount_in_words(self.rate_per_hour or 0, self.uom)} an hour: "
            f"lasts {hours} hour{'s' * (hours != '1')}, until {shown(self.runs_out_at, zone)} "
            f"(80%: {_rounded(self.low or 0)} to {_rounded(self.high or 0)} hours)"
        )


def spoken(forecasts: Sequence[Forecast], zone: tzinfo) -> str:
    """The first few forecasts as the answer to a question."""
    lines = [
        phrase(
            f"{one.unit}, {one.supply}: {one.outlook(zone)}.",
            one.age_hours >= 1 and f"The last report is {counted(round(one.age_hours), 'hour')} old.",
            *(f"Note: {warning}." for warning in one.warnings),
        )
        for one in forecasts[:MOST_SAID]
    ]
    return phrase(*lines, forecasts[MOST_SAID:] and f"And {len(forecasts) - MOST_SAID} more.", separator="\n")


def amount_in_words(amount: float, uom: str | None) -> str:
    """`1,300 gal`, `40%`."""
    return f"{_rounded(amount)}%" if uom == PERCENT else phrase(_rounded(amount), uom)


def _rounded(value: float) -> str:
    return number(round(value, 0 if value >= 100 else 1 if value >= 1 else 3))


def _colour(value: float | None, red: float, amber: float) -> Colour | None:
    if value is None:
        return None
    return "red" if value < red else "amber" if value < amber else "green"
