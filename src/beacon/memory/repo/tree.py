"""The jail. A file can be read only if a walk from the root, which follows no link and no ignored name, finds it."""

import hashlib
import os
import stat
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from beacon.core.errors import BeaconError, Forbidden, InvalidInput, NotFound, TooLarge, UnusableFile
from beacon.core.files import decode_text, require_size
from beacon.memory.repo.git import Git
from beacon.memory.repo.ignore import KEY_FOLDERS, Rules

MAX_FILES = 100_000
MAX_FILE_BYTES = 8 << 20
MAX_PATH = 4096

Stamp = tuple[int, int, int, int]
"""A file's time of change and of modification, its size and its inode. No edit leaves all four as they were."""


@dataclass(frozen=True)
class Source:
    """A text file as it was at one moment."""

    path: str
    digest: str
    """Of its bytes."""
    text: str

    @cached_property
    def lines(self) -> list[str]:
        """As an editor counts them: a form feed, say, ends none."""
        return self.text.removesuffix("\n").split("\n") if self.text else []

    def numbered(self, start: int = 1, end: int | None = None, width: int = 2000) -> list[str]:
        """Lines with their numbers, each cut to `width`."""
        return [
            f"{number}\t{line[:width]}{'…' * (len(line) > width)}"
            for number, line in enumerate(self.lines[start - 1 : end], start)
        ]


def find_root(cwd: str, *, climb: bool = True, outermost: bool = False) -> Path:
    """The workspace of a folder: the git work tree that holds it, or else the folder itself."""
    _require_short(cwd)
    try:
        given = Path(cwd).expanduser()
        if not given.is_absolute():
            raise InvalidInput(f"cwd must be an absolute path, and {cwd!r} is not: give the project's folder")
        folder = given.resolve(strict=True)
    except (OSError, ValueError, RuntimeError):
        raise NotFound(f"cwd {cwd!r} does not exist: give the project's folder") from None
    if not folder.is_dir():
        raise InvalidInput(f"cwd {cwd!r} is not a folder: give the project's folder")
    roots = [parent for parent in (folder, *folder.parents) if climb and os.path.lexists(parent / ".git")]
    root = roots[-1 if outermost else 0] if roots else folder
    if ".git" in root.parts:
        raise Forbidden(f"cwd {cwd!r} is inside git's own folder: give the project's folder")
    if not KEY_FOLDERS.isdisjoint(root.parts):
        raise Forbidden(f"cwd {cwd!r} is in a folder of keys: give the project's folder")
    return root


def read_source(root: Path, path: str) -> Source:
    """A file that a walk has found. It may have been swapped for a link or a pipe since."""
    full = os.path.join(root, *path.split("/"))  # noqa: PTH118 - a Path costs more than the read
    if os.path.realpath(full) != full:
        raise Forbidden(f"{path} is a link")
    data = _read_regular(full, path)
    return Source(path, hashlib.sha256(data).hexdigest(), decode_text(data, path))


class View:
    """The files of a workspace as one walk found them, by their paths from the root."""

    def __init__(self, root: Path, stamps: Mapping[str, Stamp], taken_at: int) -> None:
        self.root = root
        self.stamps = stamps
        self.taken_at = taken_at

    def locate(self, given: str) -> str:
        """The path from the root of a name that someone else chose. The root itself is the empty path."""
        _require_short(given)
        try:
            return "/".join((self.root / given).resolve().relative_to(self.root).parts)
        except (OSError, ValueError, RuntimeError):
            raise Forbidden(f"{given} is outside the workspace") from None

    def under(self, given: str) -> list[str]:
        """The files in a folder and below it, or the one file of this name."""
        place = self.locate(given)
        paths = sorted(path for path in self.stamps if not place or path == place or path.startswith(f"{place}/"))
        if place and not paths:
            raise NotFound(f"{given} does not exist, or is ignored")
        return paths

    def read(self, given: str) -> Source:
        """A text file, as it is now."""
        path = given if given in self.stamps else self.locate(given)
        if path not in self.stamps:
            raise NotFound(f"{given} is not a file, or is ignored")
        return read_source(self.root, path)

    def get(self, given: str) -> Source | None:
        """The same, or `None` for whatever cannot be read."""
        try:
            return self.read(given)
        except BeaconError:
            return None


