"""How alike observations are: what tells near-duplicates, and which observation hangs under which."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from beacon.arena.cache import Cache
from beacon.arena.observations import digest_of
from beacon.core import embeddings

Vectors = NDArray[np.float32]

NEAR_DUPLICATE = 0.9
WORDS = "shared words"

_BLOCK = 500
_FILLERS = frozenset("a an and at be by for i in is it my of on that the to was with".split())


@dataclass(frozen=True)
class Likeness:
    """For each text, a vector of length 1, and the number of the first text that says nearly the same."""

    engine: str
    vectors: Vectors
    groups: list[int]


def measure(
    texts: Sequence[str], digests: Sequence[str], models: Path, cache: Cache, advance: Callable[[int, int], None]
) -> Likeness:
    """By the embedding model if it is on this machine, else by shared words."""
    engine = embeddings.MODEL if embeddings.is_installed(models) else WORDS
    known = cache.results(engine)
    missing = [(digest, text) for digest, text in zip(digests, texts, strict=True) if digest not in known]
    embed = embeddings.Embedder(models).embed if missing and engine != WORDS else _word_vectors
    for start in range(0, len(missing), _BLOCK):
        advance(start, len(missing))
        keys, block = zip(*missing[start : start + _BLOCK], strict=True)
        found = {key: vector.tobytes() for key, vector in zip(keys, embed(block), strict=True)}
        cache.add_results(engine, found)
        known |= found
    vectors = np.frombuffer(b"".join(known[digest] for digest in digests), np.float32).reshape(len(texts), -1)
    # Comparing all with all is the one step that is not linear, so its outcome is kept too.
    key = digest_of(engine, str(NEAR_DUPLICATE), *digests)
    if (groups := cache.results("groups").get(key)) is None:
        groups = _groups(vectors).tobytes()
        cache.add_results("groups", {key: groups}, only=True)
    return Likeness(engine, vectors, np.frombuffer(groups, np.int32).tolist())


def _groups(vectors: Vectors) -> NDArray[np.int32]:
    """A text joins only the first of a group, so that a chain of small changes does not become one group."""
    groups = np.arange(len(vectors), dtype=np.int32)
    for start in range(0, len(vectors), _BLOCK):
        alike = vectors[start : start + _BLOCK] @ vectors[: start + _BLOCK].T >= NEAR_DUPLICATE
        for number, row in enumerate(alike, start):
            earlier = np.flatnonzero(row[:number])
            if len(firsts := earlier[groups[earlier] == earlier]):
                groups[number] = firsts[0]
    return groups


def _word_vectors(texts: Sequence[str]) -> Vectors:
    vectors = np.zeros((len(texts), embeddings.DIMENSIONS), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in set(re.findall(r"\w+", text.casefold())) - _FILLERS or {text}:
            # Each word marks two places, since among thousands of words many would share a single one.
            for code in divmod(zlib.crc32(word.encode()), 1 << 16):
                vector[code // 2 % len(vector)] += 1 if code % 2 else -1
        vector /= np.linalg.norm(vector) or 1
    return vectors
