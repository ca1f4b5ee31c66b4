"""How strongly the mentions of one stretch draw together, as log odds that they share a record."""

from collections.abc import Sequence

import numpy as np

from beacon.field.reader.certainties import Scores
from beacon.field.reader.mentions import Mention

# A record has one of each of these, so two that differ speak for two records.
SINGLE = frozenset({"loc", "item", "class", "unit", "route", "time"})
CLASH = 1.0
SURE = 6.0


class Links:
    """Between two sets of mentions, the odds are the weighted mean of those of their pairs, less any clash."""

    def __init__(self, mentions: Sequence[Mention], share: Scores) -> None:
        self._numbers = {mention: n for n, mention in enumerate(mentions)}
        self._share = share.astype(float).clip(-SURE, SURE)
        self._weights = np.array([mention.weight for mention in mentions])
        roles = _numbered([mention.role if mention.role in SINGLE else n for n, mention in enumerate(mentions)])
        words = _numbered([tuple(mention.words) for mention in mentions])
        self._clash = (roles[:, None] == roles) & (words[:, None] != words)

    def cores(self, seeds: Sequence[Mention]) -> list[list[Mention]]:
        """Average-link clustering: the two likeliest groups join, until no two are more likely one than not."""
        groups = [[seed] for seed in seeds]
        if len(groups) < 2:
            return groups
        at = np.array([self._numbers[seed] for seed in seeds])
        share, clash, weights = self._share[at[:, None], at], self._clash[at[:, None], at], self._weights[at]
        np.fill_diagonal(share, -np.inf)
        odds = share - CLASH * clash
        while odds.flat[best := int(odds.argmax())] > 0:
            kept, gone = sorted(divmod(best, len(groups)))
            groups[kept], groups[gone] = groups[kept] + groups[gone], []
            weight = weights[kept] + weights[gone]
            share[kept] = share[:, kept] = (share[kept] * weights[kept] + share[gone] * weights[gone]) / weight
            clash[kept] = clash[:, kept] = clash[kept] | clash[gone]
            odds[kept] = odds[:, kept] = share[kept] - CLASH * clash[kept]
            share[:, gone] = odds[gone] = odds[:, gone] = -np.inf
            weights[kept] = weight
        return [sorted(group, key=lambda mention: mention.start) for group in groups if group]

    def belonging(self, core: Sequence[Mention]) -> dict[Mention, float]:
        """For every mention, the odds that it goes with the rest of a core."""
        at = [self._numbers[mention] for mention in core]
        weights = np.tile(self._weights[at], (len(self._numbers), 1))
        if len(core) > 1:
            weights[at, range(len(at))] = 0
        odds = (self._share[:, at] * weights).sum(1) / weights.sum(1) - CLASH * self._clash[:, at].any(1)
        if len(core) == 1:
            odds[at] = SURE
        return dict(zip(self._numbers, odds.tolist(), strict=True))


def _numbered(values: Sequence[object]) -> np.ndarray:
    """Equal values get the same number."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])
