"""Small habits of printed text."""

import re
import unicodedata
from collections.abc import Sequence

_SURROGATE = re.compile("[\ud800-\udfff]")
_SIGNS = re.compile(r"[^\w\x00-\x7f]{30}")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot hold, keeping every position."""
    return _SURROGATE.sub("\ufffd", text)


def composed(text: str) -> str:
    """In Unicode's form C. Accents piled by the dozen on one letter are dropped: sorting them takes quadratic time."""

    def unless_accents(run: re.Match[str]) -> str:
        return "" if all(unicodedata.category(sign).startswith("M") for sign in run[0]) else run[0]

    return unicodedata.normalize("NFC", _SIGNS.sub(unless_accents, text))


def printable(text: str) -> str:
    """Replace what would steer a terminal or reorder its line."""
    return _CONTROL.sub("\ufffd", without_surrogates(text.replace("\r\n", "\n")))


def listed(items: Sequence[object], word: str = "and") -> str:
    """`a, b and c`."""
    names = [str(item) for item in items]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: float, noun: str) -> str:
    """`1 patient`, `2 patients`."""
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def number(value: float) -> str:
    """`1,150` or `1.5`, never `1150.0`."""
    return f"{value:,.3f}".rstrip("0").rstrip(".")
