"""Two small models as the judge: embeddings say what is relevant, and entailment which side it takes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from beacon.arena.judges import entailment
from beacon.arena.judges.base import Batch, Claim, Judge, Judgement, in_batches, in_parallel
from beacon.arena.settings import ArenaSettings
from beacon.arena.tendencies import AgentSet
from beacon.arena.trees import Position
from beacon.core import embeddings, hub
from beacon.core.console import note
from beacon.core.extras import require

# Likeness to the claim or to one of its cues: under the first nothing is asked, and from the second it counts in full.
RELEVANT, FULLY_RELEVANT = 0.13, 0.32
# Where relevance would count for nothing.
UNRELATED = 0.05
# The margins at which a stake begins and is full. The model takes a mere change of subject for a mild contradiction.
PRO_MARGINS, CON_MARGINS = (0.0, 4.0), (-2.0, -10.0)
MIN_WEIGHT = 0.15

_BATCH = 4


class LocalJudge(Judge):
    """Runs on this machine, in English. Its models are fetched when they are first needed, and it says so."""

    name = "MiniLM+DeBERTa"

    def __init__(self, settings: ArenaSettings) -> None:
        self._models = settings.models
        self._workers = min(settings.arena_parallel, os.cpu_count() or 1)

    def weigh(self, texts: Sequence[str], claims: Sequence[Claim]) -> Iterator[Batch]:
        stance = self._entailment
        subjects = [self._subjects_of([claim.text, *claim.cues]) for claim in claims]

        def weigh_one(text: str) -> list[Judgement | None]:
            (vector,) = self._subjects_of([text])
            relevances = (float((subject @ vector).max()) for subject in subjects)
            return [
                _judgement(relevance, stance.margin(text, claim.text)) if relevance >= RELEVANT else None
                for claim, relevance in zip(claims, relevances, strict=True)
            ]

        batches = in_batches(texts, _BATCH)
        return in_parallel(lambda batch: {text: weigh_one(text) for text in batch}, batches, self._workers)

    def stances(self, pairs: Sequence[tuple[str, str]]) -> Iterator[float]:
        stance = self._entailment
        with ThreadPoolExecutor(self._workers) as pool:
            yield from pool.map(lambda pair: entailment.chance_of_pro(stance.margin(pair[1], pair[0])), pairs)

    def _subjects_of(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Embeddings less what all talk of a person's life has in common, which would make any of it seem relevant."""
        vectors = self._embedder.embed(texts)
        vectors -= np.outer(vectors @ self._everyday, self._everyday)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    @cached_property
    def _everyday(self) -> NDArray[np.float32]:
        vectors = self._embedder.embed([text for agent in AgentSet() for text in (agent.template, *agent.cues)])
        mean: NDArray[np.float32] = vectors.mean(axis=0)
        return mean / np.linalg.norm(mean)

    @cached_property
    def _entailment(self) -> entailment.Entailment:
        self._fetch(entailment.MODEL, entailment.DOWNLOAD_MB, entailment.pull, "onnx", "safetensors")
        return entailment.Entailment(self._models)

    @cached_property
    def _embedder(self) -> embeddings.Embedder:
        self._fetch(embeddings.MODEL, 23, embeddings.pull)
        return embeddings.Embedder(self._models)

    def _fetch(self, name: str, megabytes: int, pull: Callable[[Path], object], *packages: str) -> None:
        if not hub.folder_for(self._models, name).is_dir():
            require("arena", "the local judge", *packages)
            note(f"Fetching {name} ({megabytes} MB, once) into {self._models}")
            pull(self._models)


def _judgement(relevance: float, margin: float) -> Judgement | None:
    conviction = _ramp(margin, *(PRO_MARGINS if margin > 0 else CON_MARGINS))
    weight = round(_ramp(relevance, UNRELATED, FULLY_RELEVANT) * conviction, 2)
    if weight < MIN_WEIGHT:
        return None
    return Judgement(Position.of(margin), weight, f"relevance {relevance:.2f}, entailment {margin:+.1f}")


def _ramp(value: float, start: float, full: float) -> float:
    return min(max((value - start) / (full - start), 0), 1)
