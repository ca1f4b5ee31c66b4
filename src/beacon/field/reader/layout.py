"""What the shape of a message says: tables, and numbered lines."""

from collections.abc import Iterator
from itertools import pairwise

from beacon.field.reader.positions import with_positions
from beacon.field.reader.tokens import Token, Tokens, tokenise, word_at
from beacon.field.reader.words import ONES, SOUND_ALIKES

LONGEST_HEADING = 10
_HEADINGS = frozenset(
    "item items commodity supply supplies class cl qty quantity amount unit units uom used hand oh stock status "
    "received requested req type nomenclature description callsign time dtg grid location event patient precedence "
    "element level remaining expended consumed product material article".split()
)
_COLOURS = frozenset({"green", "amber", "red", "black"})
_LINE_WORDS = ("line", "lines", "ligne", "linea", "ln", "l", "#", "serial")

Row = list[list[Token]]


def lay_out(text: str) -> list[Token]:
    """The tokens that the tagger sees: a position is one token, and a table's cells repeat their headings."""
    return list(_unfolded(with_positions(text, tokenise(text))))


def line_numbers(tokens: Tokens) -> list[int]:
    """For each token, the number of the form's line that it stands in: 0 for none, negative for the number itself."""
    numbers: list[int] = []
    line, named = 0, False
    for index, token in enumerate(tokens):
        digit = (
            int(token.word)
            if token.is_numeral and len(token.word) == 1
            else ONES.get(token.word, SOUND_ALIKES.get(token.word, 0))
        )
        if not digit:
            numbers.append(line)
            continue
        before = word_at(tokens, index - 1 - (word_at(tokens, index - 1) in (".", "#") and index > 1 and token.glued))
        after_line_word = before in _LINE_WORDS or word_at(tokens, index - 1) == "#"
        # No count is wanted in lines 6 and 7, so in "line 6 papa, 7 alpha" the 7 can only be the next line.
        goes_on = line in (6, 7) and digit == line + 1 and before == ","
        if goes_on or (after_line_word and _names_a_line(tokens, index, line)):
            line, named = digit, True
        elif not named and _numbers_a_line(tokens, index, digit - line):
            line = digit
        else:
            numbers.append(line)
            continue
        numbers.append(-line)
    return numbers


def _names_a_line(tokens: Tokens, index: int, line: int) -> bool:
    """Not the "line" of "nine line", nor the L for litter in "line 5: L2" or "2L 6-N"."""
    if word_at(tokens, index - 1) == "l":
        recent = [token.word for token in tokens[max(0, index - 7) : index - 1]]
        is_code = word_at(tokens, index - 2).isdecimal() and tokens[index - 1].glued
        return not is_code and (line != 5 or (tokens[index].word in "6789" and "5" not in recent[-2:]))
    in_title = word_at(tokens, index - 2 - (word_at(tokens, index - 2) == "-")) in ("9", "nine")
    return not (in_title and not line)


def _numbers_a_line(tokens: Tokens, index: int, step: int) -> bool:
    """A bare number does so where it opens a row, or comes next in order with a mark after it."""
    if not tokens[index].is_numeral or step < 1:
        return False
    mark = word_at(tokens, index + 1)
    marked = mark in (".", ")", ":", "/", "-", "]", "=")
    if mark == "." and word_at(tokens, index + 2).isdigit() and tokens[index + 2].glued and step > 1:
        return False
    recent = [token.word for token in tokens[max(0, index - 9) : index]]
    after_chat_prefix = recent[-1:] == [":"] and "]" in recent and not tokens[index].glued
    if word_at(tokens, index - 1) in ("", "\n") or after_chat_prefix:
        return marked or step == 1
    ends_a_name = word_at(tokens, index + 2) == tokens[index].word and word_at(tokens, index + 3) in (
        ".",
        ")",
        "/",
        ":",
    )
    if word_at(tokens, index - 1) == "_" or (ends_a_name and word_at(tokens, index - 1).isalpha()):  # "Nomad_6: 6. N"
        return False
    return (
        marked
        and step == 1
        and (tokens[index + 1].glued or word_at(tokens, index - 1) in ",.:;")
        and not (tokens[index].glued and not tokens[index - 1].is_mark)
    )


def _unfolded(tokens: list[Token]) -> Iterator[Token]:
    lines = [line for line in _split(tokens, "\n", keep=True) if line]
    headings: Row = []
    delimiter = ""
    worded = [n for n, line in enumerate(lines) if not all(token.is_mark for token in line)]
    next_worded = {n: lines[following] for n, following in pairwise(worded)}
    for n, line in enumerate(lines):
        if headings and all(token.is_mark for token in line):
            continue
        if headings and 2 <= len(cells := _cells(line, delimiter)) <= len(headings):
            yield from _row(headings, cells, line[-1])
            continue
        headings, delimiter = _headings(line, next_worded.get(n, []))
        if not headings:
            yield from line


def _row(headings: Row, cells: Row, last: Token) -> Iterator[Token]:
    for heading, cell in zip(headings, cells, strict=False):
        if cell:
            yield from heading
            yield Token(":", "", cell[0].start, cell[0].start + 1, glued=True)
            yield from cell
            yield Token("|", "", cell[-1].end - 1, cell[-1].end)
    yield Token("\n", "", last.end - 1, last.end)


def _headings(line: list[Token], following: list[Token]) -> tuple[Row, str]:
    """The cells of a line that heads a table, and what separates them."""
    words = {token.word for token in line}
    has_values = any(token.is_numeral or token.position or token.word in _COLOURS for token in following)
    if not has_values or not words & _HEADINGS or words & _COLOURS or ":" in words:
        return [], ""
    for delimiter in ("|", "\t", ";", ",", "/", "  "):
        cells = _cells(line, delimiter)
        fits = len(_cells(following, delimiter)) == len(cells)
        worded = all(len(cell) <= LONGEST_HEADING and not _is_value(cell) for cell in cells)
        if len(cells) >= 2 + (delimiter in ",/") and fits and worded:
            return cells, delimiter
    return [], ""


def _is_value(cell: Tokens) -> bool:
    calibre = word_at(cell, 1) == "." or word_at(cell, 1) == "mm"
    return bool(cell) and ((cell[0].is_numeral and not calibre) or any(token.position for token in cell))


def _cells(line: list[Token], delimiter: str) -> Row:
    line = [token for token in line if token.word != "\n"]
    if delimiter == "  ":
        cuts = [n for n in range(1, len(line)) if line[n].start - line[n - 1].end > 1]
        return [line[start:end] for start, end in pairwise([0, *cuts, len(line)])]
    if delimiter == "|" and word_at(line, 0) == "|" == word_at(line, len(line) - 1):
        line = line[1:-1]
    return [[token for token in cell if token.word != '"'] for cell in _split(line, delimiter, keep=False)]


def _split(tokens: list[Token], delimiter: str, *, keep: bool) -> Row:
    parts: Row = [[]]
    quoted = False
    for token in tokens:
        quoted ^= token.raw == '"' and not keep
        if token.word != delimiter or quoted:
            parts[-1].append(token)
        elif keep:
            parts[-1].append(token)
            parts.append([])
        else:
            parts += [[] for _ in token.raw]
    return parts
