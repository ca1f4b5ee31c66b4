"""One subject's observations, tendencies and trees, and the JSON that holds them."""

from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from beacon.arena.history import TrainHistory
from beacon.arena.observations import Observation, ObservationStore, now, tidied
from beacon.arena.tendencies import Agent, AgentSet
from beacon.arena.trees import Node, Rule, Ruling, Tree, TreeStore, relink
from beacon.arena.validation import tally
from beacon.core.errors import BeaconError, InvalidInput, UnusableFile, describe
from beacon.core.files import MAX_BYTES, read_text, require_size, write_private
from beacon.core.parsing import parse_json

FORMAT = 1

_NODE_FIELDS = tuple(each.name for each in fields(Node) if not each.name.endswith("_children"))


@dataclass(eq=False)
class WorldModel:
    """All that is known of one subject. It is stored under `id`, which is its name unless another is given."""

    name: str
    observations: ObservationStore = field(default_factory=ObservationStore)
    agents: AgentSet = field(default_factory=AgentSet)
    trees: TreeStore = field(default_factory=TreeStore)
    metadata: dict[str, Any] = field(default_factory=dict)
    history: TrainHistory | None = None
    """The training run that the allocations come from."""
    id: str = ""
    created_at: datetime = field(default_factory=now)
    updated_at: datetime = field(default_factory=now)

    def __post_init__(self) -> None:
        self.name = tidied(self.name)
        self.id = self.id or self.name

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Open a file that `save` wrote, or one of the `world-model` project, which has no format version."""
        return cls.from_json(read_text(Path(path)), str(path))

    def save(self, path: Path | str) -> None:
        """Replace a file in one step."""
        write_private(Path(path), checked_json(self))

    @classmethod
    def from_json(cls, text: str | bytes, source: str) -> Self:
        """Read a model. `source` names it in errors."""
        data = parse_json(text, source)
        if isinstance(data, dict) and isinstance(version := data.get("format"), int) and version > FORMAT:
            raise UnusableFile(f"{source} has format {version}, newer than this release's {FORMAT}: upgrade Beacon")
        try:
            stored = _Stored.model_validate(data)
            agents = stored.agents.agents.values()
            return cls(
                stored.name,
                ObservationStore(stored.observations.items),
                AgentSet(agents or None, stored.agents.calibrated),
                TreeStore(tree.grown() for tree in stored.trees.items.values()),
                stored.metadata,
                stored.history,
                stored.id,
                stored.created_at or now(),
                stored.updated_at or now(),
            )
        except ValidationError as error:
            fault = describe(error.errors()[:3])
        except BeaconError as error:
            fault = str(error)
        raise UnusableFile(f"{source} is not a whole world model ({fault}): mend it or restore a copy")

    def to_json(self) -> bytes:
        """The stored form. A tree's nodes are a flat list, since no JSON reader takes a deep nest."""
        trees = {
            tree.id: {name: getattr(tree, name) for name in ("id", "root_value", "description", "tendency", "rule")}
            | {"nodes": [fields_of(node) for node in relink(tree)]}
            for tree in self.trees
        }
        head = {name: getattr(self, name) for name in ("id", "name", "created_at", "updated_at", "metadata")}
        body = {
            "observations": {"count": len(self.observations), "items": self.observations.all()},
            "agents": {"agents": self.agents.agents, "calibrated": self.agents.calibrated},
            "trees": {"count": len(trees), "items": trees},
            "history": self.history and self.history.model_dump(round_trip=True),
        }
        try:
            return to_json({"format": FORMAT} | head | body, inf_nan_mode="null")
        except ValueError as error:
            raise InvalidInput(f"{self.name} holds something that JSON cannot ({error})") from None

    def set_agents(self, agents: AgentSet) -> None:
        """Change who argues. The trees of claims that are no longer made go, and so does the last validation."""
        claims = {agent.tendency: agent.argues for agent in agents}
        self.trees = TreeStore(
            tree for tree in self.trees if not tree.tendency or claims.get(tree.tendency) == tree.root_value
        )
        self.agents, self.history = agents, None

    def forget(self, observation_id: str) -> None:
        """Delete an observation and its stakes. A stake that stood for near-duplicates too passes to the first."""
        gone = self.observations.get(observation_id)
        self.observations.remove(observation_id)
        for tree in self.trees:
            for node in tree.all_nodes()[1:]:
                node.repeats = [other for other in node.repeats if self.observations.get(other)]
                if node.observation_id != observation_id:
                    continue
                if gone and node.repeats and (heir := self.observations.get(node.repeats.pop(0))):
                    node.observation_id, node.content = heir.id, heir.content
                    node.stakes = [replace(stake, reasoning="") for stake in node.stakes]
                    if ruling := gone.rulings.get(tree.root_value):
                        heir.rulings[tree.root_value] = ruling
                else:
                    tree.remove_node(node.id)
        tally(self.agents, (tree for tree in self.trees if tree.tendency), self.observations)
        if validation := self.history and self.history.validation:
            validation.predictions = [each for each in validation.predictions if each.observation_id != observation_id]

    def overrule(self, tree_id: str, node_id: str, ruling: Ruling | None) -> Node:
        """Strike, flip or restore a stake. The ruling holds in later debates on the same claim."""
        tree = self.trees.get(tree_id)
        node = tree.overrule(node_id, ruling)
        if observation := self.observations.get(node.observation_id or ""):
            observation.rulings.pop(tree.root_value, None)
            if ruling == "struck":
                observation.rulings[tree.root_value] = "struck"
            elif ruling:
                side = next(place.side for place in tree.root_node.walk() if place.node is node)
                observation.rulings[tree.root_value] = "con" if side == "con" else "pro"
        return node


def checked_json(model: WorldModel) -> bytes:
    """The stored form, which must not replace a good copy if it would not open."""
    data = model.to_json()
    require_size(len(data), f"nothing was saved: {model.name}", MAX_BYTES)
    try:
        WorldModel.from_json(data, model.name)
    except UnusableFile as error:
        raise InvalidInput(f"nothing was saved: {error}") from None
    return data


def fields_of(node: Node) -> dict[str, Any]:
    """A node without its children."""
    return {name: getattr(node, name) for name in _NODE_FIELDS}


class _StoredTree(BaseModel):
    id: str
    root_value: str
    description: str | None = None
    tendency: str | None = None
    rule: Rule = "plain"
    nodes: list[Node] = []
    root_node: Node | None = None
    """In a file without a format version, the nodes are nested here."""

    def grown(self) -> Tree:
        root = self.nodes[0] if self.nodes else self.root_node
        tree = Tree(
            self.root_value, self.description or "", id=self.id, tendency=self.tendency, rule=self.rule, root_node=root
        )
        for node in self.nodes[1:]:
            tree.add_node(node.parent_id or "", node, node.position)
        relink(tree)
        return tree


class _StoredObservations(BaseModel):
    items: list[Observation] = []


class _StoredAgents(BaseModel):
    agents: dict[str, Agent] = {}
    calibrated: bool = False


class _StoredTrees(BaseModel):
    items: dict[str, _StoredTree] = {}


class _Stored(BaseModel):
    id: str = ""
    name: str
    created_at: datetime | None = None
    updated_at: datetime | None = None
    metadata: dict[str, Any] = {}
    observations: _StoredObservations
    agents: _StoredAgents = _StoredAgents()
    trees: _StoredTrees = _StoredTrees()
    history: TrainHistory | None = None
