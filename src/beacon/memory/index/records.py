"""What the index keeps of one file, and making that for many files at once."""

import gc
import hashlib
import multiprocessing
import os
import re
import signal
import threading
import time
from array import array
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from beacon.core.errors import BeaconError
from beacon.memory.index import syntax
from beacon.memory.index.words import count_terms, stems_in, term
from beacon.memory.repo.tree import Source, Stamp, read_source

MAX_INDEXED_BYTES = 1 << 20
MINIFIED_LINE = 1000
"""A file whose lines are longer than this on average was not written by a person."""
MOST_VECTORS_FOR_PLAIN_FILE = 50
SETTLE_NS = 2_000_000_000
"""Some file systems keep times this coarsely, so a second edit within it may leave a file's stamp as it was."""
BYTES_WORTH_A_POOL = 4 << 20
MOST_WORKERS = 4
TITLE_COUNT = 2

PASSAGE = np.dtype([("start", "<u4"), ("end", "<u4"), ("length", "<u4"), ("key", "<i8")])
"""`key` names its vector, and is 0 if it is to have none."""
POSTING = np.dtype("<u8")
"""From the highest bit: 32 for a term, 24 for the passage that has it, and 8 for how often."""

_GENERATED = re.compile(r"(\.lock|-lock\.(json|yaml)|go\.sum|\.min\.(js|css)|\.map|\.svg|-info/RECORD)$")
_ENVIRONMENT_LOCK = threading.Lock()


class Record(NamedTuple):
    """A file that is not worth searching has one with no passages."""

    stamp: Stamp | None
    """`None` if the file had only just changed, and so must be read again."""
    digest: str
    changed_at: int
    passages: bytes = b""
    postings: bytes = b""


class Change(NamedTuple):
    """A file to look at, and what was known of it."""

    stamp: Stamp
    digest: str | None


def workers() -> int:
    """How many cores to use for work that a user waits for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


def examine_all(root: Path, changes: Mapping[str, Change]) -> Iterator[tuple[str, Record]]:
    """A record for each file. If its digest is the known one, it is not parsed and its record has no passages."""
    examine = partial(_examine, root)
    # Most files that are looked at again turn out to be the same, which is quick to see.
    new_bytes = sum(min(stamp[2], MAX_INDEXED_BYTES) for stamp, digest in changes.values() if digest is None)
    if new_bytes < BYTES_WORTH_A_POOL or workers() == 1:
        yield from zip(changes, map(examine, changes, changes.values()), strict=True)
        return
    with ExitStack() as stack:
        with _safe_path():
            pool = ProcessPoolExecutor(workers(), multiprocessing.get_context("spawn"), _start_worker)
            stack.callback(pool.shutdown, cancel_futures=True)
            examined = pool.map(examine, changes, changes.values(), chunksize=16)
        try:
            yield from zip(changes, examined, strict=True)
        except BrokenProcessPool:
            raise BeaconError(
                "a process that indexes files has died, perhaps for lack of memory: try again; what is done is kept"
            ) from None


def vector_key(source: Source, passage: syntax.Passage) -> int:
    """The same for as long as a passage's own lines are, so an edit costs only the vectors that it touches."""
    text = "\n".join((source.path, *passage.title, *source.lines[passage.start - 1 : passage.end]))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def _examine(root: Path, path: str, change: Change) -> Record:
    now = time.time_ns()
    stamp = change.stamp if abs(now - change.stamp[0]) > SETTLE_NS else None
    try:
        source = read_source(root, path)
    except BeaconError:
        return Record(stamp, "", now)
    is_searchable = len(source.text) <= min(MAX_INDEXED_BYTES, MINIFIED_LINE * (len(source.lines) + 4))
    if source.digest == change.digest or not is_searchable or _GENERATED.search(path):
        return Record(stamp, source.digest, now)
    return Record(stamp, source.digest, now, *_analyse(source))


def _analyse(source: Source) -> tuple[bytes, bytes]:
    rows, sizes = [], []
    terms, times = array("I"), array("I")
    is_code, in_path = syntax.has_grammar(source.path), stems_in([source.path])
    for number, passage in enumerate(syntax.passages(source)):
        counts = count_terms("\n".join(source.lines[passage.start - 1 : passage.end]))
        key = vector_key(source, passage) if is_code or number < MOST_VECTORS_FOR_PLAIN_FILE else 0
        rows.append((passage.start, passage.end, counts.total(), key))
        for stem in stems_in(passage.title) + (in_path if number == 0 else []):
            counts[term("text", stem)] += TITLE_COUNT
        for name in passage.defines:
            counts[term("defines", name)] = 1
        terms.extend(counts)
        times.extend(counts.values())
        sizes.append(len(counts))
    owners = np.arange(len(rows), dtype=POSTING).repeat(sizes)
    postings = np.array(terms, POSTING) << 32 | owners << 8 | np.minimum(times, 255)
    return np.array(rows, PASSAGE).tobytes(), postings.astype(POSTING).tobytes()


@contextmanager
def _safe_path() -> Iterator[None]:
    """A worker starts as `python -c`, which would import a `signal.py` from the current folder, often the workspace.

    `multiprocessing` takes no flags for its workers, so they are told through the environment as they start.
    """
    with _ENVIRONMENT_LOCK:
        before, os.environ["PYTHONSAFEPATH"] = os.environ.get("PYTHONSAFEPATH"), "1"
        try:
            yield
        finally:
            if before is None:
                del os.environ["PYTHONSAFEPATH"]
            else:
                os.environ["PYTHONSAFEPATH"] = before


def _start_worker() -> None:
    """Have it end with its parent, which it would otherwise outlive if that were killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.disable()  # Parsing makes no cycles, and the collector would go through the caches again and again.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
