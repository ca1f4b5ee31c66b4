"""Ranking passages for a question, and telling when none of them answers it."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from sqlite3 import Connection, Row

from beacon.field.doctrine.meanings import Meanings
from beacon.field.doctrine.store import Store
from beacon.field.doctrine.views import Findings, Passage
from beacon.field.doctrine.words import Coverage, Terms

CANDIDATES = 100

# Chosen on the tuning questions of `benchmarks/data/library.yaml`.
MEANING_SHARE = 0.8
ENOUGH_WITH_MEANING = 0.32
ENOUGH_IN_ONE_WORD = 0.6
ENOUGH_IN_SEVERAL_WORDS = 0.3

EXACT_SCORE = 0.6
"""The least for the best passage that has every word: an embedding makes little of a part number or an acronym."""
CONTENTS_DISCOUNT = 0.5
NEAR_THE_BEST = 0.8

_DOT_LEADER = re.compile(r"(?:\. ?){6}\s*\w")


@dataclass(frozen=True)
class Match:
    """How well one passage fits a question. `cosine` is `None` where embeddings are not in use."""

    bm25: float
    coverage: Coverage
    cosine: float | None

    @property
    def score(self) -> float:
        """What passages are ordered by."""
        by_words = (self.bm25 + self.coverage.share) / 2
        if self.cosine is None:
            return by_words
        return max(_blend(self.cosine, by_words), EXACT_SCORE * self.bm25 if self._is_exact else 0)

    @property
    def is_good(self) -> bool:
        """BM25 has no say here: it is relative, and some passage is always the best."""
        words, share = self.coverage
        if self.cosine is None:
            return share >= (ENOUGH_IN_SEVERAL_WORDS if words > 1 else ENOUGH_IN_ONE_WORD)
        return self._is_exact or _blend(self.cosine, share) >= ENOUGH_WITH_MEANING

    @property
    def _is_exact(self) -> bool:
        return math.isclose(self.coverage.share, 1)


def _blend(cosine: float, by_words: float) -> float:
    return MEANING_SHARE * cosine + (1 - MEANING_SHARE) * by_words


def search(store: Store, meanings: Meanings, question: str, limit: int) -> Findings:
    """The best passages, at most one from each page; none unless one of them is good."""
    terms = Terms(question)
    with store.database.read() as db:
        stock = store.stock()
        by_meaning = meanings.cover(stock)
        matches: dict[int, Match] = {}
        if terms and stock.passages:
            bm25 = terms.best(db, CANDIDATES)
            cosines = meanings.similarities(question, stock, list(bm25), CANDIDATES) if by_meaning else {}
            coverage = terms.coverage(db, bm25.keys() | cosines.keys(), stock.passages)
            matches = {id: Match(bm25.get(id, 0), held, cosines.get(id)) for id, held in coverage.items()}
        passages = _ranked(db, _shortlist(matches))
        return Findings(results=list(islice(passages, limit)), method="words+embeddings" if by_meaning else "words")


def _shortlist(matches: dict[int, Match]) -> dict[int, float]:
    """The scores of the good passages, and of those that come near the best of them."""
    best = max((match.score for match in matches.values() if match.is_good), default=math.inf)
    return {id: match.score for id, match in matches.items() if match.is_good or match.score >= NEAR_THE_BEST * best}


def _ranked(db: Connection, scores: dict[int, float]) -> Iterator[Passage]:
    rows = db.execute(
        "SELECT passages.*, name, json_extract(summary, '$.pages') AS pages "
        "FROM passages JOIN documents ON documents.id = document_id "
        "WHERE passages.id IN (SELECT value FROM json_each(?)) ORDER BY passages.id",
        (json.dumps(list(scores)),),
    )
    seen = set()
    for score, row in sorted(((_discounted(scores[row["id"]], row), row) for row in rows), key=lambda pair: -pair[0]):
        place = (row["name"], row["page"]) if row["pages"] else row["id"]
        if place not in seen:
            seen.add(place)
            yield Passage(
                document=row["name"],
                page=row["page"],
                heading=row["heading"],
                text=row["text"],
                score=round(score, 3),
                citation=_citation(row),
            )


def _discounted(score: float, row: Row) -> float:
    """A table of contents names every subject and says nothing on any."""
    return score * CONTENTS_DISCOUNT if _DOT_LEADER.search(row["text"]) else score


def _citation(row: Row) -> str:
    if row["pages"]:
        return f"{row['name']}, page {row['page']}"
    return f'{row["name"]}, "{row["heading"]}"' if row["heading"] else str(row["name"])
