"""The numbers and grids that a message holds, typed or spoken, found with the reader's own recognisers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from beacon.field.forms import Fields, Span
from beacon.field.reader import numerals, times
from beacon.field.reader.grid_forms import partial_grid
from beacon.field.reader.positions import with_positions
from beacon.field.reader.tokens import Token, Tokens, span_of, tokenise, word_at
from beacon.field.reader.words import FILLERS, NUMBERS, POINTS, REPEATS

MOST_JOINED = 8
FEWEST_LINES = 5

# A model is most use on what the reader cannot read, such as Spanish, French or German.
_FOREIGN = MappingProxyType(
    {
        word: value
        for value, words in enumerate(
            "uno/una/un/une/ein/eine/einen dos/deux/zwei tres/trois/drei cuatro/quatre/vier cinco/cinq/funf "
            "seis/sechs siete/sept/sieben ocho/huit/acht nueve/neuf/neun diez/dix/zehn".split(),
            start=1,
        )
        for word in words.split("/")
    }
)
_MULTIPLIES = frozenset({*numerals.SCALES, *numerals.FRACTIONS, *(f"{word}s" for word in numerals.FRACTIONS)})
_FIGURE_WORDS = frozenset({*NUMBERS, *REPEATS, *_MULTIPLIES, *_FOREIGN, "oh", "couple", "pair", "both"})
_PAUSES = frozenset({*",.-/:'", *POINTS, *FILLERS})
_BEFORE_A_LINE, _AFTER_A_LINE = frozenset("\n(#"), frozenset(").:-/|")
_TIME_OR_ID = re.compile(
    r"(?<![\d:])(?P<hour>[012]?\d):(?P<minute>[0-5]\d)(?::[0-5]\d)?(?!\d)|\b(?P<id>(?!\d{8})[0-9a-f]{8})\b"
)
_LINE_NAMES = MappingProxyType({**NUMBERS, **{str(number): number for number in range(1, 10)}})


@dataclass(frozen=True)
class _Run:
    """`tokens[start:end]`, which say one number."""

    start: int
    end: int


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    """Whether a span shares a character with any of the others."""
    return any(span[0] < end and start < span[1] for start, end in others)


class Figures:
    """The digits of a grid, of a line's number and of whatever has been set aside are no number of anything else."""

    def __init__(self, text: str) -> None:
        self.tokens = with_positions(text, tokenise(text))
        self._line_numbers = _line_numbers(self.tokens)

    def positions(self) -> Iterator[tuple[Fields, Span]]:
        """Each full grid, and each latitude with its longitude."""
        return ((dict(token.position.fields), (token.start, token.end)) for token in self.tokens if token.position)

    def partial_grids(self) -> Iterator[tuple[str, Span]]:
        """Each reference without a zone, with its square's letters and without."""
        for chain in self._chains(()):
            first = chain[0].start
            for start in range(max(0, first - 3), first + 1):
                position = partial_grid(self.tokens, start, start + 1)
                if position and position.fields:
                    reference = str(position.fields[0][1])
                    digits = re.sub(r"\D", "", reference)
                    for run in chain[: len(digits)]:
                        if numerals.spoken_digits(self.tokens[first : run.end]) == digits:
                            yield reference, span_of(self.tokens[start : run.end])

    def counts(self, aside: Sequence[Span] = ()) -> Iterator[tuple[float | None, Span]]:
        """Each number, whole: "two hundred" is no 2, and "44.50" no 44."""
        for chain in self._chains(aside):
            for run in chain:
                words = self.tokens[run.start : run.end]
                yield _FOREIGN.get(words[0].word) or numerals.number(words), span_of(words)

    def amounts(self, aside: Sequence[Span] = ()) -> Iterator[tuple[float | None, Span]]:
        """As `counts`, and what numbers give across a pause: "4-5-0", "1 200", "3/4"."""
        yield from self.counts(aside)
        for start, end in self._stretches(aside):
            yield numerals.number(self.tokens[start:end]), span_of(self.tokens[start:end])

    def frequencies(self, aside: Sequence[Span]) -> Iterator[tuple[float | None, Span]]:
        """Each number of two digits or more, as megahertz."""
        for start, end in self._stretches(aside):
            words = self.tokens[start:end]
            if len(numerals.spoken_digits(words)) > 1:
                yield numerals.frequency(words), span_of(words)
                yield numerals.number(words), span_of(words)

    def periods(self, aside: Sequence[Span]) -> Iterator[tuple[float | None, Span]]:
        """Each number with the word after it, in hours."""
        for start, end in self._stretches(aside):
            yield times.hours(self.tokens[start : end + 1]), span_of(self.tokens[start : end + 1])

    def clock_times(self, aside: Sequence[Span]) -> Iterator[tuple[Fields, Span]]:
        """Each time, with its zone and date where they are stated."""
        for start, end in self._stretches(aside):
            words = self.tokens[start:end]
            if len(numerals.spoken_digits(words)) > 2 or word_at(self.tokens, end) in ("am", "pm", "o"):
                yield times.time_fields(self.tokens, start, end), span_of(words)

    def _stretches(self, aside: Sequence[Span]) -> Iterator[tuple[int, int]]:
        for chain in self._chains(aside):
            for index, first in enumerate(chain):
                yield from ((first.start, last.end) for last in chain[index : index + MOST_JOINED])

    def _chains(self, aside: Sequence[Span]) -> list[list[_Run]]:
        """The numbers, grouped where only a pause parts them."""
        chains: list[list[_Run]] = []
        last = None
        for index, token in enumerate(self.tokens):
            if overlaps((token.start, token.end), aside) or index in self._line_numbers:
                last = None
            elif token.is_numeral or token.word in _FIGURE_WORDS:
                gap = self.tokens[last + 1 : index] if last is not None else []
                if last is not None and _goes_on(self.tokens[last], gap, token):
                    chains[-1][-1] = _Run(chains[-1][-1].start, index + 1)
                elif last is not None and all(between.word in _PAUSES for between in gap):
                    chains[-1].append(_Run(index, index + 1))
                else:
                    chains.append([_Run(index, index + 1)])
                last = index
        return chains


