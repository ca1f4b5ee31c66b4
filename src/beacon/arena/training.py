"""Epochs of debate on fixed claims, until the allocations come to rest."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from pydantic import ValidationError

from beacon.arena.allocation import step
from beacon.arena.debate import Arena, hear, propose, winner_of
from beacon.arena.evidence import Evidence
from beacon.arena.history import Epoch, Stop, TrainConfig, TrainHistory, bounds_of
from beacon.arena.loggers import ConsoleLogger, Logger
from beacon.arena.observations import Observation, digest_of
from beacon.arena.tendencies import AgentSet
from beacon.arena.trees import TreeStore
from beacon.arena.validation import Split, split, tally, validate
from beacon.core.errors import Conflict, StorageError
from beacon.core.files import read_bytes, write_private

# These say where a run ends and what it tells, so a resumed one may change them.
_NOT_ITS_COURSE = {"max_epochs", "min_epochs", "convergence_threshold", "patience", "log_every"}


class Trainer:
    """Trains allocations. With a `checkpoint` file, each epoch is saved and a run can be resumed."""

    def __init__(
        self, config: TrainConfig | None = None, arena: Arena | None = None, checkpoint: Path | str | None = None
    ) -> None:
        self.config = config or TrainConfig()
        self.arena = arena or Arena()
        self.checkpoint = Path(checkpoint) if checkpoint else None

    def train(
        self,
        observations: Iterable[Observation],
        agents: AgentSet,
        logger: Logger | Sequence[Logger] | None = None,
        verbose: bool = False,
        resume: bool = False,
    ) -> tuple[TreeStore, TrainHistory]:
        """Move the agents' allocations. The trees hold all observations, also those held out of the training."""
        loggers = [*logger] if isinstance(logger, Sequence) else [logger] if logger else []
        loggers += [ConsoleLogger()] if verbose else []
        low, high = bounds = bounds_of(self.config, len(agents))
        history = TrainHistory(
            config=self.config.model_copy(update={"min_allocation": low, "max_allocation": high}),
            judge=self.arena.judge.name,
            rule=self.arena.rule,
            initial=bounds.project(agents.allocations),
        )
        earlier = read_checkpoint(self.checkpoint) if resume else history
        if earlier.judge != history.judge:
            raise Conflict(
                f"the checkpoint's judge is {earlier.judge}, not {history.judge}: choose it, or train afresh"
            )
        if not resume:  # Judging takes longest, and a run that is cut short there must not resume as the one before.
            self._save(history)
        observations = list(observations)
        evidence = hear(self.arena, observations, propose(self.arena, observations, agents))
        held = split(evidence, self.config.validation_split, self.config.seed)
        # Claims are fixed, and a stake does not grow with its owner's allocation, so all epochs share their trees.
        trees = evidence.trees(self.arena.rule, without=held.hidden)
        history.fingerprint = _fingerprint(history.config, evidence, trees)
        if earlier.metrics:
            if earlier.fingerprint != history.fingerprint:
                raise Conflict("the observations, claims or options differ from the checkpoint's: train afresh")
            history.initial, history.metrics = earlier.initial, earlier.metrics[: self.config.max_epochs]
        with ExitStack() as finishing:
            for each in loggers:
                finishing.callback(each.finish)
                each.log_config(history.config)
            self._run(history, evidence, held, trees, loggers)
            epochs = len(history.metrics)
            history.validation = validate(evidence, held.test, history.latest, history.initial, "test", epochs)
            for each in loggers:
                each.log_validation(history.validation)
        trees = evidence.trees(self.arena.rule) if held.hidden else trees
        agents.allocate(history.latest)
        tally(agents, trees, observations)
        return trees, history

    def _run(
        self, history: TrainHistory, evidence: Evidence, held: Split, trees: TreeStore, loggers: list[Logger]
    ) -> None:
        config, bounds = history.config, bounds_of(history.config, len(trees))
        backing, scores = {tree.id: tree.backing for tree in trees}, {tree.id: tree.score for tree in trees}
        for epoch in history.metrics:  # So that the log of a resumed run is whole.
            self._log(epoch, loggers)
        while not (stop := self._reason_to_stop(history.metrics)):
            number, before = len(history.metrics) + 1, history.latest
            rate = max(config.initial_lr * config.lr_decay ** (number - 1), min(config.min_lr, config.initial_lr))
            after = step(before, backing, rate, config.update, bounds)
            epoch = Epoch(
                epoch=number,
                allocations=after,
                tree_scores=scores,
                winner=winner_of(backing),
                learning_rate=rate,
                max_allocation_change=max(abs(after[name] - before[name]) for name in after),
            )
            if held.watched and number % config.validate_every == 0:
                epoch.validation = validate(evidence, held.watched, after, history.initial, "watched", number)
            history.metrics.append(epoch)
            self._save(history)
            self._log(epoch, loggers)
            self.arena.progress("Training", number, config.max_epochs)
        history.stopped = stop

    def _reason_to_stop(self, epochs: list[Epoch]) -> Stop | None:
        config = self.config
        if epochs and len(epochs) >= min(config.min_epochs, config.max_epochs):
            last = epochs[-1]
            if last.winner is None:
                return "no_evidence"
            # Measured against the rate, or a decaying rate alone would pass for convergence.
            if last.max_allocation_change < config.convergence_threshold * last.learning_rate:
                return "converged"
            if _validations_without_gain(epochs) >= config.patience:
                return "patience"
        return "max_epochs" if len(epochs) >= config.max_epochs else None

    def _log(self, epoch: Epoch, loggers: list[Logger]) -> None:
        for logger in loggers:
            if epoch.epoch % self.config.log_every == 0:
                logger.log_epoch(epoch)
            if epoch.validation:
                logger.log_validation(epoch.validation)

    def _save(self, history: TrainHistory) -> None:
        if self.checkpoint:
            write_private(self.checkpoint, history.model_dump_json(round_trip=True).encode())


def read_checkpoint(path: Path | None) -> TrainHistory:
    """The run that a checkpoint holds."""
    if path is None or not path.exists():
        raise Conflict("there is no checkpoint to resume from: train afresh")
    try:
        return TrainHistory.model_validate_json(read_bytes(path))
    except ValidationError:
        raise StorageError(f"the checkpoint {path} is damaged or from a newer release: train afresh") from None


def _fingerprint(config: TrainConfig, evidence: Evidence, trees: TreeStore) -> str:
    return digest_of(
        config.model_dump_json(exclude=_NOT_ITS_COURSE),
        *(f"{tree.id} {tree.root_value} {tree.rule} {tree.backing:.9f}" for tree in trees),
        *(f"{observation.content} {observation.label}" for observation in evidence.observations),
    )


def _validations_without_gain(epochs: list[Epoch]) -> int:
    """Accuracy moves in steps and rests between them, so a falling log loss counts as a gain too."""
    best_accuracy, best_loss, since = -1.0, float("inf"), 0
    for result in (epoch.validation for epoch in epochs if epoch.validation):
        accuracy, loss = result.accuracy or 0.0, result.log_loss or 0.0
        since = 0 if accuracy > best_accuracy or loss < best_loss else since + 1
        best_accuracy, best_loss = max(best_accuracy, accuracy), min(best_loss, loss)
    return since
