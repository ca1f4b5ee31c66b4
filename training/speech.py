"""Says typed words aloud, as a radio operator and a speech-to-text engine would."""

import re
from random import Random

from beacon.field.reader.words import LETTERS, NUMBERS

_NAMES = {value: word for word, value in reversed(list(NUMBERS.items()))}
_PHONETIC = {letter: word for word, letter in reversed(list(LETTERS.items()))} | {"X": "x-ray"}
_RADIO = {"0": "oh", "1": "won", "2": "to", "3": "tree", "4": "fower", "5": "fife", "9": "niner"}
_HOMOPHONES = {"1": "won", "2": "to", "3": "tree", "4": "for", "8": "ate"}
_IN_FULL = {
    **{"gal": "gallons", "rds": "rounds", "hrs": "hours", "kg": "kilos", "lbs": "pounds", "co": "company"},
    **{"plt": "platoon", "cl": "class", "freq": "frequency", "1st": "first", "2nd": "second", "3rd": "third"},
    **{"4th": "fourth", "lz": "l z", "ied": "i e d", "ii": "two", "iii": "three", "iv": "four", "viii": "eight"},
    **{"ix": "nine", "vii": "seven", "medevac": "medivac", "litter": "liter", "route": "root"},
}


def cardinal(value: int) -> str:
    """A whole number in words."""
    if value in _NAMES:
        return _NAMES[value]
    if value < 100:
        return f"{_NAMES[value // 10 * 10]} {_NAMES[value % 10]}"
    scale, name = (
        (100, "hundred")
        if value < 1000 or (value < 2000 and value % 100 == 0 and value != 1000)
        else (1000, "thousand")
    )
    return f"{cardinal(value // scale)} {name}" + (f" {cardinal(value % scale)}" if value % scale else "")


def digit_by_digit(digits: str, rng: Random) -> str:
    """Digits one at a time, some of them in radio numerals."""
    odds = rng.choice((0, 0, 0.3))
    return " ".join(
        _RADIO[d] if d in _RADIO and rng.random() < odds * (1 if d > "2" else 0.4) else _NAMES[int(d)] for d in digits
    )


def phonetic(letters: str) -> str:
    """Letters in the phonetic alphabet."""
    return " ".join(_PHONETIC[letter] for letter in letters.upper())


def say(text: str, role: str, rng: Random) -> str:
    """The words of a span, or between spans, with every numeral spoken."""

    def numeral(match: re.Match[str]) -> str:
        digits = match[0]
        if role == "time" and len(digits) == 4 and digits[2] != "0" and rng.random() < 0.6:
            hour = digit_by_digit(digits[:2], rng) if digits[0] == "0" else cardinal(int(digits[:2]))
            return f" {hour} {cardinal(int(digits[2:]))} "
        if role in ("total", "some", "count", "amount") and digits in _HOMOPHONES and rng.random() < 0.3:
            return f" {_HOMOPHONES[digits]} "
        spelt = role in ("loc", "freq", "time") or (role in ("unit", "callsign", "item") and rng.random() < 0.7)
        spelt = spelt or digits[0] == "0" or len(digits) > 5
        return f" {digit_by_digit(digits, rng) if spelt else cardinal(int(digits))} "

    if role.startswith("line") or role == "loc":
        text = re.sub(r"(?<![A-Za-z])[A-Z]{1,2}(?![A-Za-z])", lambda match: f" {phonetic(match[0])} ", text)
    text = re.sub(r"\w+", lambda m: _IN_FULL.get(m[0].lower(), m[0]) if rng.random() < 0.6 else m[0], text)
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("%", " percent")
    text = re.sub(r"(?<=\d)\.(?=\d)", rng.choice((" point ", " decimal ")), text)
    text = re.sub(r" +", " ", re.sub(r"[0-9]+", numeral, text))
    return text.strip() if role else text