def unsupported_figures(claim: str, source: str) -> list[str]:
    """The grids and numbers in a model's prose that its source does not hold."""
    claimed, known = Figures(claim), Figures(source)
    places = [fields for fields, _ in known.positions()]
    # A clock time or an id bears out only itself: "12:47" is no reason to say that there are 47 patients.
    labels = list(_TIME_OR_ID.finditer(source))
    told = {_label(match) for match in labels}
    repeated = [match.span() for match in _TIME_OR_ID.finditer(claim) if _label(match) in told]
    repeated += [match.span() for match in re.finditer(r"\b\d{4}\b", claim) if match[0] in told]
    numbers = {value for value, _ in known.amounts([match.span() for match in labels])}
    spans = [span for fields, span in claimed.positions() if fields not in places]
    # "One of them" and "both" are turns of phrase more often than figures.
    spans += [
        span
        for value, span in claimed.counts(repeated)
        if value not in numbers and claim[span[0] : span[1]].lower() not in ("one", "both")
    ]
    return [claim[start:end] for start, end in sorted(spans)]


def _label(match: re.Match[str]) -> str:
    """An id, or a time in four figures."""
    return match["id"] or match["hour"].zfill(2) + match["minute"]


def _line_numbers(tokens: Tokens) -> set[int]:
    """Where lines are numbered: plainly, or in any other way that is kept up, such as "L1", "L2" or "(1)", "(2)"."""
    found = {index for index in range(len(tokens)) if _numbers_a_line(tokens, index)}
    series = defaultdict[tuple[str, str], list[int]](list)
    for index, token in enumerate(tokens):
        number = _LINE_NAMES.get(token.word)
        before, after = word_at(tokens, index - 1) or "\n", word_at(tokens, index + 1)
        ways = {
            ("before", before): before.isalpha() or before in _BEFORE_A_LINE,
            ("after", after): after in _AFTER_A_LINE,
        }
        for way in filter(ways.get, ways):
            if number == len(series[way]) + 1:
                series[way].append(index)
    return found.union(*(indexes for indexes in series.values() if len(indexes) >= FEWEST_LINES))


def _numbers_a_line(tokens: Tokens, index: int) -> bool:
    word, before = tokens[index].word, word_at(tokens, index - 1)
    if len(word) > 1 and word not in NUMBERS:
        return False
    listed = word_at(tokens, index + 1) in (")", ":", ".") and not word_at(tokens, index + 2).isdigit()
    return before in ("line", "ln") or (before in ("", "\n") and listed)


def _goes_on(last: Token, gap: Tokens, token: Token) -> bool:
    """Whether a token belongs to the same number as the one before."""
    between = " ".join(token.word for token in gap if token.word not in FILLERS)
    if between in POINTS:
        return True
    if token.word in _MULTIPLIES:
        return between in ("", "-", "a", "and a")
    if last.word in numerals.SCALES:
        return between in ("", "and")
    if last.is_numeral and token.is_numeral:
        glued = token.glued and all(mark.glued for mark in gap)
        return glued and (between == "." or (between == "," and len(token.word) == 3))
    return not (last.is_numeral or token.is_numeral) and between in ("", "-")
