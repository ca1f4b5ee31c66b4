"""One message before a model: its tool calls become drafts, as far as the message bears them out. Nothing is stored."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from string import Template
from typing import Any, Protocol

from beacon.core.models.model import Chat
from beacon.core.models.turns import Call, ModelError, Turn
from beacon.core.text import counted
from beacon.field.agent import wording
from beacon.field.agent.grounding import Source, Unfounded
from beacon.field.agent.lookups import Lookups
from beacon.field.agent.tools import GET_STATUS, KIND_OF_TOOL, SEARCH_LIBRARY
from beacon.field.agent.trace import StepKind, arguments_said
from beacon.field.forms import FORMS, QUESTIONS, salvage
from beacon.field.forms.base import phrase
from beacon.field.lettering import Lettering
from beacon.field.reader.result import Draft

MOST_TURNS = 6

_LINE_3: Mapping[Lettering, str] = {
    "us": "A urgent, B urgent surgical, C priority, D routine, E convenience",
    "nato": "A urgent, B priority, C routine",
}


class Note(Protocol):
    """Adds a step to the trace."""

    def __call__(self, kind: StepKind, text: str, *, tool: str | None = None) -> None: ...


@dataclass
class Findings:
    """What a model made of a message."""

    drafts: list[Draft] = field(default_factory=list)
    questions: list[Draft] = field(default_factory=list)
    answer: str | None = None
    warnings: list[str] = field(default_factory=list)


def prompt(name: str) -> tuple[str, str]:
    """A prompt file's version and text."""
    heading, _, text = (files("beacon.field.agent") / name).read_text(encoding="utf-8").partition("\n")
    return heading.removeprefix("<!-- ").partition(":")[0], text.strip()


def instructions(lettering: Lettering) -> str:
    """What the model is told before every message."""
    return Template(prompt("prompt.md")[1]).substitute(line_3=_LINE_3[lettering])


class Clerk:
    """Talks with the model until it has no new call to make."""

    def __init__(self, chat: Chat, source: Source, lookups: Lookups, note: Note) -> None:
        self._chat = chat
        self._source = source
        self._lookups = lookups
        self._note = note
        self._findings = Findings()
        self._results: dict[str, str] = {}
        self._broken = False

    def consult(self, opening: str) -> Findings:
        """A failure after some calls were taken costs only what might have followed."""
        findings = self._findings
        try:
            self._talk(opening)
        except ModelError as error:
            if not (findings.drafts or findings.questions):
                raise
            findings.warnings.append(f"the model did not finish, so check the message for more: {error}")
        finally:
            if (usage := self._chat.usage).requests:
                spent = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
                self._note("REASONING", f"prompt {prompt('prompt.md')[0]}: {counted(usage.requests, 'turn')}, {spent}")
        return findings

    def _talk(self, opening: str) -> None:
        said: str | dict[str, str] = opening
        for _ in range(MOST_TURNS):
            turn = self._chat.send(said)
            if turn.thinking:
                self._note("REASONING", turn.thinking)
            known = len(self._results)
            said = {call.id: self._result(call) for call in turn.calls}
            if len(self._results) == known:
                return self._conclude(turn)
            self._broken = any(call.arguments is None for call in turn.calls)
        raise ModelError(f"the model was still calling tools after {MOST_TURNS} turns: try a larger model")

    def _conclude(self, turn: Turn) -> None:
        findings, message = self._findings, self._source.text
        if self._broken or "<tool_call>" in turn.text:
            raise ModelError("the model's tool call was not valid JSON: try again, or choose a larger model")
        if turn.calls or turn.text.rstrip(".").casefold() == "done":
            return
        # What a model says about a report or an order is no answer, and may claim what it never did.
        if not (self._lookups.made or (wording.asks(message) and not self._results)):
            self._note("REASONING", turn.text)
            return
        try:
            findings.answer = self._lookups.checked(turn.text, message)
        except Unfounded as error:
            findings.warnings.append(f"the model's answer is withheld: {error}")
            self._note("REASONING", f"withheld: {turn.text}")

    def _result(self, call: Call) -> str:
        """A call that is made again is not run again."""
        key = json.dumps([call.name, call.arguments], sort_keys=True)
        if key not in self._results:
            try:
                self._results[key] = self._run(call)
            except Unfounded as error:
                self._results[key] = f"Refused: {error}."
                refusal = f"the model's call of {call.name!r:.60} was refused: {error}"
                self._findings.warnings.append(refusal)
                self._note("TOOL", refusal, tool=call.name if call.name in KIND_OF_TOOL else None)
        return self._results[key]

    def _run(self, call: Call) -> str:
        if call.arguments is None:
            raise Unfounded("its arguments are not a JSON object")
        if call.name == GET_STATUS:
            self._note("QUERY", f"{GET_STATUS}()", tool=GET_STATUS)
            return self._lookups.status()
        if call.name == SEARCH_LIBRARY:
            self._note("QUERY", f"{SEARCH_LIBRARY}({arguments_said(call.arguments)})", tool=SEARCH_LIBRARY)
            return self._ask("query", {"about": "doctrine", "text": call.arguments.get("query")})
        if call.name not in KIND_OF_TOOL:
            raise Unfounded("there is no such tool, and only a person can decide a request")
        kind = KIND_OF_TOOL[call.name]
        return self._ask(kind, call.arguments) if kind in QUESTIONS else self._draft(kind, call.arguments)

    def _ask(self, kind: str, arguments: Mapping[str, Any]) -> str:
        question, faults = salvage(kind, {name: value for name, value in arguments.items() if value})
        if question.stated() == {"about": "doctrine"}:
            question, _ = salvage(kind, {"about": "doctrine", "text": self._source.text})
        self._findings.questions.append(Draft(kind, question.stated()))
        return phrase(*faults, self._lookups.answer(question), separator="\n")

    def _draft(self, kind: str, arguments: Mapping[str, Any]) -> str:
        draft, drafts = self._source.ground(kind, arguments), self._findings.drafts
        # A model that corrects a call makes it again, with the same values and more.
        if not any(_is_part_of(draft, other) for other in drafts):
            drafts[:] = [*(other for other in drafts if not _is_part_of(other, draft)), draft]
        waits = FORMS[kind].needs_confirmation and "It waits for a person's decision."
        return phrase("Written down.", waits, *(f"Note: {warning}." for warning in draft.warnings))


def _is_part_of(draft: Draft, other: Draft) -> bool:
    return draft.kind == other.kind and all(other.fields.get(name) == value for name, value in draft.fields.items())
