"""Grid references as people type and say them, and where their digits end."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from beacon.field.grids import GridError, parse_grid, parse_partial_grid
from beacon.field.reader.numerals import Digits, digits_at
from beacon.field.reader.tokens import Position, Tokens, word_at
from beacon.field.reader.words import FILLERS, LETTERS, MONTHS, NUMBERS, SOUND_ALIKES

LONGEST_RUN = 18
_PAUSES = frozenset(",.-/_") | FILLERS
_SMALL_WORDS = frozenset({"at", "is", "to", "on", "of", "in", "oh", "for", "won", "and", "the", "are"}) | FILLERS
_LENGTH_ODDS = {4: 0.0, 6: 1.0, 8: 1.5, 10: 1.0}
# After one of these, or at the end, a digit left over from a grid counts nothing, so the grid has an odd digit.
_UNCOUNTABLE = frozenset(
    {"", "over", "out", "break", "line", "time", "at", "and", "we", "i", "this", "how", "freq", "frequency", "please"}
)


def full_grid_at(tokens: Tokens, index: int) -> tuple[int, int, Position] | None:
    """The full grid whose band letter is at `index`: its first token, its end, and what it says."""
    zones = list(_zones(tokens, index))
    letters, after = _letters(tokens, index, 3) if zones else ("", index)
    run = _digit_run(tokens, after) if len(letters) == 3 else []
    if not run:
        return None
    digits, end, doubt = _grid_digits(tokens, run)
    readings = [(start, _checked(f"{zone}{letters} {digits}", doubt)) for start, zone in zones]
    start, position = next((reading for reading in readings if reading[1].fields), readings[0])
    return (start, end, position) if _is_meant_as_grid(tokens, index, digits, position) else None


def partial_grid(tokens: Tokens, start: int, end: int) -> Position | None:
    """The grid without a zone that begins within `tokens[start:end]`."""
    for index in range(start, end):
        letters, after = _letters(tokens, index, 2) if tokens[index].word != "gr" else ("", index)  # "grid reference"
        run = _digit_run(tokens, after) if len(letters) == 2 or digits_at(tokens, index) else []
        if sum(len(digits.text) for digits in run) >= 3:
            digits, _, doubt = _grid_digits(tokens, run)
            return _checked_partial(letters, digits, doubt)
    return None


def _checked_partial(square: str, digits: str, doubt: str | None) -> Position:
    """Misheard letters do not spoil the digits, which find the place within a unit's own area."""
    try:
        reference = square + parse_partial_grid(digits)
    except GridError as error:
        return Position(warning=str(error))
    try:
        parse_partial_grid(reference)
    except GridError:
        doubt = f"no square is called {square}: read the grid back"
    return Position((("partial_grid", reference),), doubt)


def _checked(reference: str, doubt: str | None) -> Position:
    try:
        grid = parse_grid(reference)
    except GridError as error:
        return Position(warning=str(error))
    return Position((("grid", grid.text),), grid.warning or doubt)


def _is_meant_as_grid(tokens: Tokens, band: int, digits: str, position: Position) -> bool:
    """Dates and amounts have the same shape: "25 DEC 2026", "40 gal 1200", "3 x BA 5590"."""
    word, length = tokens[band].word, len(digits.replace(" ", ""))
    sound = bool(position.fields)
    year = word_at(tokens, band + 1)
    if (
        word in MONTHS
        and word not in LETTERS
        and (not tokens[band].glued or len(year) == 2 or (len(year) == 4 and year.startswith("20")))
    ):
        return False
    if len(word) == 3 and word not in LETTERS and not tokens[band].glued:
        return length >= 6 and (sound or word_at(tokens, band - 2) == "grid")
    return length >= 5 or (length == 4 and sound and word not in ("x", "gal", "rds"))


def _zones(tokens: Tokens, band: int) -> Iterator[tuple[int, str]]:
    """The readings of the zone before a band letter, likeliest first: "two one one sierra" is zone 11 or 1."""
    last = band - 1 - (word_at(tokens, band - 1) in _PAUSES)
    if last < 0 or not (ones := digits_at(tokens, last)) or len(ones.text) > 2:
        return
    readings = [(last, ones.text)]
    first = last - 1 - (word_at(tokens, last - 1) in (",", "-"))
    tens = digits_at(tokens, first) if first >= 0 else None
    if tens and tens.end > last:
        readings = [(first, tens.text)]
    elif len(ones.text) == 1 and (digit := tens.text if tens else str(SOUND_ALIKES.get(word_at(tokens, first), ""))):
        numbers_a_line = word_at(tokens, first - 1) == "line" or word_at(tokens, last - 1) == ","
        apart = not tens or numbers_a_line or (tokens[band].glued and ones.typed)
        if len(digit) == 1:
            readings.insert(apart, (first, digit + ones.text))
    yield from readings


def _letters(tokens: Tokens, index: int, wanted: int) -> tuple[str, int]:
    """Up to `wanted` letters, typed or phonetic, and the index after them."""
    letters = ""
    while len(letters) < wanted and (word := word_at(tokens, index)):
        if word == "x" and "ray" in (word_at(tokens, index + 1), word_at(tokens, index + 2)):
            letters += "X"
            index += 1 + (word_at(tokens, index + 1) != "ray")
        elif word in LETTERS:
            letters += LETTERS[word]
        elif word.isascii() and word.isalpha() and len(letters + word) <= wanted and _may_be_letters(tokens, index):
            letters += word.upper()
        elif not (letters and word in _PAUSES):
            break
        index += 1
    return letters, index


