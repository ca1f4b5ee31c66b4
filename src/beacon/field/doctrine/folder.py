"""Keeping the library in step with a folder of files."""

from collections.abc import Callable, Iterator
from pathlib import Path

from beacon.core.errors import TooLarge, UnusableFile
from beacon.core.files import read_bytes
from beacon.field.doctrine.documents import MAX_FILE_BYTES, tidy
from beacon.field.doctrine.store import Store

_CLUTTER = ("thumbs.db", "desktop.ini")


class Folder:
    """The `doctrine` folder. It is only ever read."""

    def __init__(self, path: Path, store: Store, add: Callable[[bytes, str], object]) -> None:
        self.path = path
        self._store = store
        self._add = add

    def catch_up(self, stopped: Callable[[], bool]) -> None:
        """Take in the files that are new or changed, and withdraw those that have gone."""
        if not self.path.is_dir():
            return  # A backup that is restored elsewhere keeps its documents.
        known = self._store.stamps("folder")
        files = {name: (path, stamp) for name, path, stamp in self._files()}
        for name in known.keys() - files.keys():
            self._store.withdraw("folder", name)
        for name, (path, stamp) in files.items():
            if known.get(name) != stamp and not stopped():
                self._store.stamp("folder", name, stamp, self._take_in(path, name))

    def _take_in(self, path: Path, name: str) -> str | None:
        """Returns why it could not."""
        if not path.resolve().is_relative_to(self.path.resolve()):
            return f"{name} is a link that leads out of the folder: put a copy there"
        try:
            self._add(read_bytes(path, MAX_FILE_BYTES), name)
        except (UnusableFile, TooLarge) as error:
            return tidy(str(error))
        return None

    def _files(self) -> Iterator[tuple[str, Path, str]]:
        for path in sorted(self.path.rglob("*")):
            relative = path.relative_to(self.path)
            if any(part.startswith((".", "~$")) for part in relative.parts) or path.name.lower() in _CLUTTER:
                continue
            try:
                if path.is_file():
                    status = path.stat()
                    yield tidy(relative.as_posix()), path, f"{status.st_size} {status.st_mtime_ns} {status.st_mode}"
            except OSError:
                continue  # It went while the folder was being listed.
