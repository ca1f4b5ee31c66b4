"""Numbers, typed or spoken. Digits only ever come from the text."""

import re
from dataclasses import dataclass
from types import MappingProxyType

from beacon.field.reader.slips import nearest
from beacon.field.reader.tokens import Tokens, plain_text_of, word_at
from beacon.field.reader.words import FILLERS, NUMBERS, ONES, POINTS, REPEATS, SOUND_ALIKES, TENS

MOST_DIGITS = 12
SCALES = MappingProxyType({"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "grand": 1000, "million": 10**6})
FRACTIONS = MappingProxyType(
    {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5, "eighth": 1 / 8, "tenth": 1 / 10}
)
_COUNT_WORDS = MappingProxyType(
    dict.fromkeys(("a", "an", "single", "lone", "solo", "another", "once", "last"), 1)
    | dict.fromkeys(("couple", "pair", "both", "brace", "twins"), 2)
    | {"trio": 3}
)
_VAGUE = frozenset({"bunch", "few", "lot", "handful", "several", "group", "number", "little", "bit"})
_NOTHING = frozenset({"no", "nil", "none", "nought", "nada"})
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:([,.' ])\d{3})(?:\1\d{3})*(?!\d)")


@dataclass(frozen=True, slots=True)
class Digits:
    """The digits that `tokens[start:end]` say in one breath: "4417", "forty four", "double two"."""

    text: str
    start: int
    end: int
    typed: bool


def digits_at(tokens: Tokens, index: int) -> Digits | None:
    """The digits that start at a token."""
    word, following = word_at(tokens, index), word_at(tokens, index + 1)
    if word and tokens[index].is_numeral:
        return Digits(word, index, index + 1, typed=True)
    if word in REPEATS and (digit := ONES.get(following, SOUND_ALIKES.get(following))) is not None:
        return Digits(str(digit) * REPEATS[word], index, index + 2, typed=False)
    if word not in NUMBERS:
        return None
    value, end = NUMBERS[word], index + 1
    ones = end + (following == "-")
    if word in TENS and ONES.get(word_at(tokens, ones)):
        value, end = value + ONES[tokens[ones].word], ones + 1
    return Digits(str(value), index, end, typed=False)


def number(tokens: Tokens) -> float | None:
    """The one number that some words give: "1,150", "1.2k", "twelve hundred", "four four decimal five"."""
    again = next((n for n, token in enumerate(tokens) if n and token.word == "("), len(tokens))  # "three (3)"
    words = _number_words(tokens[:again])
    if sum(len(word) for word in words if word.isdigit()) > MOST_DIGITS:
        return None
    if any(word in FRACTIONS for word in words):
        return _with_fraction(words)
    if "/" in words[1:-1]:
        return _ratio(words)
    if _VAGUE.intersection(words):
        return None
    if not any(word.isdigit() or word in SCALES for word in words):
        counts = [_COUNT_WORDS[word] for word in words if word in _COUNT_WORDS]
        return 0 if _NOTHING.intersection(words) else max(counts, default=None)
    if "." not in words:
        return _whole(words)
    point = words.index(".")
    scale = SCALES.get(words[-1], 1)
    return round(float(f"{_whole(words[:point])}.{_joined(words[point + 1 :])}0") * scale, 6)


def count(tokens: Tokens) -> int | None:
    """A number of people or things."""
    value = number(tokens)
    return int(value) if value is not None and value == int(value) else None


def frequency(tokens: Tokens) -> float | None:
    """Megahertz. Radio operators may drop the point: "three eight six five" is 38.65."""
    words = _number_words(tokens, thousands=False)
    if len(_joined(words)) > MOST_DIGITS:
        return None
    if "." in words:
        point = words.index(".")
        if point == 2 and len(words[0]) == 2 and words[0].endswith("0") and len(words[1]) == 1:  # "40 4" for 44
            words[:2], point = [words[0][0] + words[1]], 1
        whole, part = str(_whole(words[:point])), _joined(words[point + 1 :])
    else:
        digits = _joined(words)
        cut = 3 if len(digits) > 5 or digits.startswith("1") or (len(digits) == 3 and digits[0] in "24") else 2
        whole, part = digits[:cut], digits[cut:]
    return float(f"{whole}.{part}0") or None


def spoken_digits(tokens: Tokens) -> str:
    """All the digits of some words, run together: "zero six forty five" is 0645."""
    return _joined(_number_words(tokens, thousands=False))


def tidy(value: float) -> float:
    """A whole number as an int."""
    return int(value) if value == int(value) else round(value, 4)


def _number_words(tokens: Tokens, *, thousands: bool = True) -> list[str]:
    """Digit strings, "." for a decimal point, and the other words as they are."""
    grouping = match[1] if thousands and (match := _THOUSANDS.search(plain_text_of(tokens))) else None
    words: list[str] = []
    index = 0
    while index < len(tokens):
        word, digits = tokens[index].word, digits_at(tokens, index)
        inside_numeral = tokens[index].glued and word_at(tokens, index + 1).isdigit() and tokens[index + 1].glued
        if digits:
            words.append(digits.text)
        elif word in POINTS or (word in ".," and word != grouping and (inside_numeral or not index)):
            words.append(".")
        elif word == "/" or not (tokens[index].is_mark or word in FILLERS):
            words.append(_respelt(word, tokens, index))
        index = digits.end if digits else index + 1
    return words


def _respelt(word: str, tokens: Tokens, index: int) -> str:
    """Words that stand where a number is expected are read as the number they sound or look like."""
    if word in SOUND_ALIKES and not (word == "to" and 0 < index < len(tokens) - 1 and len(tokens) == 3):
        return str(SOUND_ALIKES[word])
    if word.removesuffix("s") in FRACTIONS:
        return word.removesuffix("s")
    if len(word) < 4 or word in SCALES or word in _COUNT_WORDS or word in _NOTHING:
        return word
    near = nearest(word, [*NUMBERS, *SCALES])
    return str(NUMBERS.get(near, near)) if near and near[0] == word[0] else word


def _joined(words: list[str]) -> str:
    digits = ""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.isdigit():
            digits += word
        elif word in ("hundred", "thousand"):
            zeros = len(str(SCALES[word])) - 1
            digits += "0" * (zeros - len(following) if following.isdigit() else zeros)
    return digits


def _whole(words: list[str]) -> int:
    """Digits side by side join up ("two five zero"); scale words multiply ("two thousand four hundred")."""
    total, hundreds, digits = 0, 0, ""
    for word in words:
        if word.isdigit():
            digits += word
        elif word in ("hundred", "dozen"):
            hundreds, digits = int(digits or 1) * SCALES[word], ""
        elif word in SCALES:
            total, hundreds, digits = total + (hundreds + int(digits or 0) or 1) * SCALES[word], 0, ""
        elif word in ("couple", "pair") and not digits:
            digits = "2"
        elif word in ("to", "or", "of", "out") and (digits[:1].isdigit() and "couple" not in words):
            break
    return total + hundreds + int(digits or 0)


def _with_fraction(words: list[str]) -> float:
    """As in "three quarters", "half a dozen", "two and a half"."""
    at = next(n for n, word in enumerate(words) if word in FRACTIONS)
    part, before = FRACTIONS[words[at]], words[:at]
    scale = next((SCALES[word] for word in words[at:] if word in SCALES), 1)
    if "and" in before:
        return ((_whole(before[: before.index("and")]) or 1) + part) * scale
    return (_whole(before) or 1) * part * scale


def _ratio(words: list[str]) -> float | None:
    at = words.index("/", 1)
    above, below = words[at - 1], words[at + 1]
    if not (above.isdigit() and below.isdigit() and int(below)):
        return None
    return _whole(words[: at - 1]) + int(above) / int(below)
