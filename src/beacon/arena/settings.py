"""The settings of `beacon arena`."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from beacon.core.models.settings import ModelSettings

JudgeKind = Literal["local", "model"]


class ArenaSettings(ModelSettings):
    """Who judges, and where profiles are kept."""

    arena_profile: str | None = None
    """The profile that commands use without `--name`. Default: `default`, or the only one that there is."""
    arena_judge: JudgeKind | None = None
    """`model` for the language model, `local` for the small models. Default: `model` if one is set up."""
    arena_batch_size: int = Field(20, ge=1, le=500)
    """How many observations go to the language model in one request."""
    arena_parallel: int = Field(4, ge=1, le=64)
    """How many requests are under way at once, or the most cores that the local judge takes."""
    arena_timeout_s: float = Field(300, gt=0)
    """How long the language model may take over one request."""
    arena_storage: Literal["files", "firestore"] = "files"
    """Where profiles are kept: JSON files under `arena` in the home folder, or Google's Firestore."""
    arena_firestore_project: str | None = None
    """The Google Cloud project for `firestore`. Default: that of Google's default credentials."""

    @property
    def folder(self) -> Path:
        """Where profiles, cached judgements and checkpoints are."""
        return self.home / "arena"

    @property
    def uses_a_model(self) -> bool:
        """Whether a language model reads and judges."""
        return self.arena_judge == "model" if self.arena_judge else self.names_a_model
