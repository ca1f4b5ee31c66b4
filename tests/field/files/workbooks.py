"""Workbooks to import."""

import io
import zipfile

from openpyxl import Workbook
from openpyxl.xml.constants import SHEET_MAIN_NS


def book(*rows):
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def saved(workbook, old=b"", new=b"", part="sheet1"):
    """The file, with a change to one of its parts that openpyxl would not make itself."""
    first, second = io.BytesIO(), io.BytesIO()
    workbook.save(first)
    with (
        zipfile.ZipFile(first) as source,
        zipfile.ZipFile(second, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new, 1) if part in name else source.read(name))
    return second.getvalue()


def with_shared_text(data, text):
    """The file with a table of shared texts, as Excel writes one, that holds this text."""
    file = io.BytesIO()
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/texts.xml" ContentType="{kind}"/><Override'.encode()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<Override", listed, 1))
        target.writestr("xl/texts.xml", f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{text}</t></si></sst>')
    return file.getvalue()
