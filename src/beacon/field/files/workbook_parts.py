"""A first pass over the XML of a workbook, for its limits and for what openpyxl's streaming reader does not tell."""

import re
from xml.parsers import expat

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from beacon.field.archives import unzip
from beacon.field.files.contents import Job
from beacon.field.files.tables import DITTO, MAX_COLUMNS, MAX_ROWS

MAX_UNPACKED_BYTES = 64 << 20
MAX_TAGS = 5_000_000
MAX_OTHER_ELEMENTS = 250_000
"""Those outside the grid, such as styles and shared texts. openpyxl keeps an object for each."""
MAX_DEPTH = 50
MAX_TOKEN = 500_000
"""Bytes of one tag, text or comment: XML parsers go over an unfinished one again with each piece that they get."""
MAX_MERGED_CELLS = 500_000
MAX_FORMAT = 1000
GRID_ROWS, GRID_COLUMNS = 1 << 20, 1 << 14
UNCALCULATED = "#formula never calculated"

_OF_THE_GRID = frozenset(("row", "c", "v", "f", "is", "t"))
_LONG_TOKEN = re.compile(rb"<[^<]{%d}" % MAX_TOKEN)
_NEVER_READ = ("xl/pivotCache/", "xl/calcChain", "xl/externalLinks/")


class Parts:
    """The members of the archive, once they are known to be safe to hand to openpyxl."""

    def __init__(self, data: bytes, job: Job) -> None:
        members = unzip(data, job.name, MAX_UNPACKED_BYTES)
        if not any(name.startswith("xl/") for name in members):
            raise job.refusal("it is an archive or document, not a workbook: save it as xlsx or CSV")
        self.job = job
        self.other_elements = self.merged_cells = 0
        self.members = {
            name: content if name.endswith((".xml", ".rels")) and not name.startswith(_NEVER_READ) else b""
            for name, content in members.items()
        }
        job.limit(sum(content.count(b"<") for content in self.members.values()), "XML tags", MAX_TAGS)
        self.scans = {name: Scan(content, self) for name, content in self.members.items() if content}


class Scan:
    """One part. Of a sheet: how far its values reach, whatever size it declares, and what would read as empty."""

    def __init__(self, content: bytes, parts: Parts) -> None:
        self.last_row = self.last_column = 0
        self.unseen: dict[tuple[int, int], str] = {}
        """The cells below the top of a merge, and formulas that were saved with no result."""
        self._parts, self._job = parts, parts.job
        self._open: list[str] = []
        self._row = self._column = 0
        self._is_text = self._has_formula = self._has_value = False
        self._token(MAX_TOKEN + 1 if _LONG_TOKEN.search(content) else 0)
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = self._doctype
        parser.CommentHandler = lambda text: self._token(len(text))
        parser.ProcessingInstructionHandler = lambda target, text: self._token(len(text))
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.buffer_text = self._text, True
        parser.Parse(content, True)

    def _token(self, size: int) -> None:
        self._job.limit(size, "bytes in one piece of XML", MAX_TOKEN)

    def _doctype(self, *declaration: object) -> None:
        raise self._job.refusal("its XML declares a document type, as no workbook does: save it again")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        self._open.append(tag)
        self._job.limit(len(self._open), "levels of XML", MAX_DEPTH)
        if tag == "c":
            self._column = coordinate_to_tuple(attributes["r"])[1] if "r" in attributes else self._column + 1
            self._job.limit(self._column, "columns", GRID_COLUMNS)
            self._is_text = attributes.get("t") in ("str", "inlineStr")
            self._has_formula = self._has_value = False
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
            self._job.limit(self._row, "rows", GRID_ROWS)
        elif tag == "f":
            self._has_formula = True
        elif tag not in _OF_THE_GRID:
            self._parts.other_elements += 1
            self._job.limit(self._parts.other_elements, "styles, shared texts and the like", MAX_OTHER_ELEMENTS)
            self._job.limit(len(attributes.get("formatCode", "")), "characters in a number format", MAX_FORMAT)
            if tag == "mergeCell":
                self._merge(attributes["ref"])

    def _text(self, text: str) -> None:
        self._has_value |= self._open[-1] in ("v", "t")

    def _end(self, name: str) -> None:
        if self._open.pop() != "c":
            return
        uncalculated = self._has_formula and not (self._has_value or self._is_text)
        if uncalculated:
            self.unseen[self._row, self._column] = UNCALCULATED
        if uncalculated or self._has_value:
            self._job.limit(self._row, "rows", MAX_ROWS)
            self._job.limit(self._column, "columns", MAX_COLUMNS)
            self.last_row, self.last_column = max(self.last_row, self._row), max(self.last_column, self._column)

    def _merge(self, cells: str) -> None:
        column, top, _, bottom = range_boundaries(cells)
        if column and top and bottom:
            self._parts.merged_cells += max(bottom - top, 0)
            self._job.limit(self._parts.merged_cells, "merged cells", MAX_MERGED_CELLS)
            self.unseen.update({(row, column): DITTO for row in range(top + 1, bottom + 1)})
