"""The cells that hold an amount: a number in either notation, with or without its unit of measure."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from beacon.field.files.contents import DecimalMark, Unreadable, quoted
from beacon.field.files.tables import Cell
from beacon.field.reader.vocabulary import Vocabulary, spelling_key

MAX_AMOUNT = 10**12

_COLOURS = {"green": "green", "amber": "amber", "yellow": "amber", "red": "red", "black": "black"}
_AMOUNT = re.compile(r"~? ?([+-]?)([.,]?\d(?:[\d.,]|[ '’](?=\d{3}\b))*+)(e[+-]?\d{1,2}\b)? ?(\D.*)?", re.IGNORECASE)
_NOTATIONS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?"),
}
_ZERO = ("nil", "zero", "empty", "out")
_PERCENT = ("%", "percent", "per cent", "pct")
_CONVERTED = {"t": ("kg", 1000), "tonne": ("kg", 1000), "m3": ("l", 1000), "kl": ("l", 1000), "ml": ("l", 0.001)}
_COUNTED = frozenset(
    "bag barrel bottle bundle can canister carton container count crate cylinder dose drum item jerrycan jerrican kit "
    "meal no number pack packet pair qty roll sack set sheet tablet tank tin tube unit vial".split()
)


@dataclass(frozen=True)
class Measure:
    """A unit of measure as records know it, or `%`."""

    uom: str
    factor: float = 1
    counted_in: str | None = None
    """What `each` counts, such as drums."""


@dataclass(frozen=True)
class Amount:
    """What one cell says."""

    value: float | None = None
    measure: Measure | None = None
    colour: str | None = None


def colour_named(text: str) -> str | None:
    """The colour in a column of statuses, by its name or its letter."""
    return next((colour for name, colour in _COLOURS.items() if text.casefold() in (name, name[0])), None)


def measure_named(text: str, vocabulary: Vocabulary) -> Measure | None:
    """The unit of measure that a word names."""
    word = unicodedata.normalize("NFKC", text).casefold().strip(" .()[]").removeprefix("us ")
    key = spelling_key(word)
    if word in _PERCENT:
        return Measure("%")
    if uom := vocabulary.uom(word):
        return Measure(uom)
    if key in _CONVERTED:
        return Measure(*_CONVERTED[key])
    return Measure("each", counted_in=word) if key in _COUNTED else None


def require_measure(text: str, vocabulary: Vocabulary) -> Measure:
    """As `measure_named`, for a place where nothing else can stand."""
    if measure := measure_named(text, vocabulary):
        return measure
    raise Unreadable(f"{quoted(text)} is not a unit of measure, such as gal, l, kg, rounds, cases or each")


def whole(value: float) -> float:
    """One spelling for 12 and 12.0, without the dust of a spreadsheet's arithmetic."""
    value = round(value, 6)
    return int(value) if abs(value) < 1e15 and value == int(value) else value


class Amounts:
    """Reads the amounts of one file. `1,400` alone could be two numbers, but a `12.5` elsewhere settles it."""

    def __init__(
        self, cells: Iterable[Cell], vocabulary: Vocabulary, given: DecimalMark | None, comma_separated: bool
    ) -> None:
        self._vocabulary = vocabulary
        self._comma_separated = comma_separated
        numbers = (_AMOUNT.fullmatch(_plain(cell)) for cell in cells if isinstance(cell, str))
        readings = (_readings(number[2]) for number in numbers if number)
        self._marks = {given} if given else {mark for reading in readings if len(reading) == 1 for mark in reading}

    def read(self, cell: Cell) -> Amount:
        """The amount in a cell that is not empty."""
        if not isinstance(cell, str):
            return Amount(_possible(cell, cell))
        text = _plain(cell)
        if text in _COLOURS:
            return Amount(colour=_COLOURS[text])
        if text in _ZERO:
            return Amount(0)
        match = _AMOUNT.fullmatch(text)
        measure = measure_named(match[4], self._vocabulary) if match and match[4] else None
        if not match or (match[4] and not measure):
            cause = "a spreadsheet error" if cell.startswith("#") else "not a number with a known unit of measure"
            raise Unreadable(f"{quoted(cell)} is {cause}")
        return Amount(_possible(float(f"{match[1]}{self._number(match[2])}{match[3] or ''}"), cell), measure)

    def _number(self, digits: str) -> str:
        readings = _readings(digits)
        if not readings:
            raise Unreadable(f"{quoted(digits)} is not a number")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if len(self._marks) == 1:
            return readings[next(iter(self._marks))]
        # A program that separates its columns with commas does not write decimals with them.
        if self._comma_separated and "," in digits and not self._marks:
            return readings["point"]
        low, high = sorted(map(float, readings.values()))
        raise Unreadable(f"{digits} is ambiguous, {low:g} or {high:g}: give --decimal point or --decimal comma")


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).casefold().replace("−", "-")


def _readings(digits: str) -> dict[DecimalMark, str]:
    """The number as Python writes it, under each decimal mark that it could have."""
    matches = {mark: notation.fullmatch(digits) for mark, notation in _NOTATIONS.items()}
    return {mark: f"{re.sub('[^0-9]', '', match[1])}.{match[2] or 0}" for mark, match in matches.items() if match}


def _possible(value: float, cell: Cell) -> float:
    if value < 0:
        raise Unreadable(f"{quoted(cell)} is negative, which no amount can be")
    if value > MAX_AMOUNT:
        raise Unreadable(f"{quoted(cell)} is more than {MAX_AMOUNT:,}")
    return value
