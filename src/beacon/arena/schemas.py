"""What the routes take and return, besides the library's own models."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from beacon.arena.allocation import Update
from beacon.arena.debate import MAX_ROUNDS
from beacon.arena.evidence import ANCHOR_THRESHOLD
from beacon.arena.history import EPOCHS_TO_CONVERGE, MAX_EPOCHS, TrainConfig
from beacon.arena.observations import Observation
from beacon.arena.reading.dates import Order
from beacon.arena.tendencies import Agent, Line, Share
from beacon.arena.trees import Position, Rule, Ruling, Stake
from beacon.arena.views import TreeSummary

Words = Annotated[Line, Field(min_length=1)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewProfile(Body):
    name: Words
    metadata: dict[str, Any] | None = None
    tendencies: list[Agent] | None = None


class NewObservations(Body):
    observations: list[Words | Observation] = Field(min_length=1)
    source_name: Line | None = None


class Document(Body):
    document: str
    source_name: Line = "api"
    source_metadata: dict[str, Any] | None = None
    dates: Order | None = None


class NewTree(Body):
    root_value: Words
    description: Line | None = None
    rule: Rule = "plain"


class Staking(Body):
    observation_ids: list[str] | None = None
    anchor_threshold: Share = ANCHOR_THRESHOLD


class Debate(Body):
    rounds: int = Field(1, ge=1, le=MAX_ROUNDS)
    learning_rate: Share = 0.1
    rule: Rule | None = None
    update: Update = "linear"


class Training(TrainConfig):
    max_epochs: int = Field(EPOCHS_TO_CONVERGE, ge=1, le=MAX_EPOCHS)
    rule: Rule | None = None
    resume: bool = False


class Health(BaseModel):
    status: Literal["healthy"]
    firestore: bool
    version: str


class Deleted(BaseModel):
    status: Literal["deleted"]


class Added(BaseModel):
    added: int
    total_observations: int


class Extracted(BaseModel):
    new_observations: int
    duplicates: int
    total_observations: int
    engine: str
    dropped: list[str]


class Staked(BaseModel):
    anchors: int
    relational_nodes: int
    skipped: int
    tree_score: float
    tree_depth: int


class ScoredNode(BaseModel):
    # This only describes what `nested_json` writes.
    id: str
    observation_id: str | None
    tree_id: str | None
    parent_id: str | None
    position: Position
    content: str
    stakes: list[Stake]
    ruling: Ruling | None
    repeats: list[str]
    metadata: dict[str, Any]
    score: float
    pro_children: list["ScoredNode"]
    con_children: list["ScoredNode"]


class WholeTree(TreeSummary):
    root_node: ScoredNode
