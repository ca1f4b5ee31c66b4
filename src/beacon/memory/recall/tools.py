"""The answering model's tools. All of them read, and they reach files only through a `View`."""

import time
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, Field, ValidationError
from wcmatch import glob

from beacon.core.errors import BeaconError, Forbidden, NotFound, describe
from beacon.core.models.turns import Call, Tool
from beacon.core.text import without_surrogates
from beacon.memory.recall.evidence import Evidence
from beacon.memory.repo import history, patterns

MAX_OUTPUT_BYTES = 200_000
GREP_TIMEOUT_S = 10

Count = Annotated[int, Field(ge=1)]


class _Tool(BaseModel):
    """A tool is its arguments. Its docstring is what the model is told."""

    called: ClassVar[str]

    @abstractmethod
    def run(self, evidence: Evidence) -> Iterable[str]:
        """The lines of its result."""


class _Read(_Tool):
    """Read a text file's lines, with their numbers."""

    called = "Read"
    file_path: str
    offset: int = Field(1, ge=0)
    limit: Count = 2000

    def run(self, evidence: Evidence) -> Iterator[str]:
        source, start = evidence.view.read(self.file_path), max(self.offset, 1)
        evidence.saw(source)
        yield from source.numbered(start, start + self.limit - 1)
        if start > 1 or self.limit < len(source.lines):
            yield f"[the file has {len(source.lines)} lines]"


class _Grep(_Tool):
    """Search files for lines that match a regular expression."""

    called = "Grep"
    pattern: str
    path: str = ""
    glob: str = ""
    output_mode: Literal["content", "files_with_matches", "count"] = "content"
    ignore_case: bool = Field(True, alias="-i")
    head_limit: Count = 100

    def run(self, evidence: Evidence) -> Iterator[str]:
        return _first(min(self.head_limit, 1000), self._found(evidence))

    def _found(self, evidence: Evidence) -> Iterator[str]:
        pattern = patterns.expression(self.pattern, self.ignore_case)
        evidence.searches.add(pattern.pattern)
        deadline = time.monotonic() + GREP_TIMEOUT_S

        def matches(text: str) -> bool:
            return bool(pattern.search(text, timeout=max(deadline - time.monotonic(), 0), concurrent=True))

        for path in _matching(evidence, self.path, self.glob):
            if not ((source := evidence.view.get(path)) and matches(source.text)):
                continue
            if numbers := [number for number, line in enumerate(source.lines, 1) if matches(line)]:
                evidence.saw(source)
                if self.output_mode == "content":
                    yield from (f"{path}:{number}:{source.lines[number - 1][:500]}" for number in numbers)
                else:
                    yield f"{path}:{len(numbers)}" if self.output_mode == "count" else path


class _Glob(_Tool):
    """List the files that match a pattern such as src/**/*.py."""

    called = "Glob"
    pattern: str
    path: str = ""
    limit: Count = 100

    def run(self, evidence: Evidence) -> Iterator[str]:
        evidence.saw_listing()
        return _first(min(self.limit, 2000), _matching(evidence, self.path, self.pattern))


class _FindPaths(_Tool):
    """List files and folders, perhaps by a pattern for their name."""

    called = "find_paths"
    path: str = ""
    name: str = ""
    type: Literal["any", "file", "dir"] = "any"
    max_depth: Count | None = None
    limit: Count = 200

    def run(self, evidence: Evidence) -> Iterator[str]:
        evidence.saw_listing()
        base = len(PurePosixPath(evidence.view.locate(self.path)).parts)
        named, found = _matcher(self.name), set()
        for parts in (path.split("/") for path in evidence.view.under(self.path)):
            for depth in range(base + 1, min(len(parts), base + (self.max_depth or len(parts))) + 1):
                is_folder = depth < len(parts)
                if self.type != ("file" if is_folder else "dir") and named(parts[depth - 1]):
                    found.add("/".join(parts[:depth]) + "/" * is_folder)
        return _first(min(self.limit, 2000), sorted(found))


class _ChangedFiles(_Tool):
    """List uncommitted changes, as git status does."""

    called = "get_changed_files"

    def run(self, evidence: Evidence) -> list[str]:
        evidence.saw_git = True
        return history.changed_files(evidence.tree)


class _GitSearch(_Tool):
    """Find commits by words in their message, or by a path that they touch."""

    called = "git_search"
    query: str = ""
    path: str = ""
    show_diff: bool = False
    max_results: Count | None = None

    def run(self, evidence: Evidence) -> Iterator[str]:
        evidence.saw_git = True
        limit = min(self.max_results or (10 if self.show_diff else 20), 50)
        return history.commits(evidence.tree, self.query, evidence.view.locate(self.path), limit, self.show_diff)


_TOOLS = (_Read, _Grep, _Glob, _FindPaths, _ChangedFiles, _GitSearch)


def offered() -> list[Tool]:
    """The tools, as a model is told of them."""
    tools = []
    for tool in _TOOLS:
        schema = tool.model_json_schema()
        for part in (schema, *schema["properties"].values()):
            part.pop("title", None)
        tools.append(Tool(tool.called, schema.pop("description"), schema))
    return tools


def run(call: Call, evidence: Evidence, room: int) -> str:
    """A call's result in about `room` characters at most. A failure is a result too, for the model to act on."""
    return without_surrogates(_result(call, evidence, room))


def _result(call: Call, evidence: Evidence, room: int) -> str:
    tool = next((tool for tool in _TOOLS if tool.called == call.name), None)
    if tool is None:
        return f"Error: there is no tool {call.name}. The tools are {', '.join(tool.called for tool in _TOOLS)}."
    if call.arguments is None:
        return "Error: the arguments are not a JSON object."
    given = {name: value for name, value in call.arguments.items() if value is not None}
    try:
        return _within(min(room, MAX_OUTPUT_BYTES), tool.model_validate(given).run(evidence)) or "Nothing found."
    except ValidationError as error:
        return f"Error: {describe(error.errors())}"
    except (TimeoutError, MemoryError):
        return f"Error: the search took too long (over {GREP_TIMEOUT_S} s): give a simpler pattern or a narrower path."
    except BeaconError as error:
        if isinstance(error, NotFound):
            evidence.saw_listing()
        return f"Error: {error}"


def _matching(evidence: Evidence, folder: str, pattern: str) -> Iterator[str]:
    """Patterns filter the view's own list of files and never touch the disk."""
    pattern = pattern.removeprefix(f"{evidence.view.root}/").removeprefix("./")
    if pattern.startswith(("/", "~")) or ".." in pattern.split("/"):
        raise Forbidden(f"{pattern} is outside the workspace")
    place, matches = evidence.view.locate(folder), _matcher(pattern)
    return (path for path in evidence.view.under(folder) if matches(path.removeprefix(f"{place}/")) or matches(path))


def _matcher(pattern: str) -> Callable[[str], bool]:
    return patterns.matcher(pattern or "*", glob.BRACE | glob.MATCHBASE)


def _first(limit: int, lines: Iterable[str]) -> Iterator[str]:
    rest = iter(lines)
    yield from islice(rest, limit)
    if next(rest, None) is not None:
        yield f"[only the first {limit} are shown]"


def _within(room: int, lines: Iterable[str]) -> str:
    kept, cut = [], "[cut: there is no room for more]"
    for line in lines:
        room -= len(line.encode(errors="replace")) + 1
        if room < len(cut):
            kept.append(cut)
            break
        kept.append(line)
    return "\n".join(kept)
