"""How good the forecasts are, against simulated units whose future is known. Sixty units in each of six worlds are
followed for two weeks, with surges, changes of tempo, missed reports and unreported deliveries, on seeds that played no
part in choosing the constants. The error is that of the hours left. No real supply data has been tried.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from beacon.field.analysis.supply.books import HISTORY
from beacon.field.analysis.supply.burndown import Line, burndown
from beacon.field.analysis.supply.series import Series
from benchmarks.figures import Figure
from benchmarks.simulation import WORLDS, World, simulate

SERIES = Series("Unit", "unit", "diesel", "diesel", "III", ())
SEEDS = range(1000, 1060)
"""The constants were chosen on seeds below 100."""


@dataclass(frozen=True)
class Trial:
    """One forecast: each method's error as a share of the true hours left, and whether the interval held them."""

    errors: tuple[float, ...]
    covered: bool


def intervals(lines: Sequence[Line]) -> list[tuple[float, float]]:
    """The use and the hours between reports. The plain methods too know of deliveries, and skip unexplained rises."""
    found, last, available, stated = [], None, 0.0, None
    for line in lines:
        if line.form.measure == "received":
            available += line.form.quantity
        elif line.form.measure == "used":
            stated = line.form.quantity
        else:
            used = stated or available - line.form.quantity
            if last and used > 0:
                found.append((used, (line.at - last).total_seconds() / 3600))
            last, available, stated = line.at, line.form.quantity, None
    return found


def trials(world: World, seeds: Iterable[int]) -> Iterator[Trial]:
    """A forecast at each level that a unit reports, from its second on, with only what it had reported by then."""
    for seed in seeds:
        unit = simulate(world, seed)
        for count, line in enumerate(unit.lines, 1):
            known = unit.lines[:count]
            if not (line.is_level and line.form.quantity and (past := intervals(known))):
                continue
            forecast, truth = burndown(SERIES, known[-HISTORY:]).forecast, unit.hours_left(line.at)
            rates = past[-1][0] / past[-1][1], sum(used for used, _ in past) / sum(hours for _, hours in past)
            hours = forecast.hours_left, *(line.form.quantity / rate for rate in rates)
            yield Trial(tuple(abs(one / truth - 1) for one in hours), forecast.low <= truth <= forecast.high)


def figures() -> Iterator[Figure]:
    results = {world.name: list(trials(world, SEEDS)) for world in WORLDS}
    every = [trial for found in results.values() for trial in found]
    ours, last, overall = _mean_errors(every)
    yield Figure(f"Mean error of {len(every):,} forecasts", ours, "%", at_most=min(last, overall))
    yield Figure("The same, by the last interval alone", last, "%")
    yield Figure("The same, by the overall average", overall, "%")
    yield Figure("The 80% interval holds the truth", 100 * fmean(trial.covered for trial in every), "%")
    for name, found in results.items():
        ours, _, overall = _mean_errors(found)
        yield Figure(f"World “{name}”, where the overall average errs by {overall:.1f}%", ours, "%")


def _mean_errors(results: Sequence[Trial]) -> list[float]:
    return [100 * fmean(method) for method in zip(*(trial.errors for trial in results), strict=True)]
