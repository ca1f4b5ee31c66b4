"""A model of what drives a person, built by debate. It is a tool for reflection, not a psychological measure."""

from beacon.arena.analysis import Comparison, Slice, by_context, compare, over_time
from beacon.arena.argdown import to_argdown
from beacon.arena.debate import Arena, DebateResult
from beacon.arena.history import Epoch, TrainConfig, TrainHistory
from beacon.arena.judges.base import Claim, Judge, Judgement
from beacon.arena.loggers import ConsoleLogger, JSONLogger, Logger, TensorBoardLogger
from beacon.arena.observations import Observation, ObservationStore
from beacon.arena.settings import ArenaSettings
from beacon.arena.storage import FirestoreAdapter, JSONAdapter, StorageAdapter
from beacon.arena.tendencies import Agent, AgentSet, Tendency
from beacon.arena.training import Trainer
from beacon.arena.trees import Node, Place, Position, Stake, Tree, TreeStore
from beacon.arena.validation import Prediction, ValidationResult
from beacon.arena.world import WorldModel

__all__ = [
    "Agent",
    "AgentSet",
    "Arena",
    "ArenaSettings",
    "Claim",
    "Comparison",
    "ConsoleLogger",
    "DebateResult",
    "Epoch",
    "FirestoreAdapter",
    "JSONAdapter",
    "JSONLogger",
    "Judge",
    "Judgement",
    "Logger",
    "Node",
    "Observation",
    "ObservationStore",
    "Place",
    "Position",
    "Prediction",
    "Slice",
    "Stake",
    "StorageAdapter",
    "Tendency",
    "TensorBoardLogger",
    "TrainConfig",
    "TrainHistory",
    "Trainer",
    "Tree",
    "TreeStore",
    "ValidationResult",
    "WorldModel",
    "by_context",
    "compare",
    "over_time",
    "to_argdown",
]
