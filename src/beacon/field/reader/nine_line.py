"""The letter codes of a 9-line."""

from beacon.field.lettering import Lettering
from beacon.field.reader import labels
from beacon.field.reader.numerals import digits_at
from beacon.field.reader.slips import nearest
from beacon.field.reader.tokens import Tokens
from beacon.field.reader.words import LETTERS, SOUND_ALIKES

Code = tuple[str, int | None]
"""A letter, or its meaning, and the count that goes with it."""

_MEANINGS = {
    "line3": dict(zip("ABCDE", labels.PRECEDENCES, strict=True)),
    "line4": dict(zip("ABCD", labels.EQUIPMENT, strict=True)),
    "line5": {"L": "litter", "S": "litter", "A": "ambulatory", "W": "ambulatory"},
    "line6": dict(zip("NPEX", labels.SECURITY, strict=True)),
    "line7": dict(zip("ABCDE", labels.MARKINGS, strict=True)),
    "line8": dict(zip("ABCDE", labels.STATUSES, strict=True)),
    "line9": dict(zip("CBRN", labels.CONTAMINATION[1:], strict=True)),
}
_NATO_PRECEDENCES = {"A": "urgent", "B": "priority", "C": "routine"}
_LETTERED_TYPES = {"A": "litter", "B": "ambulatory"}
_PAUSES = (",", ";", "/", "and", "break", "+", "&", "\n")
_NOT_LETTERS = ("and", "ray", "cat", "uh", "um", "er", "erm", "is", "by", "pax", "of", "pt", "pts", "the", "as")


def decode(line: str, tokens: Tokens, lettering: Lettering) -> tuple[list[Code], list[str]]:
    """The meanings and counts in a line, and the letters in it that mean nothing there."""
    codes = _codes(tokens, counted=line != "line6")
    if len(codes) > 1 and codes[-1][1] is None and tokens[0].glued and tokens[0].word == "e":
        codes = _codes(tokens[1:], counted=True)  # speech-to-text writes a long "three" as "3E"
    meanings = _NATO_PRECEDENCES if line == "line3" and lettering == "nato" else _MEANINGS[line]
    if line == "line5" and any(letter == "B" for letter, _ in codes):
        meanings = meanings | _LETTERED_TYPES
    known = [(meanings[letter], count) for letter, count in codes if letter in meanings]
    return known, [letter for letter, count in codes if letter not in meanings and count != 0]


def _codes(tokens: Tokens, *, counted: bool) -> list[Code]:
    """A count may stand before or after its letter, and each part of a line may choose."""
    parts = [part for part in _symbols(tokens, counted) if part]
    if not all(any(isinstance(symbol, str) for symbol in part) for part in parts):
        parts = [[symbol for part in parts for symbol in part]]
    return [code for part in parts for code in _paired(part)]


def _paired(symbols: list[str | int]) -> list[Code]:
    codes: list[Code] = []
    rest = list(symbols)
    while rest:
        match rest:
            case [int(count), str(letter), *rest] | [str(letter), int(count), *rest]:
                codes.append((letter, count))
            case [str(letter), *rest]:
                codes.append((letter, None))
            case [int(tens), int(ones), *rest] if tens < 10 and ones < 10:
                rest.insert(0, tens * 10 + ones)
            case _:
                rest = rest[1:]
    return codes


def _symbols(tokens: Tokens, counted: bool) -> list[list[str | int]]:
    """Letters and counts, in the parts between pauses."""
    parts: list[list[str | int]] = [[]]
    index = 0
    while index < len(tokens):
        word, digits = tokens[index].word, digits_at(tokens, index)
        if digits or word in SOUND_ALIKES:
            parts[-1].append(int(digits.text) if digits else SOUND_ALIKES[word])
        elif word in _PAUSES:
            parts.append([])
        else:
            parts[-1] += [letter for letter in _letters(word) if not (counted and letter == "X")]
        index = digits.end if digits else index + 1
    return parts


def _letters(word: str) -> str:
    if not word.isalpha() or word in _NOT_LETTERS:
        return ""
    if word in LETTERS or len(word) <= 3:
        return LETTERS.get(word, word.upper())
    near = nearest(word, LETTERS.keys())
    return LETTERS[near] if near else ""
