"""Tokens as the numbers that the tagger takes, the same in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from beacon.field.reader.hints import Hints
from beacon.field.reader.lines import line_numbers
from beacon.field.reader.slips import nearest
from beacon.field.reader.times import is_clock
from beacon.field.reader.tokens import Token, Tokens
from beacon.field.reader.vocabulary import CLASSES, LONGEST_NAME, Vocabulary, key_of, parts_of
from beacon.field.reader.words import FILLERS, LETTERS, MONTHS, NUMBERS, SOUND_ALIKES

MOST_PIECES = 4
WORDS_REMEMBERED = 8192
SHAPES = (
    *("edge", "piece", "lower", "title", "upper", "mixed", "letter", "capital", "mark", "marks", "newline", "tab"),
    *(
        "grid",
        "degrees",
        "zero",
        "1",
        "2",
        "3",
        "4",
        "5",
        "6",
        "long",
        "padded",
        "clock",
        "round",
        "clock_round",
        "dtg",
    ),
)
WORD_KINDS = ("", "digit", "number", "sound_alike", "letter", "filler", "month", "measure", "respelt", "unknown")
NAMES = ("", "unit", *CLASSES)
# The size of each learned column of a row, after the word piece: shape, glued, word kind, name, line, hint.
COLUMN_SIZES = (len(SHAPES), 2, len(WORD_KINDS), len(NAMES), 19, 64)
NAME_COLUMN = 4
HINT_COLUMN = 6
_EDGE = (0, 0, 0, 0, 9, 0)
_STAND_INS = {"\n": ".", "\t": "|"}


@dataclass(frozen=True)
class Encoding:
    """A row for each word piece, and the row at which each token starts.

    A row is the piece, the columns of `COLUMN_SIZES`, then the numbers of its token, clause and sentence, and the
    first token with the same word.
    """

    rows: list[tuple[int, ...]]
    firsts: list[int]


class _Word(NamedTuple):
    spelling: str
    kind: int
    pieces: list[int]
    is_strange: bool


class Encoder:
    """Splits tokens into the word pieces that the tagger knows, and adds what rules can tell of each."""

    def __init__(self, pieces: Sequence[str], words: Sequence[str], vocabulary: Vocabulary) -> None:
        self.pieces = {piece: index for index, piece in enumerate(pieces)}
        self.words = words
        self.known_words = frozenset(words)
        self.vocabulary = vocabulary
        self.hints = Hints()
        self._word = lru_cache(WORDS_REMEMBERED)(self._look_up)

    def encode(self, tokens: Tokens, roster: frozenset[str] = frozenset()) -> Encoding:
        """`roster` has the spelling keys of units beyond the vocabulary's."""
        rows: list[tuple[int, ...]] = [(self.pieces["[CLS]"], *_EDGE, -1, 0, 0, -1)]
        firsts: list[int] = []
        seen: dict[str, int] = {}
        clause = sentence = 0
        words = [self._word(token.word) for token in tokens]
        hints = self.hints.of([word.spelling for word in words])
        columns = zip(tokens, words, self._names(tokens, roster), line_numbers(tokens), hints, strict=True)
        for index, (token, (word, kind, (first, *others), _), name, line, hint) in enumerate(columns):
            same = seen.setdefault(token.raw if token.position else word, index)
            rest = (int(token.glued), kind, name, line + 9, hint, index, clause, sentence, same)
            firsts.append(len(rows))
            rows.append((first, SHAPES.index(_shape(token)), *rest))
            if others and not token.is_numeral:
                rows += [(piece, SHAPES.index("piece"), *rest) for piece in others]
            inside_a_value = index + 1 < len(tokens) and tokens[index + 1].glued and tokens[index + 1].is_numeral
            sentence += word in ".!?\n" and not inside_a_value
            clause += word in ".!?\n,;|" and not inside_a_value
        rows.append((self.pieces["[SEP]"], *_EDGE, len(tokens), clause, sentence, -2))
        return Encoding(rows, firsts)

    def sizes(self, tokens: Tokens) -> list[int]:
        """The most rows that each token can take."""
        return [
            1 if token.is_numeral or token.is_mark or token.word in self.pieces else MOST_PIECES for token in tokens
        ]

    def is_strange(self, word: str) -> bool:
        """Whether a word is neither English nor common in reports, nor a slip for one that is."""
        return self._word(word).is_strange

    def _look_up(self, word: str) -> _Word:
        spelling = self._respelt(word)
        kind = self._kind(spelling)
        pieces = self._split(_STAND_INS.get(spelling, spelling))
        return _Word(spelling, WORD_KINDS.index(kind if spelling == word else "respelt"), pieces, kind == "unknown")

    def _respelt(self, word: str) -> str:
        """An unknown word as the common word of reports that it is one slip away from."""
        if len(word) < 4 or word in self.known_words or word in self.pieces or not word.isalpha():
            return word
        return nearest(word, self.words, slips=1 + (len(word) > 8)) or word

    def _kind(self, word: str) -> str:
        if word in NUMBERS:
            return "digit" if NUMBERS[word] < 10 else "number"
        for kind, words in (("sound_alike", SOUND_ALIKES), ("letter", LETTERS), ("filler", FILLERS), ("month", MONTHS)):
            if word in words:
                return kind
        if not word.isalpha():
            return ""
        if self.vocabulary.uom(word):
            return "measure"
        return "" if word in self.known_words or word in self.pieces else "unknown"

    def _split(self, word: str) -> list[int]:
        """Longest piece first, as the encoder was pretrained."""
        pieces: list[int] = []
        prefix = ""
        while word and len(pieces) < MOST_PIECES:
            end = next((end for end in range(len(word), 0, -1) if prefix + word[:end] in self.pieces), 0)
            if not end:
                break
            pieces.append(self.pieces[prefix + word[:end]])
            word, prefix = word[end:], "##"
        return pieces or [self.pieces["[UNK]"]]

    def _names(self, tokens: Tokens, roster: frozenset[str]) -> list[int]:
        """For each token, the class of the known item that it is part of, or that it is part of a known unit."""
        names = [0] * len(tokens)
        start = 0
        while start < len(tokens):
            name, length = self._name_at(tokens[start : start + LONGEST_NAME], roster)
            names[start : start + length] = [NAMES.index(name)] * length
            start += length
        return names

    def _name_at(self, tokens: Tokens, roster: frozenset[str]) -> tuple[str, int]:
        found = "", 1
        parts: tuple[str, ...] = ()
        for length, token in enumerate(tokens, 1):
            mark = token.is_mark
            if token.position or (mark and (length == 1 or token.word not in "-./'_")):
                break
            parts += parts_of(token.word)
            key = "" if mark else key_of(parts)
            if key in self.vocabulary.units or key in roster:
                found = "unit", length
            elif key in self.vocabulary.items and (len(key) > 2 or not key.isdigit()):
                found = self.vocabulary.items[key].supply_class, length
        return found


def _shape(token: Token) -> str:
    raw = token.raw
    if token.position:
        return "degrees" if "lat" in dict(token.position.fields) else "grid"
    if token.is_numeral:
        return _numeral_shape(token.word)
    if token.is_mark:
        return {"\n": "newline", "\t": "tab"}.get(token.word, "marks" if len(raw) > 1 else "mark")
    if len(raw) == 1:
        return "capital" if raw.isupper() else "letter"
    return "lower" if raw.islower() else "upper" if raw.isupper() else "title" if raw.istitle() else "mixed"


def _numeral_shape(digits: str) -> str:
    clock = len(digits) in (4, 6) and is_clock(digits[-4:])
    if not int(digits):
        return "zero"
    if clock and len(digits) == 6:
        return "dtg" if "01" <= digits[:2] <= "31" else "6"
    if digits[0] == "0" and len(digits) <= 4:
        return "padded"
    if clock:
        return "clock_round" if digits.endswith("00") else "clock"
    if digits.endswith("00"):
        return "round"
    return str(len(digits)) if len(digits) <= 6 else "long"
