"""Mending typing slips."""

from collections.abc import Collection

from rapidfuzz import process
from rapidfuzz.distance import OSA


def nearest(word: str, known: Collection[str], slips: int = 1) -> str | None:
    """The first of the closest known words, if at most so many letters are wrong, missing, extra or swapped."""
    near = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=slips)
    return near[0] if near else None
