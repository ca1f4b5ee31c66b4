"""What a training run was asked to do, and what it did."""

# mypy: disable-error-code="prop-decorator"

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, computed_field, model_validator

from beacon.arena.allocation import CAP, FLOOR, Bounds, Update
from beacon.arena.tendencies import Allocations, Name, Share
from beacon.arena.trees import Rule
from beacon.arena.validation import ValidationResult
from beacon.core.text import counted

Stop = Literal["converged", "patience", "max_epochs", "no_evidence"]

MAX_EPOCHS = 1000
EPOCHS_TO_CONVERGE = 200
"""What the command and the route allow unless told otherwise. An epoch asks no judge, so they are cheap."""


class TrainConfig(BaseModel):
    """The knobs of a run."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    max_epochs: int = Field(10, ge=1, le=MAX_EPOCHS)
    """The most epochs to run."""
    min_epochs: int = Field(2, ge=0)
    """The fewest epochs before stopping early."""
    convergence_threshold: float = Field(0.005, ge=0)
    """Converged once no allocation would move this far at a rate of 1."""
    patience: int = Field(3, ge=1)
    """Stop after so many validations with no gain in accuracy or log loss."""
    initial_lr: float = Field(0.15, gt=0, le=1)
    """The first epoch's learning rate."""
    lr_decay: float = Field(0.9, gt=0, le=1)
    """What the rate is multiplied by after each epoch."""
    min_lr: float = Field(0.05, ge=0, le=1)
    """The rate decays no further than this."""
    validation_split: float = Field(0.2, ge=0, lt=1)
    """The share of the observations to hold out, as far as there are labelled ones."""
    validate_every: int = Field(1, ge=1)
    """Epochs between validations."""
    min_allocation: Share = FLOOR
    """The least that a tendency holds."""
    max_allocation: Share = CAP
    """The most that a tendency holds."""
    log_every: int = Field(1, ge=1)
    """Epochs between log entries."""
    seed: int = 0
    """Decides which observations are held out."""
    update: Update = "linear"
    """A step towards each claim's share of the backing, or multiplicative weights."""


def bounds_of(config: TrainConfig, count: int) -> Bounds:
    """The bounds among so many tendencies. One that was not given yields where it would leave no room."""
    given = config.model_dump(exclude_unset=True)
    return Bounds.among(count, given.get("min_allocation"), given.get("max_allocation"))


class Epoch(BaseModel):
    """The state after one epoch."""

    epoch: int
    allocations: Allocations
    tree_scores: dict[str, FiniteFloat]
    winner: Name | None
    learning_rate: Share
    max_allocation_change: Share
    validation: ValidationResult | None = None


class TrainHistory(BaseModel):
    """A run, which is also its own checkpoint."""

    format: Literal[1] = 1
    config: TrainConfig
    """With the bounds that were used."""
    judge: str
    rule: Rule = "plain"
    fingerprint: str = ""
    """Of all that decides the run's course, but for its length."""
    initial: Allocations
    metrics: list[Epoch] = []
    stopped: Stop | None = None
    validation: ValidationResult | None = None
    """On the test part, which nothing before the end has looked at."""

    @model_validator(mode="after")
    def _same_tendencies(self) -> Self:
        for epoch in self.metrics:
            if not (epoch.allocations.keys() == epoch.tree_scores.keys() == self.initial.keys() != set()):
                raise ValueError(f"epoch {epoch.epoch} is about other tendencies than its run")
        return self

    @computed_field
    @property
    def epochs(self) -> list[int]:
        """Their numbers, from 1."""
        return [epoch.epoch for epoch in self.metrics]

    @computed_field
    @property
    def allocations(self) -> list[Allocations]:
        """After each epoch."""
        return [epoch.allocations for epoch in self.metrics]

    @computed_field
    @property
    def tree_scores(self) -> list[dict[str, float]]:
        """In each epoch, on the observations that were not held out."""
        return [epoch.tree_scores for epoch in self.metrics]

    @computed_field
    @property
    def winners(self) -> list[str | None]:
        """Of each epoch."""
        return [epoch.winner for epoch in self.metrics]

    @computed_field
    @property
    def learning_rates(self) -> list[float]:
        """Of each epoch."""
        return [epoch.learning_rate for epoch in self.metrics]

    @computed_field
    @property
    def validation_accuracy(self) -> list[float | None]:
        """On the watched part, for each epoch that was validated."""
        return [epoch.validation.accuracy if epoch.validation else None for epoch in self.metrics]

    @computed_field
    @property
    def converged_at(self) -> int | None:
        """The epoch in which the allocations came to rest. Running out of patience or epochs is not that."""
        return len(self.metrics) if self.stopped == "converged" else None

    @property
    def latest(self) -> Allocations:
        """The allocations as they stand."""
        return self.metrics[-1].allocations if self.metrics else self.initial

    @property
    def outcome(self) -> str:
        """Why the run ended, in a sentence."""
        after = f"after {counted(len(self.metrics), 'epoch')}"
        return {
            "converged": f"Converged {after}.",
            "patience": f"Stopped {after} without converging: predictions had ceased to improve.",
            "max_epochs": f"Stopped {after} without converging: no more were allowed.",
            "no_evidence": "Nothing was learnt: no claim has more for it than against it.",
            None: f"Interrupted {after}.",
        }[self.stopped]
