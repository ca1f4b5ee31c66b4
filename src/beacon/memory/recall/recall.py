"""A workspace's memory at work: checked and compacted before each question, and kept warm between them."""

import logging
import math
import threading
import time
from collections.abc import Iterable
from dataclasses import replace

from beacon.core.errors import BeaconError
from beacon.core.models.turns import Turn, Usage
from beacon.memory.answer import GRACE_S, Question
from beacon.memory.index.index import Snapshot
from beacon.memory.recall import prompt
from beacon.memory.recall.compaction import Compaction
from beacon.memory.recall.evidence import LISTING, Freshness
from beacon.memory.recall.inquiry import Inquiry
from beacon.memory.recall.meter import MeteredModel
from beacon.memory.recall.prompt import Prefix
from beacon.memory.recall.window import Entry, Window
from beacon.memory.repo.tree import Source, Tree, View
from beacon.memory.settings import MemorySettings

SERVED_SHARE = 0.6
"""Of a server's context, which must hold the reply too, and in which code has more tokens than we estimate."""

log = logging.getLogger(__name__)


class Recall:
    """The model and the settings come with each call, since a reload replaces them and keeps the memory."""

    def __init__(self, tree: Tree, window: Window) -> None:
        self._served_limit = math.inf
        self._tree = tree
        self._window = window
        self._compacting = threading.Lock()
        self._edited: set[str] = set()
        self._last: Prefix | None = None
        self._asked_at = self._sent_at = 0.0

    def answer(
        self, inquiry: Inquiry, question: Question, snapshot: Snapshot, model: MeteredModel, settings: MemorySettings
    ) -> None:
        """Have the model answer, and keep the answer."""
        self._served_limit = (model.context(question.left_s + GRACE_S) or math.inf) * SERVED_SHARE
        limit = self.limit(settings)

        def summarise(instructions: str, material: str, cap: int) -> Turn:
            return inquiry.send(model.chat(instructions, cap, max(question.left_s, 1)), material)

        # One question compacts while the others wait. One that cannot wait has its request trimmed instead.
        may_compact = self._compacting.acquire(timeout=max(question.left_s / 2, 0))
        try:
            prefix, changed = self._current(snapshot, settings)
            if may_compact and prefix.size > settings.memory_compaction_threshold * limit:
                prefix = Compaction(self._window, self._tree, snapshot.view, summarise, limit).run(prefix, settings)
        finally:
            if may_compact:
                self._compacting.release()
        entry = inquiry.run(model, prefix, changed, limit)
        if entry:
            self._window.change(add=[entry])
        self._last = replace(prefix, entries=[*prefix.entries, entry]) if entry else prefix
        self._asked_at = self._sent_at = time.monotonic()

    def limit(self, settings: MemorySettings) -> int:
        """The most tokens that a request may hold."""
        return int(min(settings.memory_max_context_tokens, self._served_limit))

    def prefix(self, view: View, freshness: Freshness, entries: list[Entry], settings: MemorySettings) -> Prefix:
        """The front of a request with these entries."""
        outline = settings.memory_dirtree_fraction * self.limit(settings)
        return Prefix(prompt.instructions(view, outline), entries, freshness.read)

    def observe(self, sources: Iterable[Source]) -> None:
        """Show these files to the model from now on. One that was there as another version moves to the end."""
        seen = {source.path: {source.path: source.digest} for source in sources}
        older = (entry for entry in self._window.entries() if entry.kind == "observation")
        self._window.change(
            add=[Entry("observation", path, "", digests) for path, digests in seen.items()],
            remove=[entry for entry in older if seen.get(entry.subject, entry.sources) != entry.sources],
        )

    def hint(self, paths: Iterable[str]) -> None:
        """Tell the model, with the next question, that these files were edited."""
        self._edited.update(paths)

    def forget(self) -> bool:
        """Clear the window, and say whether it held anything."""
        self._last, self._edited = None, set()
        return self._window.clear()

    def keep_warm(self, model: MeteredModel, settings: MemorySettings) -> None:
        """Send the last prefix again, if it is about to leave the provider's cache and may yet be wanted."""
        prefix, now = self._last, time.monotonic()
        is_due = now - self._sent_at >= settings.keep_warm_interval_s
        if not (prefix and is_due and now - self._asked_at <= settings.memory_keep_warm_max_idle_s):
            return
        self._sent_at = now
        try:
            # The prefix holds the files' text as it was, and one of them may have been ignored since.
            freshness = Freshness(self._tree.walk(), {})
            if any(freshness.changed(entry.sources) for entry in prefix.entries):
                return
            chat = model.chat(prefix.instructions, 1, settings.memory_default_timeout_s, prefix.tools, prefix.turns())
            self.spend(model, chat.send("Reply with one word.").usage, keep_warms=1)
        except BeaconError as error:
            log.warning("The prompt cache of %s was not kept warm: %s", self._tree.root, error)

    def spend(self, model: MeteredModel, usage: Usage, **more: int) -> None:
        """Add requests to the totals."""
        self._window.count(now=["touched_at"], cost=model.cost(usage), **vars(usage), **more)

    def _current(self, snapshot: Snapshot, settings: MemorySettings) -> tuple[Prefix, set[str]]:
        """Drop each entry that no longer holds, and say which files are the cause."""
        freshness, entries = Freshness(snapshot.view, snapshot.changed_at), self._window.entries()
        stale = [entry for entry in entries if not freshness.holds(entry)]
        # One that is newer than our walk may rest on a file that we have not seen, so the next question judges it.
        self._window.change(remove=[entry for entry in stale if entry.as_of < snapshot.view.taken_at])
        edited, self._edited = self._edited, set()
        changed = edited.union(*(freshness.changed(entry.sources) for entry in stale)) - {LISTING}
        return self.prefix(snapshot.view, freshness, [e for e in entries if e not in stale], settings), changed
