"""Lays a message out for the tagger, which reads a table's row only with its headings."""

from collections.abc import Iterator
from itertools import pairwise

from beacon.field.reader.positions import with_positions
from beacon.field.reader.tokens import Token, Tokens, tokenise, word_at

LONGEST_HEADING = 10
_HEADINGS = frozenset(
    "item items commodity supply supplies class cl qty quantity amount unit units uom used hand oh stock status "
    "received requested req type nomenclature description callsign time dtg grid location event patient precedence "
    "element level remaining expended consumed product material article".split()
)
_COLOURS = frozenset({"green", "amber", "red", "black"})

Row = list[list[Token]]


def lay_out(text: str) -> list[Token]:
    """The tokens that the tagger sees: a position is one token, and a table's cells repeat their headings."""
    return list(_unfolded(with_positions(text, tokenise(text))))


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
