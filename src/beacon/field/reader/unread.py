"""Finds the sentences that seem to carry news and went into no record."""

import re
from collections.abc import Iterable, Iterator, Sequence

from beacon.field.reader import labels
from beacon.field.reader.mentions import Mention
from beacon.field.reader.result import Reading, Span
from beacon.field.reader.sentences import sentences

_CASUALTY = re.compile(
    r"\b(?:wound(?:ed|s)?|injur\w+|casualt\w+|wia|kia|med[ei]vac|casevac|dustoff|bleeding|unconscious|unresponsive"
    r"|not breathing|man down|gunshot|gsw|hurt|(?:been|got|is|was) (?:shot|hit|stabbed)|amputat\w+|fractur\w+|cpr"
    r"|seizure|hypothermi\w+|heat ?stroke|drown\w+|mayday|patients?)\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:no|not|nil|none|nobody|no-?one|negative|zero|0|without|never"
    r"|if|in case|should|unless|cancel\w*|disregard)\b|n't\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,.;!?\n]| but ")
_DENIED_AFTER = re.compile(r"(?i)[ :=-]{1,4}(?:none|nil|0|zero|negative)\b")
# A mention that is this likely to be asserted, and is in no record, is shown to a person.
SUSPECT = 0.25


def unread(
    text: str, reading: Reading, mentions: Sequence[Mention], strange: Sequence[Span], left_out: Sequence[Span]
) -> list[Span]:
    """`strange` has the words that the tagger does not know at all, and `left_out` what was over a limit."""
    used = _covered(span for draft in reading.records for spans in draft.evidence.values() for span in spans)
    used |= _covered(reference.span for reference in reading.references if reference.act == "reinstates")
    roles = _missed_roles(reading)
    suspects = [m.span[0] for m in mentions if m.role in roles and m.asserted >= SUSPECT and m.span[0] not in used]
    if not any(draft.kind in ("medevac", "query") for draft in reading.records):
        about_earlier = [reference.span[0] for reference in reading.references if reference.act != "reinstates"]
        excused = used | _covered(_sentences_with(text, about_earlier))
        suspects += [sign for sign in _casualty_signs(text) if sign not in excused]
    if len(strange) > 1 and sum(end - start for start, end in strange) > len(text) * (0.5 if reading.records else 0.3):
        suspects += [start for start, _ in strange]
    return _sentences_with(text, {*suspects, *_covered(left_out)})


def _missed_roles(reading: Reading) -> set[str]:
    """The roles whose words are news that is lost, if they went into no record."""
    roles = {"amount", "item", *labels.MISSIONS}
    if not reading.records:
        roles.add("cue")
    if not any(draft.kind == "medevac" for draft in reading.records):
        roles.update(labels.CASUALTY_ROLES)
    if not any(draft.warnings for draft in reading.records):
        roles.add("loc")
    return roles


def _covered(spans: Iterable[Span]) -> set[int]:
    return {index for span in set(spans) for index in range(*span)}


def _sentences_with(text: str, places: Iterable[int]) -> list[Span]:
    wanted = set(places)
    return [span for span in sentences(text) if not wanted.isdisjoint(range(*span))] if wanted else []


def _casualty_signs(text: str) -> Iterator[int]:
    """Where words of a casualty stand that nothing in their own clause denies. This does not depend on the tagger."""
    for sign in _CASUALTY.finditer(text):
        before = _CLAUSE_END.split(text[max(0, sign.start() - 40) : sign.start()])[-1]
        if not _DENIAL.search(before) and not _DENIED_AFTER.match(text, sign.end()):
            yield sign.start()