def _may_be_letters(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    return token.word not in NUMBERS and (token.word not in _SMALL_WORDS or token.raw.isupper() or token.glued)


def _digit_run(tokens: Tokens, index: int) -> list[Digits]:
    """The digits from `index` on, across pauses, up to the first word that is something else."""
    run: list[Digits] = []
    pauses = 0
    while pauses < 4 and len(run) < LONGEST_RUN and (word := word_at(tokens, index)):
        digits = digits_at(tokens, index) or _sound_alike(tokens, index, run)
        if word in ("hundred", "thousand") and run:
            run[-1] = replace(run[-1], text=run[-1].text + ("00" if word == "hundred" else "000"), end=index + 1)
        elif digits and not (run and _starts_something_else(tokens, digits)):
            run.append(digits)
            index, pauses = digits.end - 1, 0
        elif word in _PAUSES or (word in ("r", "or") and run and run[-1].text.endswith("9")):  # "niner", misheard
            pauses += 1
        else:
            break
        index += 1
    return run


def _sound_alike(tokens: Tokens, index: int, run: list[Digits]) -> Digits | None:
    """A "for" or "to" is a digit among spoken digits, or where it evens their number."""
    word, following = tokens[index].word, word_at(tokens, index + 1)
    if word not in SOUND_ALIKES or (run and run[-1].typed and len(run[-1].text) > 2):
        return None
    odd = sum(len(digits.text) for digits in run) % 2
    if odd or digits_at(tokens, index + 1) or following in SOUND_ALIKES:
        return Digits(str(SOUND_ALIKES[word]), index, index + 1, typed=False)
    return None


def _starts_something_else(tokens: Tokens, digits: Digits) -> bool:
    """A short numeral with something stuck to it: "2x", "1A", "44.10", "14:30"."""
    if not digits.typed or len(digits.text) > 2 or digits.end == len(tokens) or not tokens[digits.end].glued:
        return False
    after = tokens[digits.end].word
    decimal = after == "." and word_at(tokens, digits.end + 1).isdigit() and tokens[digits.end + 1].glued
    return decimal or after in ":)%" or (after.isalpha() and after != "er")


def _grid_digits(tokens: Tokens, run: list[Digits]) -> tuple[str, int, str | None]:
    """The digits of a run that are the grid's, the index after them, and any doubt about where they end."""
    if groups := _typed_groups(tokens, run):
        return " ".join(group.text for group in groups), groups[-1].end, None
    lengths = list(accumulate(len(digits.text) for digits in run))
    cuts = [n + 1 for n, length in enumerate(lengths) if length in _LENGTH_ODDS]
    cut = max(cuts, key=lambda cut: _cut_odds(tokens, run, cut), default=len(run))
    doubt = None
    if cut < len(run) and not _pause_before(tokens, run[cut]):
        following = next((token.word for token in tokens[run[-1].end : run[-1].end + 3] if not token.is_mark), "")
        if cut == len(run) - 1 and lengths[-1] % 2 and following in _UNCOUNTABLE:
            cut += 1
        else:
            doubt = "more digits follow the grid without a pause: read it back"
    return "".join(digits.text for digits in run[:cut]), run[cut - 1].end, doubt


def _typed_groups(tokens: Tokens, run: list[Digits]) -> list[Digits]:
    """Digits typed as one group or as two halves. Speech-to-text breaks them anywhere, and gives none."""
    first, *others = run
    if not first.typed or len(first.text) < 3:
        return []
    if len(first.text) >= 6 or not others:
        return [first]
    if others[0].typed and len(first.text) == len(others[0].text):
        ragged = len(first.text) == 3 and len(others) > 1 and _is_last_of_eight(tokens, others[1])
        return [] if ragged else [first, others[0]]
    halves = others[0].typed and len(others[0].text) >= 3 and not _pause_before(tokens, others[0])
    return [first, others[0]] if halves and (len(others) == 1 or _pause_before(tokens, others[1])) else []


def _is_last_of_eight(tokens: Tokens, digits: Digits) -> bool:
    after = word_at(tokens, digits.end)
    ends = after in _UNCOUNTABLE or after in ",."
    return digits.typed and len(digits.text) == 2 and not _pause_before(tokens, digits) and ends


def _pause_before(tokens: Tokens, digits: Digits) -> bool:
    return word_at(tokens, digits.start - 1) in (",", ".", "/")


def _cut_odds(tokens: Tokens, run: list[Digits], cut: int) -> float:
    """How likely the grid ends after `run[:cut]`: at the run's end, a pause, or a change of rhythm."""
    length = sum(len(digits.text) for digits in run[:cut])
    odds = _LENGTH_ODDS[length] + length / 100
    if cut == len(run):
        return odds + (2.5 if word_at(tokens, run[-1].end) in _UNCOUNTABLE else 1.5)
    pauses_within = sum(_pause_before(tokens, digits) for digits in run[1:cut])
    rhythm = {(digits.typed, len(digits.text)) for digits in run[:cut]}
    changes = len(rhythm) == 1 and (run[cut].typed, len(run[cut].text)) not in rhythm
    paused = _pause_before(tokens, run[cut]) and pauses_within <= 1
    return odds + (1.2 * changes + 1.4 * paused) * (length > 4)
