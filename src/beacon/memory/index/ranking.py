"""Scoring passages and files by words, symbols and meaning.

The weights are a softmax regression's on the `first` and `tuning` questions of `benchmarks/data/memory.yaml`, rounded.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from beacon.memory.index.meaning import Meaning
from beacon.memory.index.table import Floats, Ints, Table
from beacon.memory.index.words import stems_in, symbols_in, term

MOST_TERMS = 32
PASSAGE_WORDS = 0.28
FILE_WORDS = 0.21
FILE_MEANING = 0.28
DEFINITION = 0.3
LENGTH = 0.033
"""Taken off for each e-fold of a file's length beyond `SHORT_FILE`: a long file matches anything by chance."""
SHORT_FILE = 200
STAND_IN = 0.45
"""Where a vector is lacking, the best match by words counts as this similar, which is what a right passage often is."""
UNRELATED = 0.25
"""The similarity under which a passage with none of the question's words is no match."""
CANDIDATES = 30
NEXT_PASSAGE = 0.9

# These are not fitted, since the questions are about packages that ship neither tests nor manuals.
TEST, ASIDE, PROSE = 0.75, 0.75, 0.85
_ABOUT_TESTS = re.compile(r"(?i)\b(tests|tested|fixtures?|test_\w+|(which|what|unit) test|test (for|of|that|case))\b")
_ABOUT_PROSE = re.compile(r"(?i)\b(docs?|document\w*|readme|guide|manual|install\w*)\b")


@dataclass(frozen=True)
class Hit:
    """Lines of a file, counted from 1. The path is relative to the workspace."""

    path: str
    start_line: int
    end_line: int
    score: float


def rank(table: Table, question: str, meaning: Meaning | None, k: int, per_file: int) -> list[Hit]:
    """The `k` best passages, with no more than `per_file` from one file."""
    if not table.paths:
        return []
    words, file_words = _by_words(table, question, meaning.neighbours if meaning else {})
    likeness = STAND_IN * words
    if meaning:
        likeness = np.where(np.isnan(meaning.likeness), likeness, meaning.likeness)
    defined = np.zeros_like(words)
    for name in symbols_in(question):
        defined[table.having(term("defines", name))[0]] = DEFINITION
    own = np.where((words > 0) | (likeness > UNRELATED), likeness + PASSAGE_WORDS * words, 0) + defined

    def best(scores: Floats) -> Floats:
        return np.maximum.reduceat(scores, table.bounds[:-1])

    # Different passages may be the best by meaning and by words, and the file has the credit for both.
    scores = best(likeness) + PASSAGE_WORDS * best(words) + best(defined) + FILE_WORDS * file_words
    scores *= (priors := _priors(table, question))
    matching, hits = np.flatnonzero(best(own) > 0), []
    for file in _top(scores, matching, max(k, CANDIDATES)):
        start, end = table.bounds[file : file + 2]
        whole = meaning.likeness_of_all(start, end) if meaning else None
        whole = STAND_IN * file_words[file] if whole is None else whole
        length = LENGTH * np.log(max(table.file_lengths[file] / SHORT_FILE, 1))
        score = max(scores[file] + FILE_MEANING * whole * priors[file] - length, 0)
        chosen = _top(own, start + np.flatnonzero(own[start:end] > 0), per_file)
        for place, passage in enumerate(chosen):
            share = own[passage] / own[chosen[0]] * NEXT_PASSAGE**place
            hits.append(Hit(*table.place(passage), round(float(score * share), 4)))
    return sorted(hits, key=lambda hit: -hit.score)[:k]


def _by_words(table: Table, question: str, neighbours: Mapping[int, Mapping[int, float]]) -> tuple[Floats, Floats]:
    """The BM25 of each passage and each file, as a share of the best. A word counts once, in its best form."""
    passages, files = _Bm25(table.lengths), _Bm25(table.file_lengths)
    for stem in stems_in([question])[:MOST_TERMS]:
        asked = term("text", stem)
        for word, weight in {**neighbours.get(asked, {}), asked: 1.0}.items():
            having, counts = table.having(word)
            passages.offer(having, counts, weight)
            in_files = np.bincount(table.files[having], counts)
            files.offer(np.flatnonzero(in_files), in_files[in_files > 0], weight)
        passages.next_word()
        files.next_word()
    return passages.shares(), files.shares()


class _Bm25:
    K1, B = 1.2, 0.75

    def __init__(self, lengths: Floats) -> None:
        self._damping = self.K1 * (1 - self.B + self.B * lengths / lengths.mean())
        self._total, self._word = np.zeros_like(lengths), np.zeros_like(lengths)

    def offer(self, having: Ints, counts: "np.typing.NDArray[np.number]", weight: float) -> None:
        rarity = np.log(1 + (len(self._total) - len(having) + 0.5) / (len(having) + 0.5))
        self._word[having] = np.maximum(self._word[having], weight * rarity * counts / (counts + self._damping[having]))

    def next_word(self) -> None:
        self._total += self._word
        self._word[:] = 0

    def shares(self) -> Floats:
        return self._total / (float(self._total.max()) or 1)


def _priors(table: Table, question: str) -> Floats:
    priors = np.where(table.is_aside, ASIDE, 1.0)
    if not _ABOUT_TESTS.search(question):
        priors[table.is_test] = TEST
    if not _ABOUT_PROSE.search(question):
        priors[table.is_prose] *= PROSE
    return priors


def _top(scores: Floats, among: Ints, count: int) -> list[int]:
    best: list[int] = among[np.argsort(-scores[among], kind="stable")[:count]].tolist()
    return best
