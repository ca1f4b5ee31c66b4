"""Whether the model predicts what a person said of observations that it was not trained on.

Labels are read here and nowhere in judging or training, so the predictor cannot have made or seen them.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import BaseModel, FiniteFloat

from beacon.arena.evidence import Evidence
from beacon.arena.observations import Observation
from beacon.arena.tendencies import AgentSet, Allocations, Share
from beacon.arena.trees import Position, Tree
from beacon.core.text import counted

SIGNIFICANCE = 0.05
# A stake of full weight multiplies a tendency's odds by e to this power.
SHARPNESS = 4.0
# With fewer than this to watch, stopping early would follow noise.
MIN_WATCHED = 10
_Z = 1.959964


class Label(NamedTuple):
    """The tendency that an observation shows, or goes against."""

    tendency: str
    position: Position


class Prediction(BaseModel):
    """One held-out observation."""

    observation_id: str
    predicted: str
    label: str
    correct: bool


class ValidationResult(BaseModel):
    """Accuracy beside two baselines. The p-values are of exact one-sided paired tests."""

    part: Literal["watched", "test"]
    """`watched` is scored during training and can stop it. `test` is scored once, at the end."""
    epoch: int
    total: int = 0
    correct: int = 0
    accuracy: Share | None = None
    interval: tuple[Share, Share] | None = None
    """Wilson's, at 95%."""
    log_loss: FiniteFloat | None = None
    baseline_accuracy: Share | None = None
    """Of always giving the commonest label among these observations: the best constant answer."""
    p_value: Share = 1.0
    is_significant: bool = False
    untrained_accuracy: Share | None = None
    """Of the same judge with the allocations from before training."""
    untrained_p_value: Share = 1.0
    verdict: str
    predictions: list[Prediction] = []


@dataclass(frozen=True)
class Split:
    """The numbers of the held-out observations."""

    watched: list[int]
    test: list[int]
    hidden: frozenset[int]
    """Both parts, and their near-duplicates."""


def read_label(label: str) -> Label:
    """`survival`, `survival:pro` or `survival:con`. With any other side, it names no tendency."""
    tendency, _, position = label.partition(":")
    if position.strip() not in ("", "pro", "con"):
        return Label(label, Position.PRO)
    return Label(tendency.strip(), Position.CON if position.strip() == "con" else Position.PRO)


def tally(agents: AgentSet, trees: Iterable[Tree], observations: Iterable[Observation]) -> int:
    """Tell each agent how many stakes it has, and how many of those a label bears out. Returns how many all have."""
    labels = {observation.id: observation.label for observation in observations if observation.label}
    for agent in agents:
        agent.stakes_placed = agent.stakes_validated = 0
    for tree in trees:
        for node, side, _ in tree.root_node.walk():
            for agent in (agents.get(stake.agent_id) for stake in node.stakes if stake.agent_id in agents):
                agent.stakes_placed += 1
                if label := labels.get(node.observation_id or ""):
                    agent.stakes_validated += read_label(label) == (tree.id, side)
    return sum(agent.stakes_placed for agent in agents)


def split(evidence: Evidence, share: float, seed: int) -> Split:
    """Hold out a share of the distinct observations. Only labelled ones can be checked, so they alone are taken."""
    groups, names = evidence.likeness.groups, {claim.tendency for claim in evidence.claims}
    labelled: dict[int, int] = {}
    for number, observation in enumerate(evidence.observations):
        if observation.label and read_label(observation.label).tendency in names:
            labelled.setdefault(groups[number], number)
    distinct = len(set(groups))
    count = min(round(share * distinct), distinct - 1, len(labelled))
    held = random.Random(seed).sample(list(labelled.values()), count)
    watched = count // 3 if count // 3 >= MIN_WATCHED else 0
    hidden_groups = {groups[number] for number in held}
    hidden = frozenset(number for number, group in enumerate(groups) if group in hidden_groups)
    return Split(held[:watched], held[watched:], hidden)


