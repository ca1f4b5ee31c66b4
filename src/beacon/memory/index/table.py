"""All files' records side by side, as arrays that a question can be scored against at once."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from beacon.memory.index.records import PASSAGE, POSTING, Record

Floats = NDArray[np.floating]
Ints = NDArray[np.intp]

_TEST = re.compile(
    r"(^|/)(tests?|__tests__|specs?|testdata|fixtures|e2e)/|(^|/)(test_[^/]*|conftest\.py)$"
    r"|([._](test|spec)|[a-z]Tests?)\.\w+$"
)
_ASIDE = re.compile(
    r"(^|/)(examples?|samples?|bench(es|marks?)?|_?vendor(ed)?|third_party|dist|[^/]*-info)/"
    r"|\.(pyi|d\.ts|jsonl?|csv|tsv|xml|po|log)$|(^|/)(CHANGE|HISTORY|NEWS|LICEN[CS]E|COPYING)[^/]*$"
)
_PROSE = re.compile(r"\.(md|mdx|rst|txt|adoc|html?)$")


class Table:
    """It never changes. Files are numbered in the order of their paths, and passages in the order of their files."""

    def __init__(self, records: Mapping[str, Record]) -> None:
        self.paths = sorted(path for path, record in records.items() if record.passages)
        held = [records[path] for path in self.paths]
        self.passages = np.frombuffer(b"".join(record.passages for record in held), PASSAGE)
        sizes = np.array([len(record.passages) // PASSAGE.itemsize for record in held], np.intp)
        self.bounds: Ints = np.concatenate(([0], sizes.cumsum()))
        """The passages of file `n` are those from `bounds[n]` to `bounds[n + 1]`."""
        self.files: Ints = np.repeat(np.arange(len(held)), sizes)
        """Each passage's file."""
        self.lengths: Floats = self.passages["length"].astype(np.float32) + 1
        self.file_lengths: Floats = np.bincount(self.files, self.lengths).astype(np.float32)
        self.is_test, self.is_aside, self.is_prose = (
            np.array([bool(kind.search(path)) for path in self.paths], bool) for kind in (_TEST, _ASIDE, _PROSE)
        )
        self.is_minor = self.is_test | self.is_aside | self.is_prose
        self._postings = np.frombuffer(bytearray().join(record.postings for record in held), POSTING)
        at = 0
        for record, first in zip(held, self.bounds.tolist(), strict=False):
            self._postings[at : (at := at + len(record.postings) // POSTING.itemsize)] += first << 8
        self._postings.sort()

    def having(self, term: int) -> tuple[Ints, Floats]:
        """The passages that have a term, in order, and how often each does."""
        start, end = self._postings.searchsorted(np.array([term << 32, term << 32 | 0xFFFFFFFF], POSTING))
        found = self._postings[start:end]
        return (found >> 8 & 0xFFFFFF).astype(np.intp), (found & 0xFF).astype(np.float32)

    def place(self, passage: int) -> tuple[str, int, int]:
        """A passage's path, first line and last line."""
        row = self.passages[passage]
        return self.paths[self.files[passage]], int(row["start"]), int(row["end"])
