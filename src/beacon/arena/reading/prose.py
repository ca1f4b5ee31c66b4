"""Journals, notes and interviews as dated passages, and those as sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from beacon.arena.observations import MAX_BYTES, start_of, tidied
from beacon.arena.reading.dates import Calendar, Order, date_within

# A line that is shorter than this was ended by its writer, and not by the margin.
WRAPPED = 55

_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?)\n---\n", re.DOTALL)
_NOT_PROSE = re.compile(r"^ *(```|~~~).*?^ *\1|<!--(?:(?!<!--).)*?-->|^\|[^\n]*\n\|[-:| ]+$", re.DOTALL | re.MULTILINE)
_MARKER = re.compile(r"(?:[-*+•–]|\d{1,3}[.)]) (?:\[[ xX]\] )?|(?:A|Answer|Me): ")
_QUESTIONER = re.compile(r"(?:Q\d*|Question|Interviewer):", re.IGNORECASE)
_RULE = re.compile(r"[-=*_ ]{3,}")
_ENDED = re.compile(r"[.!?…:。！？][\"'”’)]*$")
_BREAK = re.compile(r"[.!?…][\"'”’)]* |[。！？]")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|vs|approx|e\.g|i\.e|[A-HJ-Z])\. $")
_ETCETERA = re.compile(r"(?:\betc\.|\b[ap]\.m\.|\.\.|…|[\"'”’)]) $")


@dataclass(frozen=True)
class Passage:
    """Some text with what is known about it. One that is a `fact` already is not taken apart."""

    text: str
    timestamp: datetime | None = None
    context: str | None = None
    label: str | None = None
    source: str | None = None
    fact: bool = False


def passages_in(text: str, source: str, order: Order | None = None, markdown: bool = True) -> list[Passage]:
    """Each paragraph and list item. A date in a heading, or at the start of a line, holds until the next."""
    if front := _FRONT_MATTER.match(text):
        dated = re.search(r"^date: *[\"']?([^\"'\n]+)", front[1], re.MULTILINE)
        text = f"# {dated[1] if dated else ''}\n{text[front.end() :]}"
    blocks = list(_blocks(_NOT_PROSE.sub("", text) if markdown else text))
    if markdown:
        blocks = _without_markup(blocks)
    blocks = [(date_within(block) if is_heading else block, is_heading) for block, is_heading in blocks]
    calendar = Calendar((block for block, _ in blocks), source, order)
    name = re.search(r"\d{4}-\d\d-\d\d", re.split(r"[/\\]", source)[-1])
    date = calendar.whole(name[0]) if name else None
    passages = []
    for block, is_heading in blocks:
        found, rest = calendar.leading(block)
        if found:
            date = found
            # "May 2024 was hard" needs its date, and "2024-05-01: I quit" does not.
            block = block if re.match(r",? [a-z]", rest) else rest.lstrip(" .,:-–—|")
        if block and not is_heading and not _QUESTIONER.match(block):
            passages.append(Passage(block, date))
    return passages


def sentences_in(text: str) -> Iterator[str]:
    """The statements of a passage. One too long for an observation comes in pieces, so that no word is lost."""
    start = 0
    for end in chain((found.end() for found in _BREAK.finditer(text)), [len(text)]):
        tail = text[max(start, end - 12) : end]
        if end < len(text) and (_ABBREVIATION.search(tail) or (_ETCETERA.search(tail) and text[end].islower())):
            continue
        sentence, start = text[start:end].strip(), end
        if any(map(str.isalpha, sentence)) and not sentence.endswith(("?", "？")):
            yield from _pieces(sentence)


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    while rest := sentence[start : start + MAX_BYTES + 1]:
        piece = start_of(rest)
        if piece != rest and (clause := max(piece.rfind("; "), piece.rfind(", "))) > len(piece) // 2:
            piece = piece[: clause + 1]
        start += len(piece)
        if piece.strip():
            yield piece.strip()


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Each run of lines that belong together, and whether it is a heading."""
    lines = [tidied(line).lstrip("> ") for line in text.split("\n")]
    run: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if not line or _RULE.fullmatch(line):
            continue
        marker = None if run else _MARKER.match(line)
        underlined = re.fullmatch("={3,}|-{3,}", following) and not (run or marker or _ENDED.search(line))
        if underlined or re.match(r"#{1,6}( |$)", line):
            yield line.strip("# "), True
            continue
        run.append(line[marker.end() :] if marker else line.strip("| ").replace(" | ", ", "))
        if not _runs_on(line, following):
            yield " ".join(run), False
            run = []


def _runs_on(line: str, following: str) -> bool:
    """Whether a sentence was wrapped here, as against a list with one fact to a line and no full stops."""
    if not following or _MARKER.match(following) or _RULE.fullmatch(following) or following[0] in "#|":
        return False
    if _QUESTIONER.match(following) or (_ENDED.search(line) and not _ABBREVIATION.search(line + " ")):
        return False
    punctuated = bool(_ENDED.search(following) or _BREAK.search(f"{line} {following}"))
    return punctuated + following[0].islower() + (len(line) >= WRAPPED) >= 2  # No one sign is enough.


def _without_markup(blocks: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False})

    def plain(block: str) -> str:
        tokens = (child for token in parser.parseInline(block) for child in token.children or ())
        return tidied("".join(token.content for token in tokens if token.type != "image"))

    return [(plain(block), is_heading) for block, is_heading in blocks]
