"""Reading the sheets of an xlsx workbook as its user sees them."""

import io
import re
import warnings
import zipfile
from datetime import date, datetime, time, timedelta
from typing import IO, Any

import openpyxl
from defusedxml.ElementTree import iterparse
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from beacon.core.errors import BeaconError, TooLarge
from beacon.field.files.contents import Job
from beacon.field.files.tables import DITTO, MAX_COLUMNS, MAX_ROWS, Cell, Row, Table, text_cell

MAX_UNPACKED_BYTES = 64 << 20
GRID_ROWS = 1 << 20
MAX_MERGED_CELLS = 500_000
UNCALCULATED = "#formula never calculated"

_LITERAL = re.compile(r'"([^"]*)"|\\(.)')


def read_workbook(data: bytes, job: Job) -> list[Table]:
    """Every sheet that is not hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Unpacking stops at a member's declared size, so a false one gains nothing.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TooLarge(f"{job.name} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB: split it")
            if not any(name.startswith("xl/") for name in archive.namelist()):
                raise job.refusal("it is an archive or document, not a workbook: save it as xlsx or CSV")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # They concern what saving it again would lose.
            return _tables(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True), job)
    except BeaconError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the library, in any way.
        raise job.refusal(f"the workbook is damaged ({type(error).__name__}): save it again") from error


def _tables(workbook: Any, job: Job) -> list[Table]:
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            job.note("Hidden sheets are passed over", repr(sheet.title))
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    tables = []
    for sheet in sheets:
        with sheet._get_source() as source:  # The streaming reader offers no other way to merged cells.
            unseen = _unseen_cells(source, job)
        sheet.reset_dimensions()  # Some programs declare a size that is too small, or the whole grid.
        rows = []
        for number, cells in enumerate(sheet.iter_rows(), 1):
            values = [
                unseen.get((number, column)) or _value(cell) for column, cell in enumerate(cells[:MAX_COLUMNS], 1)
            ]
            row = Row(f"sheet {sheet.title!r}, row {number}" if len(sheets) > 1 else f"row {number}", values)
            if row.texts():
                rows.append(row)
            job.limit(len(rows), "rows", MAX_ROWS)
        tables.append(Table(rows, sheet.title))
    return tables


def _unseen_cells(source: IO[bytes], job: Job) -> dict[tuple[int, int], str]:
    """The cells that would wrongly read as empty: below the top of a merge, or a formula saved with no result."""
    cells = {}
    for _, element in iterparse(source):
        tag = element.tag.rpartition("}")[2]
        if tag == "c" and element.find("{*}f") is not None and element.get("r"):
            if not element.findtext("{*}v") and element.get("t") not in ("str", "inlineStr"):
                cells[coordinate_to_tuple(element.get("r"))] = UNCALCULATED
        elif tag == "mergeCell":
            column, top, _, bottom = range_boundaries(element.get("ref"))
            if column and top and bottom:
                job.limit(len(cells) + bottom - top, "merged cells", MAX_MERGED_CELLS)
                cells.update({(row, column): DITTO for row in range(top + 1, bottom + 1)})
        elif tag == "row":
            job.limit(int(element.get("r", 0)), "rows", GRID_ROWS)
            element.clear()
    return cells


def _value(cell: Any) -> Cell:
    match value := cell.value:
        case None:
            return ""
        case bool() | str():
            return text_cell(str(value))
        case datetime():
            value += timedelta(milliseconds=500)  # Times are held as fractions of a day, a hair off the second.
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case timedelta():
            return "{:02}:{:02}".format(*divmod(round(value / timedelta(minutes=1)), 60))
    return _formatted(value, cell.number_format.partition(";")[0])


def _formatted(value: float, number_format: str) -> Cell:
    """A number, with the percent sign or unit of measure that its format shows."""
    if "%" in _LITERAL.sub("", number_format):
        value, label = round(value * 100, 2), "%"
    else:
        label = "".join(quoted or escaped for quoted, escaped in _LITERAL.findall(number_format)).strip()
    if number_format == "0000" and isinstance(value, int):
        return f"{value:04}"
    # Four decimals cannot be taken for a group of thousands.
    return f"{value:.4f} {label}" if re.search(r"[^\W\d]|%", label) else value
