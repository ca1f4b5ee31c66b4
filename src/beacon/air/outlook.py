"""The hours ahead: what a part of the day holds, and when it is best to go outside."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import Literal

from beacon.air.contract import Hour, Span
from beacon.air.meteo import AirHours, WeatherHours
from beacon.air.scales import UNHEALTHY

Part = Literal["morning", "afternoon", "evening", "night", "day"]

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
WAKING = range(5, 22)
_PARTS = {"morning": (5, 12), "afternoon": (12, 17), "evening": (17, 21), "night": (20, 24), "day": (6, 21)}


@dataclass(frozen=True)
class When:
    """A time that someone asks about. With `weekdays`, it is on the first of them from `days_ahead` on."""

    part: Part = "day"
    days_ahead: int = 0
    weekdays: tuple[int, ...] = ()
    """Monday is 0."""

    def stretch(self, now: datetime) -> tuple[datetime, datetime]:
        """Its start and end. A part of today that is over means that of the next day that fits."""
        first, last = _PARTS[self.part]
        day = datetime.combine(now.date(), time()) + DAY * (self.days_ahead or int(now.hour >= last))
        day += DAY * min(((weekday - day.weekday()) % 7 for weekday in self.weekdays), default=0)
        return max(day + first * HOUR, start_of_hour(now)), day + last * HOUR


def start_of_hour(now: datetime) -> datetime:
    """The hour that is under way counts as one of those ahead."""
    return now.replace(minute=0, second=0, microsecond=0)


def hours_between(start: datetime, end: datetime, weather: WeatherHours, air: AirHours) -> list[Hour]:
    """48 at most. The two services' arrays are joined by time, not by position."""
    columns = {
        "european_aqi": dict(zip(air.time, air.european_aqi, strict=False)),
        "temp_c": dict(zip(weather.time, weather.temperature_2m, strict=False)),
        "feels_like_c": dict(zip(weather.time, weather.apparent_temperature, strict=False)),
        "rain_pct": dict(zip(weather.time, weather.precipitation_probability, strict=False)),
    }
    times = sorted(t for t in {*air.time, *weather.time} if start <= t < end)
    return [Hour(time=t, **{name: column.get(t) for name, column in columns.items()}) for t in times[:48]]


def span(hours: Sequence[Hour]) -> Span:
    """Some hours in a row, by the worst of them."""
    return Span(
        start=hours[0].time,
        end=hours[-1].time + HOUR,
        european_aqi=_highest(hour.european_aqi for hour in hours),
        temp_c=_highest(hour.temp_c for hour in hours),
        feels_like_c=_highest(hour.feels_like_c for hour in hours),
        rain_pct=_highest(hour.rain_pct for hour in hours),
    )


def best_window(hours: Sequence[Hour]) -> Span | None:
    """The most pleasant two waking hours, and the earliest of equals. Unknown or unhealthy air is never offered."""
    usable = [h for h in hours if h.time.hour in WAKING and h.european_aqi is not None and h.european_aqi < UNHEALTHY]
    pairs = [pair for pair in pairwise(usable) if pair[1].time - pair[0].time == HOUR]
    return span(min(pairs, key=lambda pair: sum(map(_discomfort, pair)))) if pairs else None


def _discomfort(hour: Hour) -> float:
    """In points of the index: sure rain counts as two bands, and so do ten degrees beyond what feels mild."""
    felt = hour.temp_c if hour.feels_like_c is None else hour.feels_like_c
    harshness = 0 if felt is None else max(felt - 32, -felt, 0)
    return (hour.european_aqi or 0) + 4 * harshness + 0.4 * (hour.rain_pct or 0)


def _highest(values: Iterable[float | None]) -> float | None:
    return max((value for value in values if value is not None), default=None)
