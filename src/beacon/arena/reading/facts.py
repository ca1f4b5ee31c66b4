"""Passages as single facts: by a language model if there is one, else by sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice

from pydantic import BaseModel
from rapidfuzz import fuzz

from beacon.arena.asking import Asker, asking
from beacon.arena.judges.base import in_parallel
from beacon.arena.observations import MAX_OBSERVATIONS, Observation, now, require_room
from beacon.arena.reading.prose import Passage, sentences_in
from beacon.arena.settings import ArenaSettings
from beacon.arena.tendencies import Line

EXTRACT = (
    "List the facts that the text gives about its writer or subject: what they did, chose, felt or said. Each fact "
    "is one short sentence that stands alone and interprets nothing. Copy the words of the text that show it as its "
    "quote. Leave out questions."
)
REQUEST_CHARACTERS = 2000
# How nearly a quote must match the text, out of 100.
QUOTED = 90


class Fact(BaseModel):
    fact: Line
    quote: Line


class Extracted(BaseModel):
    facts: list[Fact]


@dataclass(frozen=True)
class Facts:
    """Observations, and what made them."""

    observations: list[Observation]
    engine: str
    dropped: list[str] = field(default_factory=list)
    """What the model said and the text does not bear out."""


def facts_in(passages: Sequence[Passage], source: str, settings: ArenaSettings) -> Facts:
    """The observations of some passages, in their order."""
    require_room(sum(passage.fact for passage in passages), source)
    if all(passage.fact for passage in passages):
        return Facts([_observation(passage.text, passage, source) for passage in passages], "rows")
    if not settings.uses_a_model:
        sentences = (
            (text, each) for each in passages for text in ([each.text] if each.fact else sentences_in(each.text))
        )
        found = list(islice(sentences, MAX_OBSERVATIONS + 1))
        require_room(len(found), source)
        return Facts([_observation(text, passage, source) for text, passage in found], "sentences")
    requests = list(enumerate(_requests(passages)))
    with asking(settings) as asker:
        replies = dict(in_parallel(lambda each: (each[0], _extract(asker, each[1])), requests, settings.arena_parallel))
    facts = Facts([], str(settings.endpoint))
    for number, passage in requests:
        for fact in replies[number]:
            if passage.fact:
                facts.observations.append(_observation(fact.fact, passage, source))
            elif _is_quoted(fact, passage):
                facts.observations.append(_observation(fact.fact, passage, source, quote=fact.quote))
            else:
                facts.dropped.append(fact.fact)
    return facts


def _extract(asker: Asker, passage: Passage) -> list[Fact]:
    if passage.fact:
        return [Fact(fact=passage.text, quote=passage.text)]

    def fault_in(reply: Extracted) -> str | None:
        invented = sum(not _is_quoted(fact, passage) for fact in reply.facts)
        return "most of its quotes are not in the text" if 2 * invented > len(reply.facts) else None

    return asker.ask(EXTRACT, {"text": passage.text}, Extracted, fault_in).facts


def _is_quoted(fact: Fact, passage: Passage) -> bool:
    quote, text = fact.quote.casefold(), passage.text.casefold()
    likeness = fuzz.partial_ratio if len(quote) <= len(text) else fuzz.ratio
    return bool(fact.fact) and len(quote) >= min(len(text), 8) and likeness(quote, text) >= QUOTED


def _requests(passages: Sequence[Passage]) -> Iterator[Passage]:
    """Neighbours with the same date and tags go together, cut between sentences to a size that a small model takes."""
    for tags, run in groupby(passages, lambda passage: replace(passage, text="")):
        if tags.fact:
            yield from run
            continue
        text = ""
        for sentence in (sentence for passage in run for sentence in sentences_in(passage.text)):
            if len(text) + len(sentence) > REQUEST_CHARACTERS:
                yield replace(tags, text=text)
                text = ""
            text = f"{text} {sentence}".lstrip()
        if text:
            yield replace(tags, text=text)


def _observation(text: str, passage: Passage, source: str, **metadata: str) -> Observation:
    return Observation(
        content=text,
        source_id=passage.source or source,
        timestamp=passage.timestamp or now(),
        context=passage.context,
        label=passage.label,
        metadata=metadata,
    )
