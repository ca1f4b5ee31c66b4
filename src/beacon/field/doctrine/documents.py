"""Reading a PDF, text or Markdown file as lines under headings, within limits."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from beacon.core.errors import InvalidInput, TooLarge, UnusableFile
from beacon.core.files import decode_text, require_size
from beacon.core.text import composed, printable
from beacon.field.doctrine.passages import Line, Piece, cut
from beacon.field.doctrine.pdf import pdf_pages

MAX_FILE_BYTES = 256 << 20
MAX_CHARACTERS = 10_000_000
"""About 4,000 pages. A document is stored in one transaction, for which reports have to wait."""
MAX_PAGES = 10_000
MAX_LINES = 500_000
MAX_PASSAGES = 50_000
MAX_NAME = 255
MAX_HEADING = 100

Progress = Callable[[int, int], None]
"""Called with how much is done, and of how much."""

_MARKDOWN = (".md", ".markdown")
_TEXT = (".txt", ".text", "")
_NUMBERED_HEADING = re.compile(r"(?:\d+|[A-Z])(?:\.\d+)+\.? +[A-Z/].*[^.,;:\d]")
_MARKDOWN_HEADING = re.compile(r" {0,3}#{1,6}[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


@dataclass(frozen=True)
class Contents:
    """All that a file says."""

    pieces: list[Piece]
    pages: int | None
    warnings: list[str]


def document_name(filename: str) -> str:
    """The last part of a file's name, whichever system's path a client sent."""
    name = tidy(filename.replace("\\", "/").rpartition("/")[2])
    if not name.strip(".") or len(name) > MAX_NAME:
        raise InvalidInput(f"a document needs a file name of at most {MAX_NAME} characters, such as sop.pdf")
    return name


def tidy(text: str) -> str:
    """One line, spelt as a query would be typed."""
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text).replace("\xad", "")
    return printable(" ".join(composed(text).split()))


def read_document(data: bytes, name: str, progress: Progress) -> Contents:
    """Read a PDF, text or Markdown file."""
    suffix = PurePosixPath(name).suffix.lower()
    require_size(len(data), name, MAX_FILE_BYTES)
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        return _read_pdf(data, name, progress)
    if suffix not in _MARKDOWN + _TEXT:
        raise UnusableFile(f"{name} is not a PDF, text or Markdown file: save it as .pdf, .txt or .md")
    _limit(len(data) // 4, name, "characters", MAX_CHARACTERS)  # No encoding takes more bytes for one.
    text = _TERMINAL_COLOUR.sub("", decode_text(data, name))
    _limit(len(text), name, "characters", MAX_CHARACTERS)
    _limit(text.count("\n"), name, "lines", MAX_LINES)
    _limit(text.rstrip().count("\f") + 1, name, "pages", MAX_PAGES)
    pages = text.rstrip().split("\f")
    lines = (line for number, page in enumerate(pages, 1) for line in _text_lines(number, page, suffix in _MARKDOWN))
    if not (pieces := _passages(lines, name)):
        raise UnusableFile(f"{name} holds no text")
    return Contents(pieces, len(pages) if len(pages) > 1 else None, [])


def _read_pdf(data: bytes, name: str, progress: Progress) -> Contents:
    lines: list[Line] = []
    pages = length = 0
    for pages, page in enumerate(pdf_pages(data, name), 1):
        length += len(page.text)
        _limit(page.of, name, "pages", MAX_PAGES)
        _limit(length, name, "characters", MAX_CHARACTERS)
        _limit(len(lines) + page.text.count("\n"), name, "lines", MAX_LINES)
        lines += _pdf_lines(pages, page.text, page.titles)
        progress(pages, page.of)
    if not (pieces := _passages(lines, name)):
        raise UnusableFile(f"{name} has no text, only images or blank pages: run it through OCR first")
    blank = pages - len({line.page for line in lines if line.text})
    warning = f"no text on {blank} of {pages} pages: if they are scans, OCR would make them searchable"
    return Contents(pieces, pages, [warning] if blank else [])


def _limit(count: int, name: str, noun: str, most: int) -> None:
    if count > most:
        raise TooLarge(f"{name} has more than {most:,} {noun}: split it")


def _passages(lines: Iterable[Line], name: str) -> list[Piece]:
    pieces = list(islice(cut(lines), MAX_PASSAGES + 1))
    _limit(len(pieces), name, "passages", MAX_PASSAGES)
    return pieces


def _pdf_lines(page: int, text: str, titles: Sequence[str]) -> Iterator[Line]:
    known = {_unnumbered(tidy(title)) for title in titles} - {""}
    for line in map(tidy, text.split("\n")):
        yield Line(page, line, len(line) <= MAX_HEADING and (_unnumbered(line) in known or _is_numbered(line)))


def _text_lines(page: int, text: str, markdown: bool) -> Iterator[Line]:
    lines, in_code = text.split("\n"), False
    for raw, following in zip(lines, [*lines[1:], ""], strict=True):
        line = tidy(raw)
        if line.startswith(("```", "~~~")):
            in_code = not in_code
        elif in_code or len(line) > MAX_HEADING:
            yield Line(page, line, False)
        elif marked := _MARKDOWN_HEADING.fullmatch(line):
            yield Line(page, marked[1].rstrip("# "), True)
        elif not _UNDERLINE.fullmatch(line):
            underlined = bool(line and _UNDERLINE.fullmatch(following.strip()))
            yield Line(page, line, underlined or (not markdown and _is_numbered(line)))


def _is_numbered(line: str) -> bool:
    return bool(_NUMBERED_HEADING.fullmatch(line))


def _unnumbered(title: str) -> str:
    return title.lstrip("0123456789.- ").casefold()
