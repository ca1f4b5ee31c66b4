"""How the claims' backing moves influence between tendencies."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple, Self

from beacon.arena.tendencies import Allocations
from beacon.core.errors import InvalidInput

Update = Literal["linear", "multiplicative"]

FLOOR = 0.03
CAP = 0.50


class Bounds(NamedTuple):
    """The least and the most that one tendency may hold."""

    low: float
    high: float

    @classmethod
    def among(cls, count: int, low: float | None = None, high: float | None = None) -> Self:
        """The bounds for so many tendencies. Those left out are the usual ones, widened where they leave no room."""
        low = min(FLOOR, 0.5 / count) if low is None else low
        high = (CAP if count > 2 else 1.0) if high is None else high
        if count * low > 1 + 1e-9 or count * high < 1 - 1e-9:
            raise InvalidInput(f"{count} allocations between {low:g} and {high:g} cannot sum to 1: widen the bounds")
        return cls(low, high)

    def project(self, values: Mapping[str, float]) -> Allocations:
        """The nearest allocations that sum to 1 within the bounds. Clamping and then scaling would break them again."""

        def shifted(shift: float) -> Allocations:
            return {name: min(max(value + shift, self.low), self.high) for name, value in values.items()}

        under, over = -max(values.values()), 1 - min(values.values())
        for _ in range(60):
            middle = (under + over) / 2
            under, over = (middle, over) if sum(shifted(middle).values()) < 1 else (under, middle)
        return shifted(over)


def shares(backing: Mapping[str, float]) -> Allocations | None:
    """Each claim's part of all the positive backing, if there is any."""
    total = sum(max(value, 0) for value in backing.values())
    return {name: max(value, 0) / total for name, value in backing.items()} if total else None


def step(held: Allocations, backing: Mapping[str, float], rate: float, update: Update, bounds: Bounds) -> Allocations:
    """The allocations after one round. Both updates come to rest where each tendency holds what it has earned."""
    earned = shares(backing)
    if earned is None:
        return dict(held)
    if update == "linear":
        return bounds.project({name: share + rate * (earned[name] - share) for name, share in held.items()})
    # Hedge, on a loss that is 0 for holding nothing and 1 for earning nothing. Its slope at rest is a quarter, so
    # with four times the rate it closes in as fast as the linear update.
    losses = {name: share / (share + earned[name]) if share else 0 for name, share in held.items()}
    weights = {name: share * math.exp(-4 * rate * losses[name]) for name, share in held.items()}
    return bounds.project(shares(weights) or held)
