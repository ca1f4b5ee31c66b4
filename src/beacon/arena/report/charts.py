"""Where the lines and labels of a chart of allocations go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from beacon.arena.tendencies import Allocations

LEFT, RIGHT, TOP, BOTTOM = 40, 400, 12, 220
LINE_HEIGHT = 14
MAX_TICKS = 6


@dataclass(frozen=True)
class Curve:
    """One tendency's line, named at its end."""

    name: str
    points: str
    label_y: float


@dataclass(frozen=True)
class Chart:
    """All that the template draws."""

    title: str
    unit: str
    curves: list[Curve]
    across: list[tuple[float, str]]
    levels: list[tuple[float, float]]
    height: float


def chart(title: str, unit: str, steps: Sequence[tuple[str, Allocations]]) -> Chart:
    """A curve for each tendency through two steps or more."""
    tenths = max(math.ceil(10 * max(max(allocations.values()) for _, allocations in steps) - 1e-9), 1)
    xs = [round(LEFT + (RIGHT - LEFT) * number / (len(steps) - 1), 1) for number in range(len(steps))]

    def y(share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share * 10 / tenths, 1)

    curves, last, label_y = [], steps[-1][1], -math.inf
    for name in sorted(last, key=lambda name: -last[name]):
        label_y = max(y(last[name]), label_y + LINE_HEIGHT)  # Labels give way downwards.
        points = " ".join(f"{x},{y(allocations[name])}" for x, (_, allocations) in zip(xs, steps, strict=True))
        curves.append(Curve(name, points, label_y))
    across = [(x, label) for x, (label, _) in zip(xs, steps, strict=True)][:: math.ceil(len(steps) / MAX_TICKS)]
    levels = [(y(tenth / 10), tenth / 10) for tenth in range(tenths + 1)]
    return Chart(title, unit, curves, across, levels, max(BOTTOM + 28, label_y + LINE_HEIGHT))
