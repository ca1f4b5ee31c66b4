"""How good the forecasts are, against simulated units whose future is known: `python -m benchmarks.backtest`."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from beacon.core.console import say_table
from beacon.field.analysis.supply.books import HISTORY
from beacon.field.analysis.supply.burndown import Line, burndown
from beacon.field.analysis.supply.series import Series
from benchmarks.simulation import WORLDS, World, simulate

SERIES = Series("Unit", "unit", "diesel", "diesel", "III", ())
METHODS = ("Beacon", "last interval", "overall average")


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


def row(name: str, results: Sequence[Trial]) -> list[str]:
    errors = zip(*(trial.errors for trial in results), strict=True)
    cells = [f"{fmean(method):.1%} / {median(method):.1%}" for method in errors]
    return [name, str(len(results)), *cells, f"{fmean(trial.covered for trial in results):.1%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=60, help="in each world")
    parser.add_argument("--first-seed", type=int, default=1000, help="the constants were chosen on seeds below 100")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.units)
    results = {world.name: list(trials(world, seeds)) for world in WORLDS}
    results["all"] = [trial for found in results.values() for trial in found]
    print("Error of the hours left, mean / median")
    say_table([["world", "forecasts", *METHODS, "80% interval covers"], *map(row, results, results.values())])


if __name__ == "__main__":
    main()
