"""A change of precedence ("upgrade to urgent", "patient is now urgent") moves patients, and drops none."""

import re
from dataclasses import dataclass
from typing import Self

from beacon.field.forms import Medevac
from beacon.field.forms.medevac import NATIONALITY, PATIENT_TYPE, PRECEDENCE
from beacon.field.intake.messages import MAX_CHARACTERS
from beacon.field.log.payloads import Statement
from beacon.field.reader.result import Draft
from beacon.field.reader.words import NUMBERS

_PRESSING = ("urgent_surgical", "urgent", "priority", "routine", "convenience")
_GRADE = r"(?:urgent|priority|routine|convenience|cat(?:egory)? [abc])\b"
_ONE = r"(?:patient|casualty|pt|he|she)\b"
_SOME_OF = r"(?:all |\w{1,8} of )?(?:the |our |my )?"
_SUBJECT = rf"\b{_SOME_OF}(?:{_ONE}|(?:patients|casualties|they|both|med[ei]vac|casevac|precedence)\b)"
_IS_NOW = re.compile(rf"(?i){_SUBJECT}[^.!?\n]{{0,50}}?\b(?:now (?:an? )?{_GRADE}|{_GRADE}(?: surgical)? now\b)")
_ORDER = re.compile(rf"(?i)\b(?:up|down)grad(?:e|ed|ing) (?:the |our |my )?(?=(\w{{0,12}}))[^.!?\n]{{0,50}}?\b{_GRADE}")
_SINGULAR = re.compile(rf"(?i)\b(?:{_ONE}|him\b|her\b|one of\b)")
_FEW = r"(?:\d|an?|one|two|three|four|five)"
_COUNTED = re.compile(rf"(?i)(?<!grade )\b{_FEW} (?:patient|casualty|wounded|injured|wia)\b")
_ANOTHER = re.compile(
    rf"(?i)\b(?:another|other|second|2nd|third|3rd|additional|also|plus|as well|too|{_FEW} more"
    r"|new(?! grid| h?lz| hls| pz| pick| freq))\b(?! (?:one|request|med[ei]vac)\b)"
)


@dataclass(frozen=True)
class Regrading:
    """What a message's words say of a change of precedence."""

    patients: int | None
    """How many it moves, where the words tell."""
    tells_of_another: bool
    """The message may also bring a new casualty."""

    @classmethod
    def within(cls, text: str, draft: Draft, *, corrects: bool) -> Self | None:
        """None if the draft has no precedence, or the text speaks of no change of it."""
        if {*draft.fields, *draft.uncounted}.isdisjoint(PRECEDENCE):
            return None
        order = _ORDER.search(text)
        if not (words := order or _IS_NOW.search(text)):
            return None
        word = order[1].lower() if order else ""
        patients = int(word) if word.isdecimal() else NUMBERS.get(word, 1 if _SINGULAR.search(text) else None)
        return cls(patients, bool(_ANOTHER.search(text)) or not (corrects or _is_of_known_patients(text, draft, words)))

    def applied(self, change: Statement, request: Medevac, *, may_grow: bool) -> Statement | None:
        """The change as it holds for this request; none where it is unclear which patients are meant."""
        total, held = request.total(), request.counts(PRECEDENCE)
        moved = change.fields.get("patients") or self.patients
        sorts = [sort for sort in PRECEDENCE if change.fields.get(sort) or sort in change.uncounted]
        fields = dict(change.fields)
        if "injuries" in fields and request.injuries:
            both = dict.fromkeys([*request.injuries.split(", "), *fields["injuries"].split(", ")])
            fields["injuries"] = ", ".join(both)[:MAX_CHARACTERS]
        if not total or moved == total or (moved and moved > total and may_grow):
            return change.model_copy(update={"fields": fields})
        if len(sorts) != 1:
            return None
        (sort,) = sorts
        if not moved:
            lowers_some = len(held) > 1 and any(_PRESSING.index(old) < _PRESSING.index(sort) for old in held)
            return None if lowers_some else change.model_copy(update={"fields": fields})
        counts_others = not {*PATIENT_TYPE, *NATIONALITY}.isdisjoint([*fields, *change.uncounted])
        if moved > total or len(held) > 1 or counts_others or fields.get(sort, moved) != moved:
            return None
        counts = held if sort in held else {old: size - moved for old, size in held.items() if size > moved}
        fields |= {"patients": total, sort: moved} | counts
        return Statement(kind=change.kind, fields=fields, evidence=change.uncounted | change.evidence)


def _is_of_known_patients(text: str, draft: Draft, words: re.Match[str]) -> bool:
    """Not in "a driver fell, he is now urgent", where the message brings its own patient."""
    subject = re.search(_SUBJECT, text[: words.start()], re.IGNORECASE) or words
    people, injuries = (draft.evidence.get(name, []) for name in ("patients", "injuries"))
    named_apart = len(people) > 1 and draft.fields.get("patients") != 1
    return not (named_apart or _COUNTED.search(text) or any(end <= subject.start() for _, end in [*people, *injuries]))
