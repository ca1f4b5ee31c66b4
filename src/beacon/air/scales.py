"""The European and US air quality indices. Their numbers differ for the same air, so each is always named."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Literal, get_args

Level = Literal["good", "fair", "moderate", "poor", "very_poor", "extremely_poor", "unknown"]
UsLevel = Literal["good", "moderate", "unhealthy_for_sensitive_groups", "unhealthy", "very_unhealthy", "hazardous"]
Pollutant = Literal["pm2_5", "pm10", "no2", "o3", "so2"]

BAND = 20
FAIR, MODERATE, POOR, VERY_POOR, UNHEALTHY, HAZARDOUS = 20, 40, 60, 80, 100, 150

# The hourly µg/m³ at which the European index is 0, 20, ... 100, by the EEA's bands of 2024.
_EDGES: Mapping[Pollutant, tuple[int, ...]] = {
    "pm2_5": (0, 5, 15, 50, 90, 140),
    "pm10": (0, 15, 45, 120, 195, 270),
    "no2": (0, 10, 25, 60, 100, 150),
    "o3": (0, 60, 100, 120, 160, 180),
    "so2": (0, 20, 40, 125, 190, 275),
}


def level(index: float | None) -> Level:
    """The band of a European index."""
    levels: tuple[Level, ...] = get_args(Level)
    return "unknown" if index is None else levels[bisect_right((FAIR, MODERATE, POOR, VERY_POOR, UNHEALTHY), index)]


def us_level(index: float | None) -> UsLevel | None:
    """The band of a US index."""
    levels: tuple[UsLevel, ...] = get_args(UsLevel)
    return None if index is None else levels[bisect_left((50, 100, 150, 200, 300), round(index))]


def sub_indices(amounts: Mapping[Pollutant, float | None]) -> dict[Pollutant, float]:
    """The European index that each known pollutant would give alone."""
    found = {}
    for pollutant, amount in amounts.items():
        if amount is not None:
            edges = _EDGES[pollutant]
            band = min(bisect_right(edges, amount), len(edges) - 1) - 1
            found[pollutant] = BAND * (band + (amount - edges[band]) / (edges[band + 1] - edges[band]))
    return found


def driver(index: float | None, amounts: Mapping[Pollutant, float | None]) -> Pollutant | None:
    """The pollutant that sets the index; none if the culprit may be one whose amount is unknown."""
    known = sub_indices(amounts)
    if index is None or not known:
        return None
    worst = max(known, key=known.__getitem__)
    return None if len(known) < len(amounts) and known[worst] < index - BAND else worst
