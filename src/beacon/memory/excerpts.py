"""The best few passages for a question, read from the files and fitted to a budget."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from beacon.memory.index.index import Snapshot
from beacon.memory.index.ranking import Hit
from beacon.memory.index.words import stems_in, symbols_in
from beacon.memory.repo.tree import Source

MOST_EXCERPTS = 6
MOST_TRACED = 3
MOST_USES = 12
MOST_PASSAGES_TO_SCAN = 200
LINE_WIDTH = 240
LEAST_ROOM = 500
"""In characters. A smaller excerpt says too little."""
WEAKEST_SHARE = 0.6
"""A passage that scores less than this share of the best is not worth its tokens."""


@dataclass
class Excerpts:
    """Their text, and the files that it comes from, best first."""

    text: str = ""
    sources: list[Source] = field(default_factory=list)


def gather(snapshot: Snapshot, question: str, room: int) -> Excerpts:
    """Passages, then the users of the names that the question asks about, in `room` characters at most."""
    uses, users = _uses(snapshot, question, room // 3)
    room -= sum(len(block) + 2 for block in uses)
    hits = snapshot.search(question, MOST_EXCERPTS, per_file=3)
    hits = [hit for hit in hits if hit.score >= WEAKEST_SHARE * hits[0].score]
    blocks, sources = [], []
    for place, hit in enumerate(hits):
        share = min(room, max(room // min(len(hits) - place, 3), LEAST_ROOM))
        if (source := snapshot.view.get(hit.path)) and (block := _excerpt(source, hit, question, share)):
            blocks.append(block)
            sources.append(source)
            room -= len(block) + 2
    return Excerpts("\n\n".join(blocks + uses), sources + users)


def _excerpt(source: Source, hit: Hit, question: str, room: int) -> str:
    """The whole passage if it fits; else its first line, and the lines around the one most like the question."""
    lines = source.numbered(hit.start_line, hit.end_line, LINE_WIDTH)
    if not lines:
        return ""
    wanted = set(stems_in([question]))
    best = max(range(len(lines)), key=lambda row: len(wanted.intersection(stems_in([lines[row]]))))
    room -= len(f"{hit.path}:{hit.start_line}-{hit.end_line}\n…\n…\n")
    kept = []
    for row in dict.fromkeys([best, 0, *sorted(range(len(lines)), key=lambda row: abs(row - best - 2))]):
        room -= len(lines[row]) + 1
        if room < 0:
            break
        kept.append(row)
    shown = [f"{hit.path}:{hit.start_line}-{hit.end_line}"]
    for row, line in enumerate(lines):
        if row in kept or shown[-1] != "…":
            shown.append(line if row in kept else "…")
    return "\n".join(shown) if kept else ""


def _uses(snapshot: Snapshot, question: str, room: int) -> tuple[list[str], list[Source]]:
    blocks, sources = [], []
    symbols = [name for name in symbols_in(question) if snapshot.definitions(name)][:MOST_TRACED]
    for name in symbols:
        found = list(_mentions(snapshot, name))
        lines, left = [f"Uses of {name}:"], room // len(symbols) - len(name) - 30
        for source, number in found[:MOST_USES]:
            line = f"{source.path}:{number}: {source.lines[number - 1].strip()[:120]}"
            if (left := left - len(line) - 1) >= 0:
                lines.append(line)
                sources.append(source)
        if len(lines) > 1:
            blocks.append("\n".join(lines + ["and more"] * (len(found) >= len(lines))))
    return blocks, sources


def _mentions(snapshot: Snapshot, name: str) -> Iterator[tuple[Source, int]]:
    """The first line of each passage that has the name, other than where it is defined."""
    word, defining = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)"), set(snapshot.definitions(name))
    source, count = None, 0
    for path, start, end in snapshot.mentions(name, MOST_PASSAGES_TO_SCAN):
        source = source if source and source.path == path else snapshot.view.get(path)
        lines = source.lines[start - 1 : end] if source else []
        numbers = [number for number, line in enumerate(lines, start) if word.search(line)]
        if source and (numbers := numbers[(path, start, end) in defining :]):
            yield source, numbers[0]
            if (count := count + 1) > MOST_USES:
                return
