"""Turning amounts into one unit of measure."""

from collections.abc import Iterable
from typing import NamedTuple

PERCENT = "percent"


class Ratio(NamedTuple):
    """One of `whole` is `size` of `part`."""

    whole: str
    size: float
    part: str


FIXED_RATIOS = (Ratio("gal", 3.785411784, "l"), Ratio("lb", 0.45359237, "kg"), Ratio("rounds", 1, "each"))


def factors(target: str | None, ratios: Iterable[Ratio] = ()) -> dict[str | None, float]:
    """What to multiply by to get `target`, for each unit of measure that a chain of ratios leads from."""
    links = [*FIXED_RATIOS, *ratios]
    links += [Ratio(part, 1 / size, whole) for whole, size, part in links]
    known, reached = {target: 1.0}, [target]
    for uom in reached:
        for whole, size, part in links:
            if part == uom and whole not in known:
                known[whole] = known[uom] * size
                reached.append(whole)
    return known
