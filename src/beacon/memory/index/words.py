"""Code and questions as terms. A term is a hash, so an index of them holds no word of any file."""

import keyword
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import Literal
from zlib import crc32

from Stemmer import Stemmer

from beacon.core.search import GRAMMAR

Field = Literal["text", "defines", "word"]

MOST_SYMBOLS = 32

IDENTIFIER = re.compile(r"\w+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\dA-Za-z_]+")
_PAIRS = re.compile("(?=([\u3040-\u30ff\u3400-\u9fff].))")
_LOOKS_LIKE_CODE = re.compile(r"`[\w.:]+(?:\(\))?`|\b\w+(?=\()|\b\w*(?:_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2})\w*")
# With the words in which people ask about code.
IDLE = GRAMMAR | frozenset("happen happens instead once one only onto out too without".split())
KEYWORDS = frozenset(word.lower() for word in keyword.kwlist) | frozenset(
    """self cls this const let var func fn function pub public private protected static final void int str string bool
    null nil new mut param type optional args kwargs""".split()
)


def term(field: Field, word: str) -> int:
    """The number that stands for a word in a field."""
    return crc32(f"{field}:{word}".encode(errors="replace"))


def parts(identifier: str) -> list[str]:
    """`parseHTTPDate` is parse, http and date. Chinese and Japanese, which have no spaces, go in pairs."""
    found = _PART.findall(identifier)
    if not identifier.isascii():
        found = [pair for part in found for pair in _PAIRS.findall(part) or [part]]
    return list(map(str.lower, found))


def stems(identifier: str) -> list[str]:
    """Its parts without their endings and, if it has several, the whole."""
    words = parts(identifier)
    if len(words) > 1:
        words.append("".join(words))
    return [_stem(word) for word in words if word not in IDLE]


def spoken(text: str) -> list[str]:
    """A text's words, with each identifier as its parts."""
    return [part for identifier in IDENTIFIER.findall(text) for part in parts(identifier)]


def count_terms(text: str) -> Counter[int]:
    """How often each term stands in a passage's text."""
    return Counter(chain.from_iterable(map(_text_terms, IDENTIFIER.findall(text))))


def stems_in(texts: Iterable[str]) -> list[str]:
    """The distinct stems, in order."""
    return list(dict.fromkeys(stem for text in texts for word in IDENTIFIER.findall(text) for stem in stems(word)))


def symbols_in(question: str) -> list[str]:
    """The names that a question asks about: those written as code, or the only word that it has."""
    names = [name for code in _LOOKS_LIKE_CODE.findall(question) for name in IDENTIFIER.findall(code)]
    if len(question.split()) == 1:
        names += IDENTIFIER.findall(question)[-1:]
    names += re.findall(r"(?i)\b(?:is|are|calls|uses|of) (\w+)(?: (?:defined|used|called|declared)\b|\W*$)", question)
    return [name for name in dict.fromkeys(names) if parts(name) and name.lower() not in IDLE][:MOST_SYMBOLS]


@lru_cache(maxsize=1 << 16)
def _text_terms(identifier: str) -> list[int]:
    return [term("text", stem) for stem in stems(identifier)]


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    # A stemmer may not be shared between threads, and costs next to nothing.
    return str(Stemmer("english", 0).stemWord(word))
