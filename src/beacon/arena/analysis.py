"""Allocations by context and over time, and how alike two models are. None of it asks a judge."""

import math
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from beacon.arena.allocation import shares
from beacon.arena.history import TrainConfig, bounds_of
from beacon.arena.observations import Observation
from beacon.arena.tendencies import Allocations
from beacon.arena.world import WorldModel
from beacon.core.errors import InvalidInput

Period = Literal["day", "week", "month", "quarter", "year"]

# A slice starts from the whole model's allocations, with this much weight, so that one stake cannot swing it.
PRIOR_WEIGHT = 2.0
MAX_PERIODS = 12


class Slice(BaseModel):
    """The allocations that some of the observations point to."""

    name: str
    observations: int
    allocations: Allocations


class Comparison(BaseModel):
    """Two models' allocations side by side. A tendency that one lacks has 0 there."""

    names: tuple[str, str]
    similarity: float
    """The share of influence that both put in the same place: 1 less the total variation distance."""
    cosine: float
    allocations: dict[str, tuple[float, float]]


def by_context(model: WorldModel) -> list[Slice]:
    """For each context that observations have."""
    return _slices(model, lambda observation: observation.context)


def over_time(model: WorldModel, period: Period | None = None) -> list[Slice]:
    """For each period that has observations: by default the shortest of which there are at most twelve."""
    if period is None:
        days = {observation.timestamp.date(): observation.timestamp for observation in model.observations}.values()
        choices: tuple[Period, ...] = ("day", "week", "month", "quarter")
        period = next((each for each in choices if len({_name(day, each) for day in days}) <= MAX_PERIODS), "year")
    return _slices(model, lambda observation: _name(observation.timestamp, period))


def compare(first: WorldModel, second: WorldModel) -> Comparison:
    """How alike two models are."""
    one, other = first.agents.allocations, second.agents.allocations
    if one.keys().isdisjoint(other):
        raise InvalidInput(f"{first.name} and {second.name} have no tendency in common, so they cannot be compared")
    pairs = {name: (one.get(name, 0.0), other.get(name, 0.0)) for name in one | other}
    return Comparison(
        names=(first.name, second.name),
        similarity=min(sum(map(min, pairs.values())), 1),
        cosine=min(sum(a * b for a, b in pairs.values()) / math.hypot(*one.values()) / math.hypot(*other.values()), 1),
        allocations=pairs,
    )


def _slices(model: WorldModel, name_of: Callable[[Observation], str | None]) -> list[Slice]:
    whole = model.agents.allocations
    bounds = bounds_of(model.history.config if model.history else TrainConfig(), len(whole))
    names = {observation.id: name for observation in model.observations if (name := name_of(observation))}
    sizes = Counter(names.values())
    backing = {name: dict.fromkeys(whole, 0.0) for name in sizes}
    trees = [tree for tree in model.trees if tree.id in whole]
    for tree in trees:
        for node, side, _ in tree.root_node.walk():
            if name := names.get(node.observation_id or ""):
                backing[name][tree.id] += side.sign * node.weight

    def allocations(own: dict[str, float]) -> Allocations:
        return bounds.project(shares({name: own[name] + PRIOR_WEIGHT * whole[name] for name in whole}) or whole)

    slices = (Slice(name=name, observations=sizes[name], allocations=allocations(backing[name])) for name in sizes)
    return sorted(slices, key=lambda each: each.name) if trees else []


def _name(time: datetime, period: Period) -> str:
    if period == "quarter":
        return f"{time.year}-Q{(time.month + 2) // 3}"
    return time.strftime({"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}[period])
