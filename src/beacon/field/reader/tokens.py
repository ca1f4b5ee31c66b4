"""Words, numerals and marks, each with its place in the message."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from beacon.field.reader.result import Span

_TOKEN = re.compile(r"[^\W\d_①-⑨]{1,40}|\d{1,20}|[\n\r\u2028](?:\s*[\n\r\u2028])?|\t|(\S)\1*")
_PLAIN_MARKS = str.maketrans("’‘′`´“”″–—−‑×•·\r\u2028", "'''''\"\"\"----x**\n\n")
_INVISIBLE = ("Cf", "Mn", "Cs")


@dataclass(frozen=True, slots=True)
class Position:
    """A place on the ground as record fields, or no fields and the reason why."""

    fields: tuple[tuple[str, str | float], ...] = ()
    warning: str | None = None


@dataclass(frozen=True, slots=True)
class Token:
    """`word` is the plain lower-case form of `raw`. A whole grid is one token, with a `position`."""

    word: str
    raw: str
    start: int
    end: int
    glued: bool = False
    position: Position | None = None

    @property
    def is_mark(self) -> bool:
        return not self.word[0].isalnum()

    @property
    def is_numeral(self) -> bool:
        return self.word.isascii() and self.word.isdigit()


Tokens = Sequence[Token]


def tokenise(text: str) -> list[Token]:
    """Split a message. A run of one mark, or of line breaks, is one token."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        raw = match[0]
        if unicodedata.category(raw[0]) not in _INVISIBLE:
            glued = bool(tokens) and tokens[-1].end == match.start() and bool(tokens[-1].raw.strip())
            tokens.append(Token(_plain(raw), raw, *match.span(), glued))
            if "①" <= raw[0] <= "⑨":  # A ringed figure numbers a line, as "3." does.
                tokens.append(Token(".", "", *match.span(), glued=True))
    return tokens


def span_of(tokens: Tokens) -> Span:
    """From the first of these tokens to the last."""
    return min(token.start for token in tokens), max(token.end for token in tokens)


def text_of(tokens: Tokens) -> str:
    """The tokens as they were written, on one line."""
    return "".join(token.raw if token.glued else " " + token.raw for token in tokens if token.raw.strip()).strip()


def plain_text_of(tokens: Tokens) -> str:
    """The tokens' plain words, spaced as they were written."""
    return "".join(token.word if token.glued else " " + token.word for token in tokens)


def word_at(tokens: Tokens, index: int) -> str:
    """The word at an index, or none beyond either end."""
    return tokens[index].word if 0 <= index < len(tokens) else ""


def _plain(raw: str) -> str:
    if raw.isdecimal():
        return "".join(str(unicodedata.decimal(digit)) for digit in raw)
    if not raw[0].isalnum():
        return raw[0].translate(_PLAIN_MARKS)
    if raw.isascii():
        return raw.lower()
    letters = unicodedata.normalize("NFKD", raw.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or raw
