"""What a model may look up while it reads one message, and whether its answer keeps to what it found."""

import re
from collections.abc import Callable

from beacon.field.agent.figures import unsupported_figures
from beacon.field.agent.grounding import Unfounded
from beacon.field.forms import Form
from beacon.field.forms.base import phrase
from beacon.field.intake.messages import MAX_CHARACTERS
from beacon.field.tools.questions import Answer, Questions

MOST_RECORDS = 20

_CITATION = re.compile(r"\[(\d{1,4}(?:, ?\d{1,4})*)\]")


class Lookups:
    """Passages are numbered as they are handed out, so that the model cites by number and code writes the source."""

    def __init__(self, questions: Questions, status: Callable[[], str]) -> None:
        self._questions = questions
        self._status = status
        self._results: list[str] = []
        self._passages: list[str] = []
        self._has_facts = False

    @property
    def made(self) -> bool:
        """Whether anything has been looked up."""
        return bool(self._results)

    def status(self) -> str:
        """How the node stands."""
        return self._told(self._status(), is_fact=True)

    def answer(self, question: Form) -> str:
        """Code's answer to a question, in words for the model."""
        answer = self._questions.answer(question)
        if answer.question.get("about") != "doctrine":
            return self._told(_with_records(answer), is_fact=True)
        lines = []
        for passage in answer.passages:
            self._passages.append(passage.citation)
            lines.append(f"[{len(self._passages)}] {self._passages[-1]}: {passage.text}")
        return self._told("\n".join(lines) or "Not found: no passage answers this.", is_fact=bool(lines))

    def checked(self, text: str, message: str) -> str:
        """The model's answer with its sources, unless it says more than it was told."""
        if len(text) > MAX_CHARACTERS:
            raise Unfounded(f"it is longer than the limit of {MAX_CHARACTERS:,} characters")
        if self.made and not self._has_facts:
            raise Unfounded("the library has no passage for it")
        cited = sorted({int(number) for numbers in _CITATION.findall(text) for number in numbers.split(",")})
        if unknown := [number for number in cited if not 0 < number <= len(self._passages)]:
            raise Unfounded(f"it cites [{unknown[0]}], which is no passage")
        if figures := unsupported_figures(_CITATION.sub("", text), "\n".join([message, *self._results])):
            raise Unfounded(f"it gives {', '.join(figures[:5])}, which it was not told")
        if self._passages and not cited:
            return f"{text}\nIt cites no passage. It was given: {'; '.join(dict.fromkeys(self._passages))}."
        return phrase(text, *(f"[{number}] {self._passages[number - 1]}" for number in cited), separator="\n")

    def _told(self, result: str, is_fact: bool) -> str:
        self._results.append(result)
        self._has_facts |= is_fact
        return result


def _with_records(answer: Answer) -> str:
    """A spoken answer names only a few records, and briefly. A model can weigh more."""
    details = (f"{r.short_id} {r.kind} {r.stage or r.status}: {r.fields}" for r in answer.records[:MOST_RECORDS])
    return phrase(answer.text, *(detail[:600] for detail in details), separator="\n")
