"""A claim with the observations staked for and against it. Nothing here recurses, so depth has no limit."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from beacon.arena.observations import new_id
from beacon.core.errors import InvalidInput, NotFound

Rule = Literal["plain", "energy"]
Ruling = Literal["struck", "flipped"]
Action = Literal["strike", "flip", "restore"]

RULINGS: Mapping[Action, Ruling | None] = {"strike": "struck", "flip": "flipped", "restore": None}
UNSTAKED_BASE = 0.5
MAX_WEIGHT = 1_000_000


class Position(StrEnum):
    """How a node stands to its parent."""

    ROOT = "root"
    PRO = "pro"
    CON = "con"

    @classmethod
    def of(cls, sign: float) -> "Position":
        """`CON` below zero, else `PRO`."""
        return cls.CON if sign < 0 else cls.PRO

    @property
    def sign(self) -> int:
        """-1 for `CON`, else 1."""
        return -1 if self == "con" else 1


@dataclass(slots=True)
class Stake:
    """A tendency's backing of a node, and who judged that it belongs there."""

    agent_id: str
    weight: Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
    judge: str = ""
    reasoning: str = ""


@dataclass(slots=True, eq=False, kw_only=True)
class Node:
    """One observation in one tree. The root holds the claim."""

    id: str = field(default_factory=new_id)
    observation_id: str | None = None
    tree_id: str | None = None
    parent_id: str | None = None
    position: Position = Position.ROOT
    content: str = ""
    stakes: list[Stake] = field(default_factory=list)
    ruling: Ruling | None = None
    repeats: list[str] = field(default_factory=list)
    """The ids of near-duplicates, which this node stands for."""
    metadata: dict[str, Any] = field(default_factory=dict)
    pro_children: list["Node"] = field(default_factory=list, repr=False)
    con_children: list["Node"] = field(default_factory=list, repr=False)

    @property
    def children(self) -> list["Node"]:
        """Pro, then con."""
        return self.pro_children + self.con_children

    @property
    def weight(self) -> float:
        """What is staked here, which is nothing once the node is struck."""
        return 0.0 if self.ruling == "struck" else sum(stake.weight for stake in self.stakes)

    @property
    def is_contested(self) -> bool:
        """Whether two tendencies or more have staked on it."""
        return len({stake.agent_id for stake in self.stakes}) > 1

    @property
    def score(self) -> float:
        """By the plain rule: its stakes, plus its pro children's scores, minus its con children's."""
        return sum(place.side.sign * place.node.weight for place in self.walk())

    def add_stake(self, agent_id: str, weight: float, judge: str = "", reasoning: str = "") -> None:
        """Back this node."""
        self.stakes.append(Stake(agent_id, weight, judge, reasoning))

    def add_child(self, child: "Node", position: Position | str) -> None:
        """Hang a node under this one."""
        if position not in ("pro", "con"):
            raise InvalidInput(f"a node stands pro or con to its parent, not {position}")
        child.tree_id, child.parent_id, child.position = self.tree_id, self.id, Position(position)
        (self.pro_children if position == "pro" else self.con_children).append(child)

    def walk(self) -> Iterator["Place"]:
        """This node and all under it, each before its children."""
        waiting = [Place(self, Position.PRO, 0)]
        while waiting:
            node, side, depth = place = waiting.pop()
            yield place
            if node.con_children:
                other = Position.of(-side.sign)
                waiting += [Place(child, other, depth + 1) for child in reversed(node.con_children)]
            if node.pro_children:
                waiting += [Place(child, side, depth + 1) for child in reversed(node.pro_children)]


class Place(NamedTuple):
    """A node as seen from the top: two cons make a pro."""

    node: Node
    side: Position
    depth: int


