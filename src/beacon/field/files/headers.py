"""Finding the header of a table, which may stand below a title and take two rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from beacon.field.files.amounts import colour_named, measure_named
from beacon.field.files.columns import Column, Role, column_named
from beacon.field.files.tables import DITTO, Row, says_nothing
from beacon.field.reader.vocabulary import Vocabulary

SAMPLE_ROWS = 50

_NOT_TODAYS = re.compile(r"forecast|project|plan|expect|previous|prior|yesterday|opening|next|authori", re.IGNORECASE)
_FIGURE = re.compile(r"[\d ]+([.,]\d*)?")


@dataclass(frozen=True)
class Header:
    """The columns that are understood, and the names of the others."""

    where: str
    columns: list[Column]
    ignored: list[str]
    cells: int
    """The length of its row."""
    height: int = 1
    """How many rows it takes, from the one where it was found."""

    @property
    def amounts(self) -> list[Column]:
        """The columns of amounts."""
        return [column for column in self.columns if column.is_amount]

    @property
    def of_messages(self) -> bool:
        """Whether the rows are a log's messages, not amounts."""
        return self.first("text") is not None and not self.amounts

    @property
    def usable(self) -> bool:
        """Whether it names enough to read rows by."""
        if self.of_messages:
            return len(self.columns) > 1
        names_supply = any(column.role in ("item", "class") for column in self.columns)
        names_supply |= any(column.item or column.supply_class for column in self.amounts)
        labelled = any(not column.is_amount or column.role != "quantity" for column in self.columns)
        return names_supply and labelled and len(self.columns) > 1 and bool(self.amounts or self.first("colour"))

    @property
    def score(self) -> int:
        """How much it says."""
        details = sum(bool(c.item) + bool(c.measure) + bool(c.hours) + (c.role != "quantity") for c in self.amounts)
        return len(self.columns) + details

    def first(self, role: Role) -> Column | None:
        """The column that has this role."""
        return next((column for column in self.columns if column.role == role), None)


def header_at(rows: Sequence[Row], index: int, vocabulary: Vocabulary) -> Header | None:
    """The header that this row is, or begins; the row above may name groups of its columns."""
    row = rows[index]
    if not _could_be_names(row, vocabulary):
        return None
    candidates = [_header(None, row, vocabulary)]
    if index and _names_groups(rows[index - 1], vocabulary):
        candidates.insert(0, _header(rows[index - 1], row, vocabulary))
    if index + 1 < len(rows) and _continues(row, rows[index + 1], vocabulary):
        candidates.insert(0, replace(_header(row, rows[index + 1], vocabulary), height=2))
    header = next((header for header in candidates if header.usable), None)
    return header and _by_contents(
        header, rows[index + header.height : index + header.height + SAMPLE_ROWS], vocabulary
    )


def _could_be_names(row: Row, vocabulary: Vocabulary) -> bool:
    texts = row.texts
    if len(texts) < 2 or _has_figures(texts, vocabulary):
        return False
    return any((column := column_named(text, vocabulary)) and not _is_bare_item(column) for text in texts)


def _has_figures(texts: list[str], vocabulary: Vocabulary) -> bool:
    """A calibre such as 5.56 is a name."""
    return any(_FIGURE.fullmatch(text) and not ("." in text and vocabulary.item(text)) for text in texts)


def _is_bare_item(column: Column) -> bool:
    """Such a cell can as well be a value as a name."""
    return column.role == "quantity" and bool(column.item or column.supply_class)


def _names_groups(row: Row, vocabulary: Vocabulary) -> bool:
    """A title stands alone at the left; the names of groups do not."""
    texts = row.texts
    return not _has_figures(texts, vocabulary) and (len(texts) > 1 or says_nothing(row.cell(0)))


def _continues(upper: Row, lower: Row, vocabulary: Vocabulary) -> bool:
    """Whether each cell of `lower` completes the name above it, as a row of units of measure does."""
    alone = _header(None, upper, vocabulary)
    for index, (_, group, own) in enumerate(_names(upper, lower)):
        column = column_named(f"{group} {own}", vocabulary)
        taken = any(c.index == index for c in alone.columns)
        if own and not column and (taken or not column_named(own, vocabulary)):
            return False
    return _header(upper, lower, vocabulary).score > alone.score


def _names(upper: Row | None, lower: Row) -> list[tuple[str, str, str]]:
    """For each column: the cell above, the group that it falls under, and its own name."""
    names, group = [], ""
    for index in range(max(len(lower.cells), len(upper.cells) if upper else 0)):
        above, own = _text(upper, index), _text(lower, index)
        group = above or group
        names.append((above, group, own))
    return names


def _text(row: Row | None, index: int) -> str:
    cell = row.cell(index) if row else ""
    return "" if says_nothing(cell) or cell == DITTO else " ".join(str(cell).split())


def _header(upper: Row | None, lower: Row, vocabulary: Vocabulary) -> Header:
    columns, ignored, names = [], [], _names(upper, lower)
    meanings = (column_named(own or above, vocabulary) for above, _, own in names)
    rows_name_items = any(column and column.role == "item" for column in meanings)
    for index, (above, group, own) in enumerate(names):
        whole = f"{group} {own}".strip() if own else above
        column = column_named(own, vocabulary)
        if column is None or column.is_amount:
            column = column_named(whole, vocabulary) or column
        if column and column.item and rows_name_items:  # Then a column called "Vehicles" is about something else.
            own_column = column_named(own, vocabulary)
            column = own_column if own_column and not own_column.item else None
        if column and not (column.is_amount and _NOT_TODAYS.search(group)):
            columns.append(replace(column, index=index))
        elif whole:
            ignored.append(whole if column else own or above)
    if any(column.item for column in columns):
        # Where the groups are items, one that the vocabulary lacks is an item too.
        unnamed = [column for column in columns if column.is_amount and not (column.item or column.supply_class)]
        columns = [replace(c, item=names[c.index][1] or None) if c in unnamed else c for c in columns]
    return Header(lower.where, columns, ignored, len(names))


def _by_contents(header: Header, rows: Sequence[Row], vocabulary: Vocabulary) -> Header:
    """Settle the names that mean two things, "Unit" and "Measure", by what stands below; keep one of each role."""
    columns: list[Column] = []
    ignored = list(header.ignored)
    for column in header.columns:
        values = [text for row in rows if (text := _text(row, column.index))]
        measures = [text for text in values if measure_named(text, vocabulary) and (len(text) > 1 or text in "lL%")]
        if column.role in ("unit", "measure") and len(measures) > len(values) / 2:
            column = replace(column, role="uom")
        unfit = column.role == "colour" and values and not any(map(colour_named, values))
        if column.is_amount or not (unfit or any(other.role == column.role for other in columns)):
            columns.append(column)
        else:
            ignored.append(column.name)
    return replace(header, columns=columns, ignored=ignored)
