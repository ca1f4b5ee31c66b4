"""What a benchmark gives back, and how to time things."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measured number, with its target if it has one."""

    what: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool:
        """Whether it reaches its target. With no target, it does."""
        too_high = self.at_most is not None and self.value > self.at_most
        too_low = self.at_least is not None and self.value < self.at_least
        return not (too_high or too_low)

    def cells(self) -> tuple[str, str, str]:
        """What was measured, the result, and the target."""
        bounds = (("≤", self.at_most), ("≥", self.at_least))
        target = ", ".join(f"{sign} {self._written(bound)}" for sign, bound in bounds if bound is not None)
        return self.what, self._written(self.value), target + ("" if self.met else " (missed)")

    def _written(self, value: float) -> str:
        digits = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        return f"{digits}{'' if self.unit == '%' else ' '}{self.unit}".rstrip()


def seconds(action: Callable[[], object]) -> float:
    """How long one call takes."""
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def milliseconds(action: Callable[[], object]) -> float:
    """How long one call takes."""
    return seconds(action) * 1000


def percentile(values: Iterable[float], share: float) -> float:
    """The least value that `share` percent of them do not exceed."""
    ordered = sorted(values)
    return ordered[math.ceil(len(ordered) * share / 100) - 1]
