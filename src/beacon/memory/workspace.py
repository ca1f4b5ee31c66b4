"""One repository: its files, its index and its memory."""

import logging
import time
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from beacon.core.errors import BeaconError
from beacon.core.models.turns import ModelError
from beacon.memory import excerpts
from beacon.memory.answer import Answer, Question
from beacon.memory.index.index import Index, Snapshot
from beacon.memory.index.meaning import LocalModel
from beacon.memory.queue import Queue
from beacon.memory.recall.evidence import LISTING, Freshness
from beacon.memory.recall.inquiry import Inquiry
from beacon.memory.recall.meter import MeteredModel
from beacon.memory.recall.prompt import CHARACTERS_PER_TOKEN
from beacon.memory.recall.recall import Recall
from beacon.memory.recall.window import Window
from beacon.memory.repo.tree import Tree, View, find_root
from beacon.memory.reports import ContextWindow, Totals
from beacon.memory.settings import MemorySettings
from beacon.memory.storage import database_path

TRAILER_CHARACTERS = 220
NO_MODEL = "no model is in use"

log = logging.getLogger(__name__)


def root_of(cwd: str, settings: MemorySettings) -> Path:
    """The folder of the workspace that holds a folder."""
    outermost = settings.memory_repo_root_mode == "outermost"
    return find_root(cwd, climb=settings.memory_canonicalize_workspace, outermost=outermost)


class Workspace:
    """Safe to use from several threads, beside other processes."""

    def __init__(self, root: Path, settings: MemorySettings, embedder: LocalModel) -> None:
        self.tree = Tree(root, private=(settings.home, settings.data, settings.models))
        self.index = Index(self.tree, database_path(settings.data, root, "index"), embedder)
        self.queue = Queue()
        self._window = Window(database_path(settings.data, root, "window"))
        self.recall = Recall(self.tree, self._window)
        self.close = weakref.finalize(self, _close, self.index, self._window)
        """Closes its databases. So does letting go of it, once the last question has."""

    def ask(self, question: Question, model: MeteredModel | None, settings: MemorySettings) -> Answer:
        """The model's answer or, where there is none, excerpts with the reason."""
        try:
            with self.queue.turn(settings, question.left_s) as admitted:
                snapshot = self.index.refresh()
                if model and admitted and question.left_s > 0:
                    answer = self._ask_model(question, snapshot, model, settings)
                else:
                    reason = "the time ran out before the model could be asked" if model else NO_MODEL
                    answer = self._quote(Answer(timed_out=bool(model)), question, snapshot, reason)
        except BeaconError:
            self._window.count(invocations=1)
            raise
        self._window.count(invocations=1, questions=1)
        # With no model there is no prompt to measure, and a quick answer matters more.
        window = self.context(settings, snapshot.view if model else None)
        answer.context_tokens, answer.max_context_tokens = window.used_tokens, window.max_tokens
        answer.qa_messages, answer.file_contexts = window.qa_messages, window.file_contexts
        answer.latency_s = time.monotonic() - question.asked_at
        return answer

    def notify(self, kind: str, used: Mapping[str, bool], settings: MemorySettings) -> int:
        """Note files that the calling agent used, each with whether to show it, and count those that mattered."""
        view, named, sources = self.tree.walk(), set(), []
        for given, is_shown in used.items():
            with suppress(BeaconError):
                named.add(path := view.locate(given))
                if is_shown and settings.memory_passive_ingestion:
                    source = view.read(path)
                    sources += [source] if view.stamps[path][2] <= settings.memory_passive_max_file_bytes else []
        known = {path for entry in self._window.entries() for path in entry.sources} if kind != "read" else set()
        changed = (known & named) - {source.path for source in sources}
        self.recall.observe(sources)
        self.recall.hint(changed)
        return len(sources) + len(changed)

    def context(self, settings: MemorySettings, view: View | None) -> ContextWindow:
        """How full the window is. Without a view, only the counts that need no file."""
        entries, limit = self._window.entries(), self.recall.limit(settings)
        files = {path: digest for entry in entries for path, digest in entry.sources.items() if path != LISTING}
        used = stale = 0
        if view and entries:
            freshness = Freshness(view, {})
            used, stale = self.recall.prefix(view, freshness, entries, settings).size, len(freshness.changed(files))
        return ContextWindow(
            used_tokens=used,
            max_tokens=limit,
            fill_pct=round(100 * used / limit, 1),
            qa_messages=2 * sum(entry.kind == "exchange" for entry in entries),
            file_contexts=len(files),
            stale_file_contexts=stale,
        )

    def stats(self, settings: MemorySettings) -> Totals:
        """Its totals."""
        counters = self._window.counters()
        return Totals(
            last_compaction=int(counters["compacted_at"] * 1000) or None,
            summaries_written=counters["summaries"],
            questions_answered=counters["questions"],
            invocations=counters["invocations"],
            keep_warms=counters["keep_warms"],
            last_touch_at=counters["touched_at"] or None,
            queue_depth=len(self.queue),
            cost_usd=round(counters["cost"], 6),
            input_tokens=counters["input_tokens"],
            output_tokens=counters["output_tokens"],
            cache_read_tokens=counters["cache_read_tokens"],
            cache_write_tokens=counters["cache_write_tokens"],
            context_window=self.context(settings, self.tree.walk()),
            index=snapshot.status if (snapshot := self.index.last()) else None,
        )

    def _ask_model(
        self, question: Question, snapshot: Snapshot, model: MeteredModel, settings: MemorySettings
    ) -> Answer:
        inquiry = Inquiry(question, self.tree, snapshot, settings)
        reason = "the model gave no answer within its turns, time and context"
        try:
            self.recall.answer(inquiry, question, snapshot, model, settings)
        except ModelError as error:
            log.warning("%s", error)
            reason = f"the model failed ({error})"
        finally:
            self.recall.spend(model, inquiry.usage)
        answer, usage = inquiry.answer, inquiry.usage
        answer.input_tokens, answer.output_tokens = usage.input_tokens, usage.output_tokens
        answer.cost_usd = model.cost(usage)
        if answer.answer:
            answer.model = model.name
            return answer
        answer.timed_out = question.left_s <= 0
        return self._quote(answer, question, self.index.refresh(), reason)

    def _quote(self, answer: Answer, question: Question, snapshot: Snapshot, reason: str) -> Answer:
        head = f"[excerpts, not a written answer: {reason}; ranked by {snapshot.status.ranking}]"
        room = question.max_tokens * CHARACTERS_PER_TOKEN - len(head) - TRAILER_CHARACTERS
        found = excerpts.gather(snapshot, question.text, room)
        answer.answer = f"{head}\n\n{found.text or 'Nothing in this workspace matches the question.'}"
        answer.files_read = len({source.path for source in found.sources})
        return answer


def _close(index: Index, window: Window) -> None:
    index.close()
    window.close()