class Tree:
    """A claim and its evidence. `tendency` is whose claim it is, if anyone's."""

    def __init__(
        self,
        root_value: str,
        description: str = "",
        *,
        id: str | None = None,
        tendency: str | None = None,
        rule: Rule = "plain",
        root_node: Node | None = None,
    ) -> None:
        self.id = id or new_id()
        self.root_value = root_value
        self.description = description
        self.tendency = tendency
        self.rule = rule
        self.root_node = root_node or Node(id=self.id, tree_id=self.id, content=root_value)
        self._index = {self.root_node.id: self.root_node}

    def __repr__(self) -> str:
        return f"Tree({self.root_value!r}, id={self.id!r})"

    @property
    def score(self) -> float:
        """The root's score by the tree's rule."""
        return self.scores()[self.root_node.id]

    @property
    def backing(self) -> float:
        """Pro minus con at the root. Allocations follow this, because quadratic energy nears 1 on any wide tree."""
        return self.root_node.score if self.rule == "plain" else _balance(self.root_node, self.scores())

    def scores(self, rule: Rule | None = None) -> dict[str, float]:
        """Each node's score, by id. A struck node only passes on what hangs under it."""
        energy = (rule or self.rule) == "energy"
        scores: dict[str, float] = {}
        for node in reversed(self.all_nodes()):
            balance = _balance(node, scores)
            if energy and node.ruling != "struck":
                base = min(max(node.weight, 0), 1) if node.stakes else UNSTAKED_BASE
                scores[node.id] = quadratic_energy(base, balance)
            else:
                scores[node.id] = node.weight + balance
        return scores

    def all_nodes(self) -> list[Node]:
        """Every node, the root first."""
        return [place.node for place in self.root_node.walk()]

    def depth(self) -> int:
        """The steps from the root to the farthest leaf."""
        return max(place.depth for place in self.root_node.walk())

    def get_node(self, node_id: str) -> Node:
        """The node with this id."""
        if node_id not in self._index:  # It may have been put straight under a node.
            relink(self)
        if node_id not in self._index:
            raise NotFound(f"the tree {self.id} has no node {node_id}")
        return self._index[node_id]

    def add_node(self, parent_id: str, node: Node, position: Position | str) -> Node:
        """Hang a node under another."""
        if node.id in self._index:
            raise InvalidInput(f"the tree {self.id} has a node {node.id} already")
        self.get_node(parent_id).add_child(node, position)
        self._index[node.id] = node
        return node

    def remove_node(self, node_id: str) -> None:
        """Take a node out. Those under it move up, and keep their side of the claim."""
        node = self.get_node(node_id)
        parent = self._parent_of(node)
        _detach(node, parent)
        for child in node.children:
            parent.add_child(child, Position.of(node.position.sign * child.position.sign))
        del self._index[node_id]

    def overrule(self, node_id: str, ruling: Ruling | None) -> Node:
        """Strike a node, flip it, or with `None` restore it. Those under it keep their side of the claim."""
        node = self.get_node(node_id)
        parent = self._parent_of(node)
        if (node.ruling == "flipped") != (ruling == "flipped"):
            _detach(node, parent)
            parent.add_child(node, Position.of(-node.position.sign))
            node.pro_children, node.con_children = node.con_children, node.pro_children
            for child in node.children:
                child.position = Position.of(-child.position.sign)
        node.ruling = ruling
        return node

    def _parent_of(self, node: Node) -> Node:
        if node is self.root_node:
            raise InvalidInput("the claim itself cannot be struck, flipped or removed: choose one of its stakes")
        return self.get_node(node.parent_id or "")


class TreeStore:
    """Trees by id. That of a tendency has the tendency's name for its id."""

    def __init__(self, trees: Iterable[Tree] = ()) -> None:
        self._trees = {tree.id: tree for tree in trees}

    def __len__(self) -> int:
        return len(self._trees)

    def __iter__(self) -> Iterator[Tree]:
        return iter(self._trees.values())

    def add(self, tree: Tree) -> None:
        """Hold a tree, in place of any with its id."""
        self._trees[tree.id] = tree

    def get(self, tree_id: str) -> Tree:
        """The tree with this id."""
        if tree_id not in self._trees:
            raise NotFound(f"there is no tree {tree_id}")
        return self._trees[tree_id]

    def all(self) -> list[Tree]:
        """Every tree."""
        return list(self)


def relink(tree: Tree) -> list[Node]:
    """Every node, with its own fields made to say where it hangs, since that is what counts."""
    index: dict[str, Node] = {}
    for node, _, _ in tree.root_node.walk():
        if node.id in index:
            raise InvalidInput(f"the tree {tree.id} has the node {node.id} twice")
        index[node.id], node.tree_id = node, tree.id
        for children, position in ((node.pro_children, Position.PRO), (node.con_children, Position.CON)):
            for child in children:
                child.parent_id, child.position = node.id, position
    tree._index = index
    return list(index.values())


def quadratic_energy(base: float, balance: float) -> float:
    """A strength from 0 to 1: the base, moved towards 1 by a balance above zero and towards 0 by one below."""
    pull = balance**2 / (1 + balance**2)
    return base + (1 - base) * pull if balance > 0 else base - base * pull


def _detach(node: Node, parent: Node) -> None:
    (parent.pro_children if node.position == "pro" else parent.con_children).remove(node)


def _balance(node: Node, scores: dict[str, float]) -> float:
    balance = 0.0
    for child in node.pro_children:
        balance += scores[child.id]
    for child in node.con_children:
        balance -= scores[child.id]
    return balance
