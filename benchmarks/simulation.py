"""Seeded, simulated units that use up a supply and report on it as real ones do: late, rounded and with gaps."""

import math
import random
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from beacon.field.analysis.supply.burndown import Line
from beacon.field.forms import Consumption

START = datetime(2026, 3, 1, tzinfo=UTC)
REPORTED_HOURS = 14 * 24
SIMULATED_HOURS = 60 * 24


@dataclass(frozen=True)
class World:
    """How its units live."""

    name: str
    report_every: int = 6
    noise: float = 0.3
    """Of the logarithm of one hour's use."""
    tempo_change: float = 0.35
    """Of the logarithm of a unit's tempo, which changes about every three days."""
    tempo_lasts: bool = False
    """Whether each change starts from the last tempo, and not from the unit's usual one."""
    surge_every: int = 72
    """A surge lasts 3 to 12 hours, at 2 to 4 times the tempo."""
    missed: float = 0.15
    unreported_deliveries: float = 0.15


WORLDS = (
    World("usual"),
    World("quiet", noise=0.15, tempo_change=0.15, surge_every=240),
    World("hard-pressed", noise=0.5, tempo_change=0.5, surge_every=40, missed=0.3),
    World("shifting", tempo_lasts=True),
    World("reports every 2 h", report_every=2),
    World("reports daily", report_every=24),
)


@dataclass(frozen=True)
class SimulatedUnit:
    """What a unit reported, and the truth."""

    lines: list[Line]
    demand: list[float]
    """All that it has wanted to use by the start of each hour."""
    stock: dict[datetime, float]
    """What it really had at each report."""

    def hours_left(self, at: datetime) -> float:
        """How long its stock would really have lasted with no delivery."""
        hour = round((at - START) / timedelta(hours=1))
        gone = self.demand[hour] + self.stock[at]
        last = bisect(self.demand, gone) - 1
        return last - hour + (gone - self.demand[last]) / (self.demand[last + 1] - self.demand[last])


def simulate(world: World, seed: int) -> SimulatedUnit:
    """One unit's two weeks. Half of all units report their use as well as their level."""
    dice = random.Random(f"{world.name}/{seed}")
    usual = dice.uniform(10, 120)
    demand = list(_demand(world, dice, usual))
    capacity, states_use = usual * dice.uniform(72, 140), dice.random() < 0.5
    left, used, last_report, due = capacity, 0.0, 0, 0
    lines: list[Line] = []
    stock = {}

    def report(hour: int, measure: str, quantity: float, **fields: float) -> None:
        form = Consumption(measure=measure, quantity=round(quantity), uom="gal", **fields)
        lines.append(Line(str(len(lines)), START + timedelta(hours=hour), form))

    for hour in range(REPORTED_HOURS):
        if left < 0.3 * capacity and dice.random() < 0.15:
            if dice.random() > world.unreported_deliveries:
                report(hour, "received", capacity - left)
            left = capacity
        if hour >= due:
            due = hour + max(1, round(world.report_every * dice.uniform(0.7, 1.3)))
            if dice.random() > world.missed:
                if states_use and hour:
                    report(hour, "used", used * dice.gauss(1, 0.03), hours=hour - last_report)
                report(hour, "on_hand", left * dice.gauss(1, 0.01))
                stock[lines[-1].at], used, last_report = left, 0.0, hour
        taken = min(left, demand[hour])
        left, used = left - taken, used + taken
    return SimulatedUnit(lines, [0.0, *accumulate(demand)], stock)


def _demand(world: World, dice: random.Random, usual: float) -> Iterator[float]:
    tempo, surge, surge_ends = usual, 1.0, 0
    for hour in range(SIMULATED_HOURS):
        if dice.random() < 1 / 72:
            tempo = (tempo if world.tempo_lasts else usual) * dice.lognormvariate(0, world.tempo_change)
        if dice.random() < 1 / world.surge_every:
            surge, surge_ends = dice.uniform(2, 4), hour + dice.randint(3, 12)
        daylight = 1 + 0.3 * math.sin(math.tau * hour / 24)
        yield tempo * daylight * (surge if hour < surge_ends else 1) * dice.lognormvariate(0, world.noise)