def predict(leans: dict[str, float], allocations: Allocations) -> tuple[Label, dict[str, float]]:
    """Bayes' rule, with the allocations as the prior and the judge's stakes as the evidence.

    An observation that supports no claim and attacks some is taken to be about the one that it attacks.
    """
    against = max(leans.values()) <= 0 and min(leans.values()) < 0
    sharpness = -SHARPNESS if against else SHARPNESS
    odds = {name: allocations[name] * math.exp(sharpness * lean) for name, lean in leans.items()}
    best, total = max(odds, key=odds.__getitem__), sum(odds.values())
    return Label(best, Position.of(leans[best])), {name: value / total for name, value in odds.items()}


def validate(
    evidence: Evidence,
    numbers: Sequence[int],
    trained: Allocations,
    untrained: Allocations,
    part: Literal["watched", "test"],
    epoch: int,
) -> ValidationResult:
    """Score the allocations on some held-out observations."""
    if not numbers:
        verdict = "Not validated: no observation labelled with one of these tendencies was held out."
        return ValidationResult(part=part, epoch=epoch, verdict=verdict)
    observations = [evidence.observations[number] for number in numbers]
    labels = [read_label(observation.label or "") for observation in observations]
    leans = [evidence.leans(number) for number in numbers]
    guesses, beliefs = zip(*(predict(lean, trained) for lean in leans), strict=True)
    ((commonest, _),) = Counter(labels).most_common(1)
    right = [guess == label for guess, label in zip(guesses, labels, strict=True)]
    constant = [commonest == label for label in labels]
    before = [predict(lean, untrained)[0] == label for lean, label in zip(leans, labels, strict=True)]
    total, correct = len(right), sum(right)
    low, high = wilson(correct, total)
    p_value, untrained_p_value = sign_test(right, constant), sign_test(right, before)
    chances = (belief[label.tendency] for belief, label in zip(beliefs, labels, strict=True))
    return ValidationResult(
        part=part,
        epoch=epoch,
        total=total,
        correct=correct,
        accuracy=correct / total,
        interval=(low, high),
        log_loss=-sum(math.log(max(chance, 1e-12)) for chance in chances) / total,
        baseline_accuracy=sum(constant) / total,
        p_value=p_value,
        is_significant=p_value < SIGNIFICANCE,
        untrained_accuracy=sum(before) / total,
        untrained_p_value=untrained_p_value,
        verdict=(
            f"{correct} of {counted(total, 'held-out label')} predicted: {correct / total:.0%} "
            f"(95% interval {low:.0%} to {high:.0%}). That is {_compared(p_value)} the baseline of always answering "
            f"{_written(commonest)} ({sum(constant) / total:.0%}, p = {p_value:.2g}), and "
            f"{_compared(untrained_p_value)} the untrained model "
            f"({sum(before) / total:.0%}, p = {untrained_p_value:.2g})."
        ),
        predictions=[
            Prediction(observation_id=observation.id, predicted=_written(guess), label=_written(label), correct=hit)
            for observation, guess, label, hit in zip(observations, guesses, labels, right, strict=True)
            if part == "test"
        ],
    )


def sign_test(ours: Sequence[bool], theirs: Sequence[bool]) -> float:
    """McNemar's exact test, one-sided: the chance of winning so many of the disagreements by tossing a coin."""
    outcomes = [mine for mine, other in zip(ours, theirs, strict=True) if mine != other]
    tosses, ways, total = len(outcomes), 1, 0
    for losses in range(outcomes.count(False) + 1):
        total += ways
        ways = ways * (tosses - losses) // (losses + 1)
    return total / (1 << tosses)


def wilson(correct: int, total: int) -> tuple[float, float]:
    """The 95% interval of a proportion."""
    centre = correct + _Z**2 / 2
    reach = _Z * math.sqrt(correct * (total - correct) / total + _Z**2 / 4)
    return max((centre - reach) / (total + _Z**2), 0), min((centre + reach) / (total + _Z**2), 1)


def _compared(p_value: float) -> str:
    return "better than" if p_value < SIGNIFICANCE else "no better than"


def _written(label: Label) -> str:
    return label.tendency if label.position == Position.PRO else f"{label.tendency}:con"
