"""Checking what a model says about files against the files."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from beacon.core.errors import BeaconError
from beacon.memory.repo.tree import Source, View

SHORTEST_QUOTE = 20

_NAME = re.compile(r"[\w./@+~-]+")
_CITATION = re.compile(r"(?<![\w./@+~:-])([\w./@+~-]{1,500})(?::|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?")
_LIST_MARK = re.compile(r"^[ \t]*\d+\. ", re.MULTILINE)
_POINTER = re.compile(r"\[line at (.{1,500}?):(\d{1,9})\]")
_LIKE_A_FILE = re.compile(r"[^.]*/.*[A-Za-z]|.*\.[A-Za-z]\w{0,4}")
_LIKE_A_HOST = re.compile(r"[\w.-]+\.(com|org|net|io|dev|local|test)")


class Checked(NamedTuple):
    """A text's citations."""

    good: int
    faults: list[str]


def named_files(text: str, view: View) -> set[str]:
    """The files that a text names, by path or by the end of a path."""
    names = {_plain(word.rstrip("."), view) for word in _NAME.findall(text)}
    return {path for path in view.stamps if not names.isdisjoint(_endings(path)) or (" " in path and path in text)}


def check(text: str, view: View) -> Checked:
    """Whether each `path:line` is a line of a file that may be read."""
    good, faults = 0, []
    named, read = named_files(text, view), cache(view.get)
    for match in _CITATION.finditer(text):
        name, first, last = _plain(match[1], view), int(match[2]), int(match[3] or match[2])
        alike = (path for path in named if name in _endings(path) or text.endswith(path, 0, match.end(1)))
        lengths = [len(source.lines) for path in ([name] if name in view.stamps else alike) if (source := read(path))]
        if lengths and 1 <= first <= last <= max(lengths):
            good += 1
        elif lengths:
            faults.append(f"{match[0]} (the file has lines 1-{max(lengths)})")
        elif _LIKE_A_FILE.fullmatch(name) and not _LIKE_A_HOST.fullmatch(name):
            faults.append(f"{match[0]} (no such file)")
    return Checked(good, list(dict.fromkeys(faults)))


def claims(text: str) -> list[str]:
    """A text's sentences and lines, less its list marks, whose numbers claim nothing."""
    return re.split(r"\n|(?<=[.!?]) ", _LIST_MARK.sub(" ", text))


def without_citations(text: str) -> str:
    """Less each `path:line`."""
    return _CITATION.sub(" ", text)


def without_quotes(text: str, sources: Iterable[Source]) -> str:
    """Put its position in place of each line that is quoted from a file, so that no file's text is stored."""
    for source in sources:
        for number, line in enumerate(map(str.strip, source.lines), 1):
            if len(line) >= SHORTEST_QUOTE:
                text = text.replace(line, f"[line at {source.path}:{number}]")
    return text


def with_quotes(text: str, read: Callable[[str], Source | None]) -> str:
    """Put the quoted lines back."""

    def line(pointer: re.Match[str]) -> str:
        source, number = read(pointer[1]), int(pointer[2])
        return source.lines[number - 1].strip() if source and 0 < number <= len(source.lines) else pointer[0]

    return _POINTER.sub(line, text)


def _plain(name: str, view: View) -> str:
    try:
        return view.locate(name) if name.startswith(("/", "./")) else name
    except BeaconError:
        return name


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]