class Tree:
    """A workspace's folder. `private` are Beacon's own folders, should they lie inside it."""

    def __init__(self, root: Path, private: Collection[Path] = ()) -> None:
        self.root = root
        self.git = Git(root)
        self._private = {str(folder.resolve()) for folder in private}
        if str(root) in self._private:
            raise Forbidden(f"{root} is Beacon's own folder, which holds its keys: give the project's folder")
        # A workspace can be a part of a work tree, whose rules hold in it. So rules take paths from that tree's top.
        self._top = next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), root)
        self._inset = "".join(f"{part}/" for part in root.relative_to(self._top).parts)
        self._ignore_files = cache(lambda folder: Git(folder).ignore_files())
        # Rules remember their verdicts, so a walk under unchanged ignore files matches no pattern.
        self._rules = lru_cache(maxsize=4096)(Rules)

    def walk(self) -> View:
        """Look at every file."""
        stamps: dict[str, Stamp] = {}
        started, inset = time.time_ns(), self._inset
        if (above := self._rules_above(inset)) is None:
            raise Forbidden(f"{self.root} is ignored in the repository {self._top}: give a folder that is not")
        pending = [("", above)]
        while pending:
            folder, rules = pending.pop()
            entries = self._entries(folder)
            if folder and "pyvenv.cfg" in entries:
                continue
            if ".gitignore" in entries or ".git" in entries:
                rules = self._rules_in(inset + folder, rules)
            for name, entry in entries.items():
                if entry.is_dir(follow_symlinks=False):
                    if not (rules.hide(f"{inset}{folder}{name}/") or entry.path in self._private):
                        pending.append((f"{folder}{name}/", rules))
                elif not rules.hide(inset + (path := folder + name)) and (stamp := _stamp(entry)):
                    stamps[path] = stamp
            if len(stamps) > MAX_FILES:
                raise TooLarge(f"{self.root} holds over {MAX_FILES:,} files: choose a project's folder, or ignore more")
        return View(self.root, stamps, started)

    def shows(self, path: str) -> bool:
        """Whether a file of this name would be shown. This judges the files of history, which no walk finds."""
        path = self._inset + path
        folder = path[: path.rfind("/") + 1]
        above = self._rules_above(folder)
        return above is not None and not self._rules_in(folder, above).hide(path)

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        try:
            with os.scandir(f"{self.root}{os.sep}{folder[:-1]}") as entries:
                return {entry.name: entry for entry in entries}
        except OSError as error:
            if not folder:
                raise UnusableFile(f"cannot read {self.root}: {error.strerror}") from None
            return {}

    def _rules_above(self, folder: str) -> Rules | None:
        """The rules that reach a folder from its parents, or `None` if they hide it."""
        rules, reached = self._rules(""), ""
        for part in folder.split("/")[:-1]:
            rules = self._rules_in(reached, rules)
            reached += f"{part}/"
            if rules.hide(reached) or str(self._top / reached) in self._private:
                return None
        return rules

    def _rules_in(self, folder: str, above: Rules) -> Rules:
        place = self._top / folder
        outer = self._ignore_files(place) if os.path.lexists(place / ".git") else []
        text = "\n".join(map(_ignore_text, [*outer, place / ".gitignore"]))
        return self._rules(text, folder, above) if text else above


def _require_short(path: str) -> None:
    if len(path) > MAX_PATH:
        raise TooLarge(f"the path {path[:40]!r}… is longer than {MAX_PATH:,} characters")


def _stamp(entry: os.DirEntry[str]) -> Stamp | None:
    try:
        status = entry.stat(follow_symlinks=False)
    except OSError:
        return None
    return (status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino) if stat.S_ISREG(status[0]) else None


def _ignore_text(file: Path) -> str:
    """A stray byte in it must not bring to light all that it hides."""
    data = b""
    try:
        return decode_text(data := _read_regular(str(file), str(file)), file.name)
    except UnusableFile:
        return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def _read_regular(full: str, name: str) -> bytes:
    # Opening a pipe would otherwise wait for a writer.
    def at_once(path: str, flags: int) -> int:
        return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))

    try:
        with open(full, "rb", opener=at_once) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise UnusableFile(f"{name} is not a regular file")
            require_size(status.st_size, name, MAX_FILE_BYTES)
            return file.read()
    except OSError as error:
        raise UnusableFile(f"cannot read {name}: {error.strerror}") from None
