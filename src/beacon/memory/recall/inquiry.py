"""One question put to the model: the tool loop, the checks on its answer, and what is kept of it."""

import json
import re
import time
from dataclasses import replace

from beacon.core.errors import TooLarge
from beacon.core.models.model import Chat
from beacon.core.models.turns import Turn, Usage
from beacon.memory import excerpts
from beacon.memory.answer import GRACE_S, Answer, Question
from beacon.memory.index.index import Snapshot
from beacon.memory.index.words import symbols_in
from beacon.memory.recall import borrowing, citations, prompt, tools
from beacon.memory.recall.evidence import Evidence, Freshness
from beacon.memory.recall.meter import MeteredModel
from beacon.memory.recall.prompt import CHARACTERS_PER_TOKEN, Prefix, tokens
from beacon.memory.recall.window import Entry
from beacon.memory.repo.tree import Tree
from beacon.memory.settings import MemorySettings

EXCERPT_TOKENS = 3000
SPARE_TOKENS = 64
"""Kept free for the remarks below."""
LOOK_FIRST = "That answer cites nothing that you were shown. Look with the tools first, then answer with path:line."
LAST_TURN = "\n[This is your last turn: answer now, with no tool.]"


class Inquiry:
    """`answer` is the account so far, so that what was spent is known even if the model then fails."""

    def __init__(self, question: Question, tree: Tree, snapshot: Snapshot, settings: MemorySettings) -> None:
        self.answer = Answer()
        self.usage = Usage()
        self._question = question
        self._snapshot = snapshot
        self._settings = settings
        self._evidence = Evidence(tree, snapshot.view)
        self._as_of = time.time_ns()
        self._room = 0

    def send(self, chat: Chat, said: str | dict[str, str]) -> Turn:
        """Take a turn at this question's expense."""
        turn = chat.send(said)
        self.usage += turn.usage
        return turn

    def run(self, model: MeteredModel, prefix: Prefix, changed: set[str], limit: int) -> Entry | None:
        """Fill in the answer, which stays blank if the model gives none. Returns what is worth keeping."""
        question = self._question
        self._room = limit - prefix.size - SPARE_TOKENS
        prefix = self._making_room(prefix, changed)
        budget = min(EXCERPT_TOKENS, (self._room - tokens(question.text)) // 3)
        found = excerpts.gather(self._snapshot, question.text, budget * CHARACTERS_PER_TOKEN)
        for source in found.sources:
            self._evidence.saw(source)
        known = {path for entry in prefix.entries if entry.kind != "exchange" for path in entry.sources}
        cold = self._settings.memory_force_explore_when_cold and not (found.sources and found.sources[0].path in known)
        chat = model.chat(
            prefix.instructions, question.max_tokens, question.left_s + GRACE_S, prefix.tools, prefix.turns()
        )
        turn = self._converse(chat, self._opening(changed, found.text), cold)
        self.answer.files_read = len(self._evidence.files)
        return self._check(turn, prefix) if turn else None

    def _opening(self, changed: set[str], found: str) -> str:
        question = self._question
        return prompt.question(question.text, changed, found, question.max_tokens, max(question.left_s, 1))

    def _making_room(self, prefix: Prefix, changed: set[str]) -> Prefix:
        """Leave the oldest entries out of this request, if compaction has not left enough for the question."""
        while self._room < tokens(self._opening(changed, "")) + SPARE_TOKENS:
            if not prefix.entries:
                raise TooLarge("the question does not fit the model's context: shorten it, or raise MAX_CONTEXT_TOKENS")
            shorter = replace(prefix, entries=prefix.entries[1:])
            self._room += prefix.size - shorter.size
            prefix = shorter
        return prefix

    def _converse(self, chat: Chat, opening: str, cold: bool) -> Turn | None:
        said: str | dict[str, str] = opening
        for left in reversed(range(self._settings.memory_max_iterations)):
            self._room -= tokens(*([said] if isinstance(said, str) else said.values()))
            if self._room < -SPARE_TOKENS:
                break
            turn = self.send(chat, said)
            self._room -= tokens(turn.text, *(call.name + json.dumps(call.arguments) for call in turn.calls))
            is_last = turn.cut_off or not left or self._question.left_s <= 0
            if not turn.calls:
                if is_last or not cold or self._room < 0 or citations.check(turn.text, self._evidence.view).good:
                    return turn
                said = LOOK_FIRST
            elif is_last:
                break
            else:
                said = self._results(turn, last=left == 1)
            cold = False
        return None

    def _results(self, turn: Turn, last: bool) -> dict[str, str]:
        # Half of what is free, so that a long file leaves room to look at another.
        share = max(self._room, 0) * CHARACTERS_PER_TOKEN // (2 * len(turn.calls))
        results = {call.id: tools.run(call, self._evidence, share) for call in turn.calls}
        self.answer.tool_calls += len(turn.calls)
        if last or self._room < 4 * SPARE_TOKENS:
            results[turn.calls[-1].id] += LAST_TURN
        return results

    def _check(self, turn: Turn, prefix: Prefix) -> Entry | None:
        evidence, view = self._evidence, self._evidence.view
        named = citations.named_files(turn.text, view)
        given = [self._question.text, *(source.text for source in evidence.files.values())]
        evidence.inherit(borrowing.behind(turn.text, view, prefix, prefix.entries, given))
        for source in filter(None, map(prefix.read, sorted(named | evidence.digests.keys()))):
            evidence.saw(source)
        notes = []
        good, faults = citations.check(turn.text, view)
        if not (good or self.answer.tool_calls):
            evidence.saw_listing()  # It may rest on the list of files in the instructions.
        if faults:
            notes.append(f"[unverified citations: {'; '.join(faults)}]")
        if moved := Freshness(view, {}).changed(evidence.digests):
            notes.append(f"[changed while this was answered, so ask again: {', '.join(moved)}]")
        if turn.cut_off:
            notes.append(f"[cut off at {self._question.max_tokens} tokens: raise max_answer_tokens for the rest]")
        text = "\n\n".join([turn.text, *notes]) if turn.text else ""
        self.answer = self.answer.model_copy(update={"answer": text, "bad_citations": faults, "cut_off": turn.cut_off})
        if moved or turn.cut_off or evidence.saw_git:
            return None
        searches = evidence.searches | {rf"\b{re.escape(name)}\b" for name in symbols_in(self._question.text)}
        asked, said = (citations.without_quotes(part, evidence.files.values()) for part in (self._question.text, text))
        return Entry("exchange", asked, said, evidence.digests, frozenset(searches), self._as_of)
