"""Passages: pieces short enough to quote and to embed, none of which crosses a page or a heading."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

PASSAGE_CHARACTERS = 800
OVERLAP_CHARACTERS = 160

_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+")
_RUN_OF_WORDS = re.compile(rf"\S.{{0,{OVERLAP_CHARACTERS - 1}}}(?<! )(?= |$)|\S{{{OVERLAP_CHARACTERS}}}")


class Piece(NamedTuple):
    """A passage before it is stored."""

    page: int
    heading: str | None
    text: str


class Line(NamedTuple):
    """One tidied line of a document."""

    page: int
    text: str
    is_heading: bool


def cut(lines: Iterable[Line]) -> Iterator[Piece]:
    """A document's passages, in order."""
    for (page, heading), section in groupby(_under_headings(lines), key=lambda line: line[:2]):
        for text in _of_equal_length([line.text for line in section]):
            yield Piece(page, heading, text)


def _under_headings(lines: Iterable[Line]) -> Iterator[Piece]:
    """Each line with its heading. A heading with nothing under it counts as text, so that it can still be found."""
    heading: str | None = None
    bare: Line | None = None
    for line in lines:
        if not line.text:
            continue
        if bare and (line.is_heading or line.page != bare.page):
            yield Piece(bare.page, heading, bare.text)
        if line.is_heading:
            heading, bare = line.text, line
        else:
            bare = None
            yield Piece(line.page, heading, line.text)
    if bare:
        yield Piece(bare.page, heading, bare.text)


def _of_equal_length(lines: Sequence[str]) -> Iterator[str]:
    """Passages of about equal length, cut between sentences. Each begins with the end of the one before."""
    whole = " ".join(lines)
    if not any(character.isalnum() for character in whole):
        return
    share = len(whole) / -(-len(whole) // PASSAGE_CHARACTERS)
    passage: list[str] = []
    fresh = 0
    for sentence in _sentences(whole):
        if fresh >= share:
            yield " ".join(passage)
            passage, fresh = [passage[-1]] if len(passage[-1]) <= OVERLAP_CHARACTERS else [], 0
        passage.append(sentence)
        fresh += len(sentence) + 1
    yield " ".join(passage)


def _sentences(text: str) -> Iterator[str]:
    """Tables and lists have no full stops, so what runs on too long is broken between words."""
    for sentence in _SENTENCE_END.split(text):
        if len(sentence) > 2 * OVERLAP_CHARACTERS:
            yield from _RUN_OF_WORDS.findall(sentence)
        else:
            yield sentence
