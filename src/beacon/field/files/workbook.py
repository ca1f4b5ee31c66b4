"""Reading the sheets of an xlsx workbook as its user sees them."""

import io
import re
import warnings
import zipfile
from datetime import date, datetime, time, timedelta
from typing import Any

from openpyxl.reader.excel import ExcelReader

from beacon.core.errors import BeaconError
from beacon.field.files.contents import MAX_FILE_BYTES, Job, quoted
from beacon.field.files.tables import MAX_CELLS, Cell, Row, Table, number_cell, text_cell
from beacon.field.files.workbook_parts import Parts, Scan

MAX_SHEETS = 200

_LITERAL = re.compile(r'"([^"]*)"|\\(.)')


def read_workbook(data: bytes, job: Job) -> list[Table]:
    """Every sheet that is not hidden."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # They concern what saving it again would lose.
            return _tables(_sheets(Parts(data, job), job), job)
    except BeaconError:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the library, in any way.
        raise job.refusal(f"the workbook is damaged ({type(error).__name__}): save it again") from error


def _sheets(parts: Parts, job: Job) -> list[tuple[Any, Scan]]:
    """Those that are visible, each with what the first pass found in it."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.members.items():
            archive.writestr(name, content)
    reader: Any = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    listed = [(sheet.name, relation.target) for sheet, relation in reader.parser.find_sheets()]
    job.limit(len(listed), "sheets", MAX_SHEETS)
    if len({target for _, target in listed}) < len(listed):
        raise job.refusal("several of its sheets are one and the same: save it again")
    reader.read()
    sheets, targets = [], dict(listed)
    for sheet in reader.wb.worksheets:
        if sheet.sheet_state == "visible":
            sheets.append((sheet, parts.scans[targets[sheet.title]]))
        else:
            job.note("Hidden sheets are passed over", quoted(sheet.title))
    return sheets


def _tables(sheets: list[tuple[Any, Scan]], job: Job) -> list[Table]:
    job.limit(sum(scan.last_row * scan.last_column for _, scan in sheets), "cells", MAX_CELLS)
    tables, characters = [], 0
    for sheet, scan in sheets:
        label, rows = f"sheet {quoted(sheet.title)}, " if len(sheets) > 1 else "", []
        grid = sheet.iter_rows(max_row=scan.last_row, max_col=scan.last_column) if scan.last_row else ()
        for number, cells in enumerate(grid, 1):
            values = [scan.unseen.get((number, column)) or _value(cell, job) for column, cell in enumerate(cells, 1)]
            row = Row(f"{label}row {number}", values)
            # A text that is stored once can stand in every cell.
            characters += sum(len(value) for value in values if isinstance(value, str))
            job.limit(characters, "characters", MAX_FILE_BYTES)
            if row.texts:
                rows.append(row)
        tables.append(Table(rows, text_cell(sheet.title, job)))
    return tables


def _value(cell: Any, job: Job) -> Cell:
    match value := cell.value:
        case None:
            return ""
        case bool() | str():
            return text_cell(str(value), job)
        case datetime():
            value += timedelta(milliseconds=500)  # Times are held as fractions of a day, a hair off the second.
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case timedelta():
            return "{:02}:{:02}".format(*divmod(round(value / timedelta(minutes=1)), 60))
    if isinstance(number := number_cell(value), str):
        return number
    return _formatted(number, cell.number_format.partition(";")[0])


def _formatted(value: float, number_format: str) -> Cell:
    """A number, with the percent sign or unit of measure that its format shows."""
    if "%" in _LITERAL.sub("", number_format):
        value, label = round(value * 100, 2), "%"
    else:
        label = "".join(literal or escaped for literal, escaped in _LITERAL.findall(number_format)).strip()
    if number_format == "0000" and isinstance(value, int):
        return f"{value:04}"
    # Four decimals cannot be taken for a group of thousands.
    return f"{value:.4f} {label}" if re.search(r"[^\W\d]|%", label) else value
