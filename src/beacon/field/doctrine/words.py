"""Finding passages by a question's words."""

import json
import math
from collections.abc import Collection
from itertools import pairwise
from sqlite3 import Connection
from typing import NamedTuple

from beacon.core.search import GRAMMAR
from beacon.field.search import words_in

MAX_TERMS = 32
HEADING_WEIGHT = 2.0

_NUMBERS = tuple("zero one two three four five six seven eight nine ten".split())
# With the words in which people ask about doctrine.
_IDLE = GRAMMAR | frozenset(
    """according am because between d difference doctrine don explain get give go goes got had he her his know
    ll m many may mean means might more much must need now please question quick re really remind say says
    shall she stand stands tell ve very want whats whom""".split()
)


class Coverage(NamedTuple):
    """How much of a question a passage has."""

    words: int
    share: float
    """A rare word counts for more."""


class Terms:
    """A question as FTS5 queries, in which its words are only words."""

    def __init__(self, question: str) -> None:
        words = words_in(question.lower())
        telling = set(words) - _IDLE
        self._terms = list(dict.fromkeys(_either_spelling(word) for word in words if word in telling))[:MAX_TERMS]
        # "Line 6" is more than a passage that has both "line" and "6".
        pairs = (
            f'"{_as_digits(one)} {_as_digits(other)}"' for one, other in pairwise(words) if {one, other} <= telling
        )
        self._pairs = list(dict.fromkeys(pairs))[:MAX_TERMS]

    def __bool__(self) -> bool:
        return bool(self._terms)

    def best(self, db: Connection, limit: int) -> dict[int, float]:
        """By passage id, the BM25 of the best passages, as a share of the very best."""
        rows = db.execute(
            "SELECT rowid, bm25(passage_words, ?, 1) AS rank FROM passage_words WHERE passage_words MATCH ? "
            "ORDER BY 2 LIMIT ?",
            (HEADING_WEIGHT, " OR ".join(self._terms + self._pairs), limit),
        ).fetchall()
        return {id: rank / rows[0][1] for id, rank in rows}

    def coverage(self, db: Connection, ids: Collection[int], passages: int) -> dict[int, Coverage]:
        """By passage id, out of so many `passages` in the library."""
        held: dict[int, list[float]] = {id: [] for id in ids}
        total = 0.0
        for term in self._terms:
            count, holders = db.execute(
                "SELECT count(*), json_group_array(rowid) FILTER (WHERE rowid IN (SELECT value FROM json_each(?))) "
                "FROM passage_words WHERE passage_words MATCH ?",
                (json.dumps(list(ids)), term),
            ).fetchone()
            weight = math.log(1 + passages / max(count, 1))
            total += weight
            for id in json.loads(holders):
                held[id].append(weight)
        return {id: Coverage(len(weights), sum(weights) / total) for id, weights in held.items()}


def _as_digits(word: str) -> str:
    return str(_NUMBERS.index(word)) if word in _NUMBERS else word


def _either_spelling(word: str) -> str:
    """A spoken question has "six" where a manual has "6", and the reverse."""
    for digits, name in enumerate(_NUMBERS):
        if word in (name, str(digits)):
            return f'("{digits}" OR "{name}")'
    return f'"{word}"'
