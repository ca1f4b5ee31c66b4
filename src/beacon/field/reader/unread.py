"""Finds the sentences that seem to carry news and went into no record."""

import re
from collections.abc import Iterator, Sequence

from beacon.field.reader import labels
from beacon.field.reader.mentions import Mention
from beacon.field.reader.remarks import sentences
from beacon.field.reader.result import Reading, Span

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
# A mention that is this likely to be asserted, and is in no record, is shown to a person.
SUSPECT = 0.25


def unread(text: str, reading: Reading, mentions: Sequence[Mention], strange: Sequence[Span]) -> list[Span]:
    """`strange` has the words that the tagger does not know at all, such as those of another language."""
    used = [span for draft in reading.records for spans in draft.evidence.values() for span in spans]
    suspects = [mention.span for mention in mentions if _is_lost(mention, reading, used)]
    if not any(draft.kind in ("medevac", "query") for draft in reading.records):
        excused = used + [
            sentence for sentence in sentences(text) if any(_within(r.span, sentence) for r in reading.references)
        ]
        suspects += [sign for sign in _casualty_signs(text) if not any(_within(sign, span) for span in excused)]
    if len(strange) > 1 and sum(end - start for start, end in strange) > len(text) * (0.5 if reading.records else 0.3):
        suspects += strange
    return [
        sentence for sentence in sentences(text) if any(sentence[0] <= start < sentence[1] for start, _ in suspects)
    ]


def _is_lost(mention: Mention, reading: Reading, used: list[Span]) -> bool:
    if mention.asserted < SUSPECT or any(_within(mention.span, span) for span in used):
        return False
    if mention.role in ("cue", *labels.CASUALTY_ROLES):
        told = any(draft.kind == "medevac" for draft in reading.records)
        return not (reading.records if mention.role == "cue" else told)
    warned = any(draft.warnings for draft in reading.records)
    return mention.role in ("loc", "amount", "item", *labels.MISSIONS) and not (mention.role == "loc" and warned)


def _casualty_signs(text: str) -> Iterator[Span]:
    """Words of a casualty that nothing in their own clause denies. This net does not depend on the tagger."""
    for sign in _CASUALTY.finditer(text):
        before = _CLAUSE_END.split(text[max(0, sign.start() - 40) : sign.start()])[-1]
        denied_after = re.match(r"(?i)[ :=-]{1,4}(?:none|nil|0|zero|negative)\b", text[sign.end() : sign.end() + 14])
        if not _DENIAL.search(before) and not denied_after:
            yield sign.span()


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] < outer[1]
