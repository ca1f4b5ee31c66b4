"""What an answer rests on, and whether that still stands."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

import regex

from beacon.memory.recall.window import Entry
from beacon.memory.repo.tree import Source, Tree, View

LISTING = "/"
"""Among an entry's sources, this stands for the list of the workspace's files."""
MOST_FILES_TO_RECHECK = 500
RECHECK_TIMEOUT_S = 0.2


@dataclass
class Evidence:
    """All that the model is shown in the course of one question."""

    tree: Tree
    view: View
    files: dict[str, Source] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    searches: set[str] = field(default_factory=set)
    saw_git: bool = False
    """No hash of a file tells when git's state changes, so such an answer is not kept."""

    def saw(self, source: Source) -> None:
        """Note a file. If it changes meanwhile the first digest stands, so that the answer counts as stale."""
        self.files[source.path] = source
        self.digests.setdefault(source.path, source.digest)

    def saw_listing(self) -> None:
        """Note that the answer may depend on which files there are."""
        self.digests[LISTING] = _listing_digest(self.view)

    def inherit(self, entries: Iterable[Entry]) -> None:
        """Note the grounds of remembered entries that the answer may have drawn on."""
        for entry in entries:
            self.digests = {**entry.sources, **self.digests}
            self.searches |= entry.searches


class Freshness:
    """Judges entries by the files as they are now. `changed_at` tells when each file's present text was first seen."""

    def __init__(self, view: View, changed_at: Mapping[str, int]) -> None:
        self._view = view
        self._changed_at = changed_at
        self.read: Callable[[str], Source | None] = cache(view.get)
        self._finds = cache(self._search)
        self._digest = cache(self._digest_now)

    def changed(self, sources: Mapping[str, str]) -> list[str]:
        """Those of these sources that were edited, deleted or ignored."""
        return [path for path, digest in sources.items() if self._digest(path) != digest]

    def holds(self, entry: Entry) -> bool:
        """Whether its sources are as they were, and no file has since come to match one of its searches."""
        if self.changed(entry.sources):
            return False
        if not entry.searches:
            return True
        newer = [path for path, at in self._changed_at.items() if at > entry.as_of and path not in entry.sources]
        return len(newer) <= MOST_FILES_TO_RECHECK and not any(
            self._finds(pattern, path) for path in newer for pattern in entry.searches
        )

    def _digest_now(self, path: str) -> str | None:
        if path == LISTING:
            return _listing_digest(self._view)
        return source.digest if (source := self.read(path)) else None

    def _search(self, pattern: str, path: str) -> bool:
        source = self.read(path)
        try:
            return bool(source and regex.search(pattern, source.text, timeout=RECHECK_TIMEOUT_S))
        except (TimeoutError, MemoryError):
            return True


def _listing_digest(view: View) -> str:
    return hashlib.sha256("\n".join(sorted(view.stamps)).encode()).hexdigest()
