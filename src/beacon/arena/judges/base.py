"""What a judge is asked, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import TypeVar

from beacon.arena.tendencies import Agent
from beacon.arena.trees import Position

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Claim:
    """What a tendency argues."""

    tendency: str
    text: str
    reasoning: str = ""
    cues: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Judgement:
    """The side that an observation takes on a claim, and its weight from 0 to 1."""

    position: Position
    weight: float
    reasoning: str = ""

    @property
    def lean(self) -> float:
        """The weight, below zero for con."""
        return -self.weight if self.position == "con" else self.weight


Batch = Mapping[str, Sequence[Judgement | None]]
"""For each of some texts, a judgement on each claim. `None` is irrelevant."""


class Judge(ABC):
    """Says how observations bear on claims. It sees their text and nothing else."""

    name: str
    """Shown on each stake. Judgements are cached under it, so a judge that changes needs a new one."""

    @abstractmethod
    def weigh(self, texts: Sequence[str], claims: Sequence[Claim]) -> Iterator[Batch]:
        """Judge every text, in batches of any size and order."""

    def propose(self, texts: Sequence[str], agents: Sequence[Agent]) -> list[Claim]:
        """A claim for each agent, from a sample of the observations. With none, they use their templates."""
        return []

    def stances(self, pairs: Sequence[tuple[str, str]]) -> Iterator[float]:
        """For each claim and statement in turn, the chance that the statement is pro."""
        statements: dict[str, dict[str, None]] = {}
        for claim, statement in pairs:
            statements.setdefault(claim, {})[statement] = None
        leans: dict[tuple[str, str], float] = {}
        for pair in pairs:
            if pair not in leans:
                for batch in self.weigh(list(statements[pair[0]]), [Claim("", pair[0])]):
                    leans |= {(pair[0], text): said.lean if said else 0 for text, (said,) in batch.items()}
            yield (1 + leans[pair]) / 2


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """Results as they come. After a failure no more work is begun, and what is under way is still given."""
    pool = ThreadPoolExecutor(workers)
    try:
        futures = [pool.submit(work, item) for item in items]
        waiting = set(futures)
        for future in as_completed(futures):
            waiting.remove(future)
            if future.exception():
                pool.shutdown(cancel_futures=True)
                yield from (late.result() for late in waiting if not late.cancelled() and not late.exception())
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_batches(texts: Sequence[str], size: int) -> list[Sequence[str]]:
    """Runs of at most `size`."""
    return [texts[start : start + size] for start in range(0, len(texts), size)]
