"""What happens when nodes that cannot hear each other act on one record, and how operators are told."""

from collections.abc import Iterator
from itertools import combinations, product

from beacon.core.text import listed
from beacon.field.forms import Kind
from beacon.field.forms.base import words
from beacon.field.log.history import History, Step
from beacon.field.log.payloads import Amended, Decided, Payload, Retracted, Reviewed, Staged

_Clash = tuple[Step[Payload], Step[Payload], str]
"""Two events that disagree, and which of them stands."""


def prevailing_verdict(kind: Kind) -> str:
    """In doubt a casualty is fetched; in doubt nothing is fired and nobody is rerouted."""
    return "confirmed" if kind == "medevac" else "rejected"


def overruling(history: History, kind: Kind, retraction: Step[Retracted]) -> list[Step[Payload]]:
    """What kept a MEDEVAC going elsewhere while it was being retracted, and so voids the retraction."""
    return [step for step in _kept_going(history) if step.concurrent_with(retraction)] if kind == "medevac" else []


def conflicts(history: History, kind: Kind) -> list[str]:
    """The disagreements that no person has reviewed. The texts hold no values, for they reach the trigger lane."""
    if history.version < 3:
        return []
    reviews = history.of(Reviewed)
    unseen = (
        f"{_did(first)} while {_did(second)}: {outcome}"
        for first, second, outcome in _clashes(history, kind)
        if first.concurrent_with(second) and not any(review.saw(first) and review.saw(second) for review in reviews)
    )
    return list(dict.fromkeys(unseen))


def _clashes(history: History, kind: Kind) -> Iterator[_Clash]:
    for a, b in combinations(history.of(Decided), 2):
        same_matter = a.payload.of == b.payload.of == "request" or set(a.payload.covers) & set(b.payload.covers)
        if same_matter and a.payload.verdict != b.payload.verdict:
            yield a, b, f"it stays {prevailing_verdict(kind)}"
    for c, d in combinations(history.of(Staged), 2):
        if (c.payload.stage == "cancelled") != (d.payload.stage == "cancelled"):
            yield c, d, "it is not cancelled"
    for retraction, step in product(history.of(Retracted), _kept_going(history)):
        yield retraction, step, "it stands" if kind == "medevac" else "it is retracted"
    for ending, plea in product(_endings(history), history.of(Amended)):
        if plea.payload.reinstates:
            yield ending, plea, "ask the sender whether it is still needed"
    for e, f in combinations(history.of(Amended), 2):
        if names := [name for name, value in e.payload.fields.items() if f.payload.fields.get(name, value) != value]:
            yield e, f, f"they differ in {listed(names)}, where the edit by {f.content.by} is kept"


def _kept_going(history: History) -> list[Step[Payload]]:
    return [
        *(step for step in history.of(Decided) if step.payload.verdict == "confirmed"),
        *(step for step in history.of(Staged) if step.payload.stage != "cancelled"),
    ]


def _endings(history: History) -> list[Step[Payload]]:
    return [
        *(step for step in history.of(Decided) if (step.payload.verdict, step.payload.of) == ("rejected", "request")),
        *(step for step in history.of(Staged) if step.payload.stage == "cancelled"),
        *history.of(Retracted),
    ]


def _did(step: Step[Payload]) -> str:
    match step.payload:
        case Decided(verdict=verdict, of=matter):
            return f"{step.content.by} {verdict} {'it' if matter == 'request' else 'an amendment'}"
        case Staged(stage=stage):
            return f"{step.content.by} marked it {words(stage)}"
        case Retracted():
            return f"{step.content.by} retracted it"
        case Amended(reinstates=True):
            return "the sender took back the cancellation"
    return f"{step.content.by} edited it"
