"""What a judge made of the observations, and the trees that grow from it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from beacon.arena.judges.base import Claim, Judgement
from beacon.arena.likeness import Likeness
from beacon.arena.observations import Observation, digest_of
from beacon.arena.trees import Node, Position, Rule, Stake, Tree, TreeStore

ANCHOR_THRESHOLD = 0.6
# How like a heavier stake another must be to hang under it. An anchor, which is heavy itself, needs more.
RELATED, CLOSELY_RELATED = 0.3, 0.5
# Only so many of the heaviest stakes get children, which keeps growing a tree linear.
MAX_PARENTS = 128
NOBODY = "user"


@dataclass(frozen=True)
class Evidence:
    """`judgements` has, for each claim, those of its relevant observations by their number."""

    observations: Sequence[Observation]
    claims: Sequence[Claim]
    judgements: Sequence[dict[int, Judgement]]
    likeness: Likeness
    judge: str

    def leans(self, number: int) -> dict[str, float]:
        """How one observation bears on each claim, from -1 to 1, as the judge alone saw it."""
        return {
            claim.tendency: judged[number].lean if number in judged else 0.0
            for claim, judged in zip(self.claims, self.judgements, strict=True)
        }

    def trees(self, rule: Rule, without: Collection[int] = ()) -> TreeStore:
        """A tree for each claim, leaving out some observations."""
        trees = TreeStore()
        for column, claim in enumerate(self.claims):
            tree = Tree(claim.text, claim.reasoning, id=claim.tendency, tendency=claim.tendency, rule=rule)
            self.grow(tree, column, without=without)
            trees.add(tree)
        return trees

    def grow(
        self, tree: Tree, column: int, anchor_threshold: float = ANCHOR_THRESHOLD, without: Collection[int] = ()
    ) -> None:
        """Fill an empty tree, heaviest stake first.

        Each observation was judged against the claim, and its position under its parent follows from both their sides.
        So it counts for the side that it was given wherever it hangs, and refuting a stake creates no support.
        """
        judged = self.judgements[column]
        repeats = self._distinct(tree.root_value, judged, without)
        order = sorted(repeats, key=lambda number: -judged[number].weight)
        nodes = [self._node(tree, number, judged[number], repeats[number]) for number in order]
        parents = self._parents(order, [judged[number].weight >= anchor_threshold for number in order])
        for number, node, parent in zip(order, nodes, parents, strict=True):
            side = judged[number].position
            if parent is None:
                tree.add_node(tree.root_node.id, node, side)
            else:
                agrees = side == judged[order[parent]].position
                tree.add_node(nodes[parent].id, node, Position.PRO if agrees else Position.CON)
        for number, node in zip(order, nodes, strict=True):
            ruling = self.observations[number].rulings.get(tree.root_value)
            if ruling and ruling != judged[number].position:
                tree.overrule(node.id, "struck" if ruling == "struck" else "flipped")

    def _distinct(self, claim: str, judged: dict[int, Judgement], without: Collection[int]) -> dict[int, list[int]]:
        """Each observation that counts, with its near-duplicates. Those on opposite sides are none: one has a "not"."""
        groups: dict[tuple[int, Position], list[int]] = {}
        for number, judgement in judged.items():
            if number not in without:
                groups.setdefault((self.likeness.groups[number], judgement.position), []).append(number)
        for members in groups.values():
            if len(members) > 1:  # The earliest speaks for all, so that saying it again adds nothing.
                members.sort(key=lambda number: claim not in self.observations[number].rulings)
        return {first: others for first, *others in groups.values()}

    def _parents(self, order: list[int], anchors: list[bool]) -> list[int | None]:
        """For each place in the order, the earlier place that is most like it, or `None` for the root."""
        if not order:
            return []
        vectors = self.likeness.vectors[order]
        alike = np.tril(vectors @ vectors[:MAX_PARENTS].T, -1)
        close = alike.max(axis=1) >= np.where(anchors, CLOSELY_RELATED, RELATED)
        return [best if fits else None for best, fits in zip(alike.argmax(axis=1).tolist(), close, strict=True)]

    def _node(self, tree: Tree, number: int, judgement: Judgement, repeats: list[int]) -> Node:
        observation = self.observations[number]
        staker = tree.tendency or NOBODY
        if judgement.position == Position.CON:  # The rival that it speaks for brings it up, if there is one.
            rival, lean = max(self.leans(number).items(), key=lambda item: item[1])
            staker = rival if lean > 0 else staker
        return Node(
            id=digest_of(tree.id, observation.id)[:12],  # The same in every debate.
            observation_id=observation.id,
            content=observation.content,
            stakes=[Stake(staker, judgement.weight, self.judge, judgement.reasoning)],
            repeats=[self.observations[other].id for other in repeats],
        )
