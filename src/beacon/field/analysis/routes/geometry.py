"""Distances between points and many straight stretches at once. Positions are rows of latitude and longitude."""

import math

import numpy as np
from numpy.typing import NDArray

from beacon.field.analysis.routes.geojson import Point
from beacon.field.grids import EARTH_RADIUS_M

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

METRES_PER_DEGREE = math.radians(EARTH_RADIUS_M)


def lengths_m(starts: Floats, ends: Floats) -> Floats:
    """The great-circle length of each stretch."""
    a, b = np.radians(starts), np.radians(ends)
    halves = np.sin((b - a) / 2) ** 2
    haversine = halves[:, 0] + np.cos(a[:, 0]) * np.cos(b[:, 0]) * halves[:, 1]
    return np.asarray(2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def offsets_m(positions: Floats, origin: Point) -> Floats:
    """Metres north and east of a point, on a plane that is true near it."""
    north = positions[:, 0] - origin[0]
    east = ((positions[:, 1] - origin[1] + 180) % 360 - 180) * math.cos(math.radians(origin[0]))
    return np.column_stack((north, east)) * METRES_PER_DEGREE


class Stretches:
    """Straight stretches, each from a start to an end."""

    def __init__(self, starts: Floats, ends: Floats) -> None:
        self.starts, self.ends = starts, ends
        self._south, self._north = np.minimum(starts[:, 0], ends[:, 0]), np.maximum(starts[:, 0], ends[:, 0])

    def near(self, point: Point, radius_m: float) -> tuple[Indices, Floats, Floats]:
        """Those that come within a radius: which, how close, and how far along each that is, from 0 to 1."""
        reach = radius_m / METRES_PER_DEGREE
        band = np.flatnonzero((self._south <= point[0] + reach) & (self._north >= point[0] - reach))
        a, b = offsets_m(self.starts[band], point), offsets_m(self.ends[band], point)
        along = np.clip(-(a * (b - a)).sum(axis=1) / np.maximum(((b - a) ** 2).sum(axis=1), 1e-9), 0, 1)
        distances = np.hypot(*(a + along[:, None] * (b - a)).T)
        within = distances <= radius_m
        return band[within], distances[within], along[within]

    def at(self, index: int, along: float) -> Point:
        """A point on one of them."""
        (lat, lon), (north, east) = self.starts[index], self.ends[index] - self.starts[index]
        return float(lat + along * north), float((lon + along * ((east + 180) % 360 - 180) + 180) % 360 - 180)

    def leading_away(self, indices: Indices, point: Point) -> NDArray[np.bool_]:
        """Which of these never come closer to a point than they start."""
        a, b = offsets_m(self.starts[indices], point), offsets_m(self.ends[indices], point)
        return np.asarray((a * (b - a)).sum(axis=1) >= -np.hypot(*(b - a).T))  # To within a metre.
