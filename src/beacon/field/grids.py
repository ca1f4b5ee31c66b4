"""MGRS references: which ones can be right, and where they lie."""

import math
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import mgrs
from mgrs.core import MGRSError

# The library only warns of a wrong band; `parse_grid` makes that check itself.
warnings.filterwarnings("ignore", message=".*Latitude Warning", category=RuntimeWarning)

BANDS = "CDEFGHJKLMNPQRSTUVWX"
EARTH_RADIUS_M = 6_371_009
# A 100 km square that straddles a band's edge reaches at most this far past it.
BAND_SLACK_DEGREES = 0.9
MAX_COMPLETION_M = 200_000

_FULL = re.compile(r"0?([1-9][0-9]?) ?([A-Z]) ?([A-Z]) ?([A-Z]) ?([0-9][0-9 ]*)")
_PARTIAL = re.compile(r"((?:[A-HJ-NP-Z] ?[A-HJ-NP-V])?) ?([0-9][0-9 ]*)")


class GridError(ValueError):
    """A reference that cannot be right. The message says why."""


@dataclass(frozen=True)
class Grid:
    """A full reference in canonical form, with the centre of its cell."""

    text: str
    lat: float
    lon: float
    warning: str | None = None

    @property
    def point(self) -> tuple[float, float]:
        """Latitude and longitude."""
        return self.lat, self.lon


@lru_cache(maxsize=4096)
def parse_grid(text: str) -> Grid:
    """Check a full reference, written in any case and spacing."""
    match = _FULL.fullmatch(" ".join(text.upper().split()))
    if not match:
        raise GridError(f"{text!r} is not a full grid, such as 38S MB 1234 5678")
    zone, band, column, row, groups = match.groups()
    canonical = f"{zone}{band}{column}{row}{_digits(text, groups)}"
    try:
        lat, lon = mgrs.MGRS().toLatLon(canonical)
    except MGRSError:
        raise GridError(f"grid {text} cannot be right: zone {zone}{band} has no square {column}{row}") from None
    south = -80 + 8 * BANDS.index(band)
    north = 84 if band == "X" else south + 8
    beyond = max(south - lat, lat - north)
    if beyond > BAND_SLACK_DEGREES:
        raise GridError(f"grid {text} cannot be right: square {column}{row} does not lie in band {zone}{band}")
    return Grid(canonical, lat, lon, f"grid {canonical} lies just outside band {band}" if beyond > 0 else None)


def parse_partial_grid(text: str) -> str:
    """Check a reference that lacks its zone, and give it in upper case without spaces."""
    match = _PARTIAL.fullmatch(" ".join(text.upper().split()))
    if not match:
        raise GridError(f"{text!r} is not a partial grid, such as MB 1234 5678 or 123456")
    return match[1].replace(" ", "") + _digits(text, match[2])


def grid_at(lat: float, lon: float, digits: int = 10) -> str | None:
    """The reference of a point; none near the poles, which have no zones."""
    if not -80 <= lat < 84:
        return None
    return str(mgrs.MGRS().toMGRS(lat, lon, MGRSPrecision=digits // 2)).removeprefix("0")


def complete_grid(partial: str, near: Grid) -> Grid | None:
    """The full reference closest to `near` that ends in `partial`; `None` if no square close by fits."""
    square, digits = (partial[:2], partial[2:]) if partial[0].isalpha() else ("", partial)
    steps = [step / 10 for step in range(-9, 10)]  # Fine enough for the narrow squares at a zone's edge.
    stretch = 1 / max(math.cos(math.radians(near.lat)), 0.1)
    around = {
        grid_at(near.lat + north, (near.lon + east * stretch + 180) % 360 - 180, 0) for north in steps for east in steps
    }
    candidates = []
    for prefix in sorted({name[:-2] + square if square else name for name in around if name}):
        with suppress(GridError):
            candidates.append(parse_grid(prefix + digits))
    candidates = [grid for grid in candidates if distance_m(grid.point, near.point) <= MAX_COMPLETION_M]
    # A square that straddles two bands or zones has two names for the same digits: prefer the true one.
    exact = [grid for grid in candidates if grid_at(grid.lat, grid.lon, len(digits)) == grid.text]
    return min(exact or candidates, key=lambda grid: distance_m(grid.point, near.point), default=None)


def spaced(grid: str) -> str:
    """`38S MB 1234 5678` for `38SMB12345678`; a partial grid likewise."""
    digits = re.split("[A-Z]", grid)[-1]
    letters, half = grid.removesuffix(digits), len(digits) // 2
    return " ".join(filter(None, (letters[:-2], letters[-2:], digits[:half], digits[half:])))


def distance_m(a: tuple[float, float], b: tuple[float, float]) -> float:
    """The great-circle distance between two (latitude, longitude) points."""
    lat_a, lon_a, lat_b, lon_b = map(math.radians, (*a, *b))
    haversine = math.sin((lat_b - lat_a) / 2) ** 2
    haversine += math.cos(lat_a) * math.cos(lat_b) * math.sin((lon_b - lon_a) / 2) ** 2
    return 2 * EARTH_RADIUS_M * math.asin(min(1.0, math.sqrt(haversine)))


def _digits(text: str, groups: str) -> str:
    halves = groups.split()
    digits = "".join(halves)
    if len(digits) % 2 or not 4 <= len(digits) <= 10:
        raise GridError(f"grid {text} cannot be right: it has {len(digits)} digits, not 4, 6, 8 or 10")
    if len(halves) == 2 and len(halves[0]) != len(halves[1]):
        raise GridError(f"grid {text} cannot be right: its halves have {len(halves[0])} and {len(halves[1])} digits")
    return digits
