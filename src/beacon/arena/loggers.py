"""Where a training run reports."""

import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Protocol

from beacon.arena.history import Epoch, TrainConfig
from beacon.arena.validation import ValidationResult
from beacon.core.console import note
from beacon.core.errors import StorageError
from beacon.core.extras import require
from beacon.core.files import write_private


class Logger(Protocol):
    """Anything with these four methods can follow a run."""

    def log_config(self, config: TrainConfig) -> None:
        """Before the first epoch."""

    def log_epoch(self, epoch: Epoch) -> None:
        """After every `log_every` epochs."""

    def log_validation(self, result: ValidationResult) -> None:
        """After each validation. The last is that of the test part."""

    def finish(self) -> None:
        """When the run ends, also by a failure."""


class ConsoleLogger:
    """A line on stderr for each event."""

    def log_config(self, config: TrainConfig) -> None:
        note("Training with " + ", ".join(f"{name} {value}" for name, value in config))

    def log_epoch(self, epoch: Epoch) -> None:
        shares = ", ".join(f"{name} {share:.1%}" for name, share in epoch.allocations.items())
        note(f"Epoch {epoch.epoch} at rate {epoch.learning_rate:.3f}: {shares}")

    def log_validation(self, result: ValidationResult) -> None:
        watched = f"  {result.correct} of {result.total} watched labels predicted"
        note(result.verdict if result.part == "test" else watched)

    def finish(self) -> None:
        note("Training has ended.")


class _ScalarLogger(ABC):
    """Reports everything as named numbers."""

    @abstractmethod
    def log_scalar(self, name: str, value: float, step: int) -> None:
        """One number."""

    def log_epoch(self, epoch: Epoch) -> None:
        values = {f"allocations/{name}": share for name, share in epoch.allocations.items()}
        values |= {f"tree_scores/{name}": score for name, score in epoch.tree_scores.items()}
        values |= {"learning_rate": epoch.learning_rate, "max_allocation_change": epoch.max_allocation_change}
        values |= {"winner_score": epoch.tree_scores[epoch.winner]} if epoch.winner else {}
        for name, value in values.items():
            self.log_scalar(name, value, epoch.epoch)

    def log_validation(self, result: ValidationResult) -> None:
        prefix = "test" if result.part == "test" else "validation"
        if result.total:
            for name in ("accuracy", "log_loss", "baseline_accuracy", "untrained_accuracy", "p_value"):
                self.log_scalar(f"{prefix}/{name}", getattr(result, name), result.epoch)


class JSONLogger(_ScalarLogger):
    """A file of `[{step, name, value}]`, written when the run ends."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._rows: list[dict[str, object]] = []

    def log_config(self, config: TrainConfig) -> None:
        self._rows = [{"step": 0, "name": f"config/{name}", "value": value} for name, value in config]
        self.finish()  # A path that cannot be written should fail before the run, not after it.

    def log_scalar(self, name: str, value: float, step: int) -> None:
        self._rows.append({"step": step, "name": name, "value": value})

    def finish(self) -> None:
        write_private(self.path, json.dumps(self._rows, indent=1).encode())


class TensorBoardLogger(_ScalarLogger):
    """Event files in a folder, for `tensorboard --logdir`."""

    def __init__(self, log_dir: Path | str) -> None:
        require("arena", "logging for TensorBoard", "tensorboardX")
        from tensorboardX import FileWriter, summary

        self._summary = summary
        try:
            Path(log_dir).mkdir(parents=True, exist_ok=True)
            self._writer = FileWriter(str(Path(log_dir).resolve()))
        except OSError as error:
            raise StorageError(f"cannot write to {log_dir}: {error.strerror}") from None

    def log_config(self, config: TrainConfig) -> None:
        self._writer.add_summary(self._summary.text("config", config.model_dump_json()), 0)

    def log_scalar(self, name: str, value: float, step: int) -> None:
        self._writer.add_summary(self._summary.scalar(name, value), step)

    def finish(self) -> None:
        self._writer.close()
