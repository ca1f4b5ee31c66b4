"""Telling what kind of file this is, by its contents first and its name second."""

import re
from itertools import islice
from pathlib import PurePath

from beacon.core.files import decode_text, require_size
from beacon.field.files.contents import MAX_FILE_BYTES, Contents, Job, quoted, tidied
from beacon.field.files.exported import is_export, read_export
from beacon.field.files.json_lines import read_json_lines
from beacon.field.files.logs import read_log
from beacon.field.files.sections import MAX_TITLE_ROWS, first_header
from beacon.field.files.sheets import read_sheets
from beacon.field.files.tables import SEPARATORS, Table, delimited_rows

MAX_LINES = 1_100_000
"""A spreadsheet program may save all 1,048,576 rows of its grid."""
MAX_LINE_CHARACTERS = 1_000_000
OPENING_CHARACTERS = 1_000_000

_REFUSED = {
    b"\xd0\xcf\x11\xe0": "it is an old (.xls) or password-protected Office file: save it as xlsx or CSV",
    b"%PDF-": "it is a PDF: import the sheet or log that it was made from",
    b"{\\rtf": "it is rich text: save it as plain text",
    b"\x1f\x8b": "it is compressed: unpack it first",
}
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".geojson")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


def read_file(data: bytes, job: Job) -> Contents:
    """All that a file holds, in order of time, or the reason why it cannot be used."""
    require_size(len(data), job.name, MAX_FILE_BYTES)
    contents = _read(data, job)
    job.limit(len(contents), "entries")
    if not contents:
        raise job.refusal("it holds no message and no row with an amount")
    return sorted(contents, key=lambda pair: pair[0].at)


def _read(data: bytes, job: Job) -> Contents:
    if data.startswith(b"PK\x03\x04"):
        from beacon.field.files.workbook import read_workbook

        return _read_tables(read_workbook(data, job), job)
    for start, cause in _REFUSED.items():
        if data.startswith(start):
            raise job.refusal(cause)
    text, suffix = _FENCE.sub("", tidied(decode_text(data, job.name))), PurePath(job.name).suffix.casefold()
    if not text.strip():
        raise job.refusal("it is empty")
    job.limit(text.count("\n"), "lines", MAX_LINES)
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise job.refusal("it is HTML or XML: save it as xlsx, CSV or plain text")
    if suffix in _JSON_SUFFIXES or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return read_json_lines(text, job)
    job.limit(max(map(len, text.split("\n"))), "characters in a line", MAX_LINE_CHARACTERS)
    separator = _separator(text[:OPENING_CHARACTERS], job, by_name=suffix in _TABLE_SUFFIXES)
    if separator is None:
        return read_log(text, job)
    return _read_tables([Table(list(delimited_rows(text, separator, job)), separator=separator)], job)


def _read_tables(tables: list[Table], job: Job) -> Contents:
    sheets = [table for table in tables if not is_export(table)]
    exported = [entry for table in tables if is_export(table) for entry in read_export(table, job)]
    if len(sheets) == len(tables):
        return read_sheets(sheets, job)
    for table in sheets:
        if table.rows:
            job.note("Other sheets beside an export are passed over", quoted(table.name))
    return exported


def _separator(text: str, job: Job, by_name: bool) -> str | None:
    """The separator under which the best header appears; `None` for what is no table."""
    scores = {}
    for separator in SEPARATORS:
        rows = list(islice(delimited_rows(text, separator, job, strict=False), 2 * MAX_TITLE_ROWS))
        header = first_header(rows, job)
        # A sentence with commas in it can pass for a header, but hardly for one that is mostly understood.
        if header and (by_name or len(header.ignored) <= len(header.columns)):
            scores[separator] = header.score
    if scores:
        return max(scores, key=scores.__getitem__)
    opening = text[:2000]
    fields = [{line.count(mark) for line in opening.split("\n")[:-1] if line} for mark in ",;"]
    looks_tabular = any(len(counts) == 1 and min(counts) >= 2 for counts in fields) and not re.search("[,;] ", opening)
    return max(SEPARATORS, key=opening.count) if by_name or looks_tabular else None
