"""A model as the commands print it and the routes return it."""

from typing import Any, Self

from pydantic import BaseModel
from pydantic_core import to_json

from beacon.arena.analysis import Period, Slice, by_context, over_time
from beacon.arena.observations import Time
from beacon.arena.tendencies import Allocations
from beacon.arena.trees import Node, Rule, Tree
from beacon.arena.validation import ValidationResult
from beacon.arena.world import WorldModel, fields_of

CAUTION = "A tool for reflection, not a psychological measure."


class TreeSummary(BaseModel):
    """A tree without its nodes."""

    id: str
    root_value: str
    description: str
    tendency: str | None
    rule: Rule
    score: float
    depth: int
    node_count: int

    @classmethod
    def of(cls, tree: Tree) -> Self:
        """Score and measure a tree."""
        named = {name: getattr(tree, name) for name in ("id", "root_value", "description", "tendency", "rule", "score")}
        return cls(**named, depth=tree.depth(), node_count=len(tree.all_nodes()))


class Profile(BaseModel):
    """A model without its observations and nodes."""

    id: str
    name: str
    created_at: Time
    updated_at: Time
    metadata: dict[str, Any]
    observation_count: int
    tree_count: int
    agents: Allocations
    trees: list[TreeSummary]
    contexts: list[Slice]
    timeline: list[Slice]
    validation: ValidationResult | None
    """Of the training run that the allocations come from."""

    @classmethod
    def of(cls, model: WorldModel, period: Period | None = None) -> Self:
        """Sum a model up."""
        return cls(
            **{name: getattr(model, name) for name in ("id", "name", "created_at", "updated_at", "metadata")},
            observation_count=len(model.observations),
            tree_count=len(model.trees),
            agents=model.agents.allocations,
            trees=[TreeSummary.of(tree) for tree in model.trees],
            contexts=by_context(model),
            timeline=over_time(model, period),
            validation=model.history.validation if model.history else None,
        )


def nested_json(tree: Tree) -> bytes:
    """A tree's summary with its `root_node`. Written piece by piece, because JSON libraries recurse."""
    scores, pieces = tree.scores(), []
    waiting: list[Node | bytes] = [b"}", tree.root_node, to_json(TreeSummary.of(tree))[:-1] + b',"root_node":']
    while waiting:
        item = waiting.pop()
        if isinstance(item, bytes):
            pieces.append(item)
            continue
        pieces.append(to_json(fields_of(item) | {"score": scores[item.id]})[:-1])
        rest = [b',"pro_children":[', *_parted(item.pro_children), b'],"con_children":[', *_parted(item.con_children)]
        waiting += [b"]}", *reversed(rest)]
    return b"".join(pieces)


def _parted(nodes: list[Node]) -> list[Any]:
    return [piece for node in nodes for piece in (b",", node)][1:]
