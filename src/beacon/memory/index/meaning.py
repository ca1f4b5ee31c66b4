"""What is embedded, and what the embeddings say of a question.

The model was trained on English, so it gets a passage's gist, not its code: that ranks better and is several times
quicker. Each word of the workspace has a vector too, so that "pause" in a question finds `sleep` and `backoff`.
"""

import logging
import re
import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from beacon.core import embeddings
from beacon.core.errors import StorageError
from beacon.memory.index.records import vector_key
from beacon.memory.index.syntax import Passage, has_grammar, passages
from beacon.memory.index.table import Floats, Ints
from beacon.memory.index.vectors import Vectors
from beacon.memory.index.words import IDLE, KEYWORDS, spoken, stems, term
from beacon.memory.repo.tree import Source

GIST_WORDS = 72
GIST_PROSE_WORDS = 60
MOST_WORDS_OF_A_PASSAGE = 150
NEIGHBOURS = 16
LEAST_LIKENESS = 0.45
CONTEXT = 0.5
"""How much the whole question counts in choosing the neighbours of one of its words."""

_PROSE = re.compile(r'"""(.*?)(?:"""|\Z)|/\*(.*?)(?:\*/|\Z)|(?:#|//)[ :/!](.*?)$', re.DOTALL | re.MULTILINE)
_WORD = re.compile("[a-z]{3,20}")
_TERM = 0xFFFFFFFF

log = logging.getLogger(__name__)


class LocalModel:
    """The embedding model, loaded once it is wanted and on disk. With no folder it is switched off."""

    def __init__(self, models: Path | None) -> None:
        self._models = models
        self._fault: str | None = None if models else "embeddings are switched off"
        self._loaded: embeddings.Embedder | None = None
        self._lock = threading.Lock()

    @property
    def absence(self) -> str | None:
        """Why it cannot be used, if so."""
        if self._models and not embeddings.is_installed(self._models):
            return "`beacon memory index` fetches the embedding model"
        return self._fault

    def get(self) -> embeddings.Embedder | None:
        """The model, unless there is an `absence`."""
        with self._lock:
            if self._models and not self._loaded and not self.absence:
                try:
                    self._loaded = embeddings.Embedder(self._models)
                except StorageError as error:
                    log.warning("%s", error)
                    self._fault = str(error)
            return self._loaded


class Gist(NamedTuple):
    """What there is to embed of one passage."""

    key: int
    text: str
    words: dict[int, str]
    """By key, whose lower half is the word's term."""


def gists(source: Source, wanted: Collection[int]) -> Iterator[Gist]:
    """Of the passages with these keys."""
    for passage in passages(source):
        if (key := vector_key(source, passage)) in wanted:
            text = "\n".join(source.lines[passage.start - 1 : passage.end])
            words = [word for word in dict.fromkeys(spoken(text)) if _WORD.fullmatch(word) and word not in IDLE]
            keyed = {_word_key(word): word for word in words[:MOST_WORDS_OF_A_PASSAGE]}
            yield Gist(key, _gist(source.path, passage, text), keyed)


@dataclass(frozen=True)
class Meaning:
    """A question, as the embeddings see it."""

    vector: Floats
    likeness: Floats
    """Each passage's similarity to it; NaN for one that has no vector."""
    neighbours: dict[int, dict[int, float]]
    """For the term of each of its words, the terms of like words with their similarity."""
    _vectors: Vectors
    _rows: Ints

    @classmethod
    def of(
        cls, question: str, words: list[str], model: embeddings.Embedder, vectors: Vectors, rows: Ints, lexicon: Vectors
    ) -> "Meaning":
        """`words` are its telling words, and `rows` each passage's row among the vectors."""
        keys = [_word_key(word) for word in words]
        known = (
            lexicon.sum(lexicon.rows([key])) if key in lexicon else model.embed([word])[0]
            for key, word in zip(keys, words, strict=True)
        )
        embedded = np.vstack([model.embed([question, " ".join(words)]), *known])
        vector = _unit(embedded[0] + embedded[1] * bool(words))
        likeness = np.append(vectors.similarities(vector[None])[:, 0], np.nan)[rows]
        neighbours = {}
        for key, column in zip(keys, lexicon.similarities(_unit(embedded[2:] + CONTEXT * embedded[0])).T, strict=True):
            near = np.flatnonzero(column > LEAST_LIKENESS)
            nearest = near[column[near].argsort()[-NEIGHBOURS:]].tolist()
            neighbours[key & _TERM] = {lexicon.keys[at] & _TERM: column[at] for at in nearest}
        return cls(vector, likeness, neighbours, vectors, rows)

    def likeness_of_all(self, start: int, end: int) -> float | None:
        """The similarity of a run of passages taken together, if any has a vector."""
        rows = self._rows[start:end]
        return float(_unit(self._vectors.sum(rows[rows >= 0])) @ self.vector) if rows.max() >= 0 else None


def _gist(path: str, passage: Passage, text: str) -> str:
    """Its file and name, its docstrings and comments, then each other word of its code once."""
    *folders, name = path.split("/")
    place = spoken(" ".join([*folders[1:][-2:], name.rpartition(".")[0] or name]))
    title = spoken(" ".join(passage.title))
    said = " ".join(map("".join, _PROSE.findall(text))) if has_grammar(path) else text
    prose = spoken(said)[:GIST_PROSE_WORDS]
    used = {*place, *title, *prose} | KEYWORDS
    code = [word for word in dict.fromkeys(spoken(_PROSE.sub(" ", text))) if len(word) > 2 and word not in used]
    return f"{' '.join(place)}: {' '.join(title)}. {' '.join((prose + code)[:GIST_WORDS])}"


def _word_key(word: str) -> int:
    return (term("word", word) >> 1) << 32 | term("text", stems(word)[0])


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit
