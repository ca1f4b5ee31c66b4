"""Where the sentences of a message begin and end."""

import re
from collections.abc import Iterable
from itertools import pairwise

from beacon.field.reader.result import Span

LONGEST = 400
SENTENCE_END = re.compile(r"[.!?]{1,8}(?=\s|$)|\n")


def sentences(text: str) -> list[Span]:
    """Each sentence or line, without the space around it."""
    ends = [0, *(match.end() for match in SENTENCE_END.finditer(text)), len(text)]
    return [span for start, end in pairwise(ends) if (span := trimmed(text, start, end))]


def sentences_around(text: str, spans: Iterable[Span]) -> Span:
    """From the start of the sentence with the first span to the end of that with the last."""
    starts, ends = zip(*spans, strict=True)
    start, end = min(starts), max(ends)
    low, high = max(0, start - LONGEST), min(len(text), end + LONGEST)
    before = [match.end() for match in SENTENCE_END.finditer(text, low, start + 1) if match.end() <= start]
    after = SENTENCE_END.search(text, end, high)
    return trimmed(text, before[-1] if before else low, after.end() if after else high) or (start, end)


def trimmed(text: str, start: int, end: int, marks: str = "") -> Span | None:
    """The span without space or these marks at its ends; none if nothing is left."""
    part, marks = text[start:end], " \t\r\n" + marks
    start += len(part) - len(part.lstrip(marks))
    return (start, start + len(kept)) if (kept := part.strip(marks)) else None
