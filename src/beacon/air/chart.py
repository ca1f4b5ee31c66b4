"""The hours ahead, drawn for a terminal."""

from collections.abc import Sequence

from beacon.air.contract import Hour
from beacon.air.scales import UNHEALTHY

_BARS = "▁▂▃▄▅▆▇█"


def chart_lines(hours: Sequence[Hour]) -> list[str]:
    """A bar for each hour's European index, over the place's own clock. An unknown hour is a dot."""
    known = [hour.european_aqi for hour in hours if hour.european_aqi is not None]
    if not known:
        return []
    step = max(UNHEALTHY, *known) / (len(_BARS) - 1)
    bars = "".join("·" if hour.european_aqi is None else _BARS[round(hour.european_aqi / step)] for hour in hours)
    clock = "".join(f"{hour.time:%Hh}".ljust(6) for hour in hours[::6])
    return [f"European AQI, next {len(hours)} hours: {min(known):.0f} to {max(known):.0f}", bars, clock.rstrip(), ""]
