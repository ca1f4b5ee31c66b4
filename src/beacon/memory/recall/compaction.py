"""Bringing a full window down to its floor, in one batch and with no regard to the question that is waiting."""

import logging
import re
import time
from collections.abc import Callable
from dataclasses import replace

from beacon.core.models.turns import ModelError, Turn
from beacon.memory.recall import borrowing, citations
from beacon.memory.recall.evidence import Evidence
from beacon.memory.recall.prompt import CHARACTERS_PER_TOKEN, Prefix, tokens
from beacon.memory.recall.window import Entry, Window
from beacon.memory.repo.tree import Tree, View
from beacon.memory.settings import MemorySettings

MAX_SUMMARY_TOKENS = 2048
MAX_BATCH_CHARACTERS = 60_000
LEDGER_SHARE = 0.25
"""Of what the floor leaves for entries."""

INSTRUCTIONS = """\
You keep a ledger of facts about a repository. Summarise the material below into facts that will help with any later \
question: what is defined where, how the parts fit together, what was concluded. Write one fact on each line, and name \
in it the path of every file that it concerns. Repeat nothing from the ledger, quote no code, and write nothing else."""

log = logging.getLogger(__name__)

Summarise = Callable[[str, str, int], Turn]
"""Takes instructions, a prompt and a cap on the reply."""


class Compaction:
    """One run. Observed files go first, oldest first; then the oldest exchanges, but never the newest."""

    def __init__(self, window: Window, tree: Tree, view: View, summarise: Summarise, limit: int) -> None:
        self._window, self._tree, self._view = window, tree, view
        self._summarise = summarise
        self._limit = limit

    def run(self, prefix: Prefix, settings: MemorySettings) -> Prefix:
        """The prefix with what is left."""
        room = max(settings.memory_compaction_floor * self._limit - replace(prefix, entries=[]).size, 0)
        ledger_room = max(int(room * LEDGER_SHARE), 64)
        facts, files, exchanges = (
            [entry for entry in prefix.entries if entry.kind == kind] for kind in ("fact", "observation", "exchange")
        )
        ledger_after = min(_size(prefix, facts) + MAX_SUMMARY_TOKENS, ledger_room)
        excess = _size(prefix, files + exchanges) + ledger_after - room
        leaving = []
        for entry in files + exchanges[:-1]:
            if excess > 0:
                leaving.append(entry)
                excess -= _size(prefix, [entry])
        if not leaving:
            return prefix
        distill = time.time() - self._window.counters()["distilled_at"] >= settings.memory_distill_min_interval_s
        batch = [entry for entry in leaving if distill or entry.kind == "exchange"]
        try:
            new = self._facts(prefix, facts, batch, ledger_room) if batch else []
        except ModelError as error:
            log.warning("No summary was made, so the oldest entries are only left out of this request: %s", error)
            return replace(prefix, entries=[entry for entry in prefix.entries if entry not in leaving])
        ledger = facts + new
        while _size(prefix, ledger) > ledger_room:
            leaving.append(ledger.pop(0))
        self._window.change(add=[fact for fact in new if fact in ledger], remove=leaving)
        distilled = ["distilled_at"] if any(entry.kind == "observation" for entry in batch) else []
        self._window.count(summaries=bool(batch), now=["compacted_at", *distilled])
        return replace(prefix, entries=ledger + [e for e in prefix.entries if e.kind != "fact" and e not in leaving])

    def _facts(self, prefix: Prefix, ledger: list[Entry], batch: list[Entry], ledger_room: int) -> list[Entry]:
        known = "\n".join(prefix.turn(fact)[1] for fact in ledger)
        cap = min(MAX_SUMMARY_TOKENS, ledger_room)
        room = min(MAX_BATCH_CHARACTERS, (self._limit - cap - tokens(INSTRUCTIONS, known) - 16) * CHARACTERS_PER_TOKEN)
        material = "\n\n".join(_fair_shares(["\n".join(prefix.turn(entry)) for entry in batch], room))
        turn = self._summarise(INSTRUCTIONS, f"The ledger:\n{known}\n\nThe material:\n{material}", cap)
        lines = turn.text.split("\n")[: -1 if turn.cut_off else None]
        texts = dict.fromkeys(re.sub(r"^\s*(?:[-*•]|\d+\.)\s+", "", line).strip() for line in lines)
        return [self._fact(text, prefix, ledger + batch) for text in texts if text and text not in known]

    def _fact(self, text: str, prefix: Prefix, shown: list[Entry]) -> Entry:
        """A fact rests on all that the entries behind it rest on. If it shares a file with none, all are behind it."""
        named = citations.named_files(text, self._view)
        is_placed = any(not named.isdisjoint(entry.sources) for entry in shown)
        behind = borrowing.behind(text, self._view, prefix, shown) if is_placed else shown
        evidence = Evidence(self._tree, self._view)
        evidence.inherit(behind)
        for source in filter(None, map(prefix.read, sorted(named | evidence.digests.keys()))):
            evidence.saw(source)
        text = citations.without_quotes(text, evidence.files.values())
        as_of = min(entry.as_of for entry in behind)
        return Entry("fact", "", text, evidence.digests, frozenset(evidence.searches), as_of)


def _size(prefix: Prefix, entries: list[Entry]) -> int:
    return sum(tokens(*prefix.turn(entry)) + 1 for entry in entries)


def _fair_shares(texts: list[str], room: int) -> list[str]:
    """Cut the longest texts until all fit, so that each is heard."""
    share = room
    for count, length in enumerate(sorted(map(len, texts))):
        share = max(room // (len(texts) - count) - 2, 0)
        if length > share:
            break
        room -= length + 2
    return [text[:share] for text in texts]
