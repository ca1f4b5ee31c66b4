"""What a message says about earlier ones."""

import re
from collections.abc import Iterator, Sequence

from beacon.field.reader.drafting import name_of
from beacon.field.reader.labels import ACTS, PRECEDENCES
from beacon.field.reader.mentions import Mention
from beacon.field.reader.result import Draft, Reference, Span
from beacon.field.reader.sentences import sentences_around
from beacon.field.reader.tokens import word_at

_SITE = r"(?:pick.?up(?: site| point| grid)?|h?lz|hls|pz)"
_KINDS = (
    ("medevac", r"med[ei]?.?vac|casevac|evac|dust.?off|(?:9|nine).?line|casualt|patient|bird|ambulance|helo"),
    ("medevac", rf"lines? \d|\b{_SITE}\b"),
    ("fires", r"fire mission|call for fire|\bcff\b|mission|fires\b|target|suppress|adjust|for effect"),
    ("reroute", r"route|detour"),
    ("consumption", r"logstat|suppl|order|demand"),
)
_LATER_LINES = re.compile(
    r"(?i)\b(?:lines? (?:6|six)\b.{0,12}(?:9|nine)\b|(?:remaining|rest of the|last four) lines)",
)
_CHANGE = re.compile(
    r"(?i)\b(?:correction|make (?:that|it)|scratch that|change lines?|(?:up|down)graded?"
    rf"|new {_SITE}|{_SITE} (?:has |is )?(?:moved|changed|now)"
    r"|(?:\w+ more|another) \w+,? (?:now )?(?:\w+ )?(?:in )?total)\b"
)
# What stands before "cancel" in a clause that cancels nothing: a denial, a condition, a plan or a question.
_UNMEANT = re.compile(
    r"(?i)(?:\b(?:not|never|dont|cannot|will|may|might|did|should|who|why)\b|n['’]t|['’]ll)(?: \w+){0,3} ?$"
    r"|\b(?:if|unless|in case|whether)\b"
)
_CANCELLATION = r"(?:cancel(?:l?ation)?\b(?! (?:the|my|our)\b))"
_EVACUATION = r"(?:med[ei]vac|casevac|evac|dust.?off|(?:9|nine).?line|bird|helo|helicopter|ambulance)\b"
_REINSTATES = re.compile(
    r"(?i)\b(?:(?:disregard|ignore|belay|cancel|scratch|withdraw|retract|forget|take back) "
    rf"(?:my|our|the|that)(?: last| previous| earlier)?(?: {_EVACUATION})? {_CANCELLATION}"
    rf"|(?:reinstate|(?:do not|don['’]?t) cancel|still (?:need|require|want)s?) (?:my|our|the|that) {_EVACUATION}"
    rf"|{_EVACUATION}(?: request)? (?:is )?(?:back on\b(?! \w)|reinstated|(?:still )?stands\b(?! by)"
    r"|still (?:needed|required)))"
)
_LIFTED = re.compile(r"(?i)\b(?:cancel|lift)(?:l?ed|ing)? (?:the |my |that )?$")
_OBJECT = re.compile(r"(?i)\w+ (?:the|our|my|that|check) (\w+(?: \w+)?)")
_THE_LAST = re.compile(r"(?i)(?:last|previous|earlier|request|call|message|report|one|above|first|second)\b")


def references(
    text: str, mentions: Sequence[Mention], drafts: Sequence[Draft], sender: Mention | None
) -> list[Reference]:
    """One for each act and kind, with the kind of record and the unit that it is about where the words tell."""
    found: dict[tuple[str, object], Reference] = {}
    pleas = [match.span() for match in _REINSTATES.finditer(text)]
    spoken_for = [mention for mention in mentions if mention.role == "unit" and _is_spoken_for(mention)]
    for act, span in [*_acts(text, mentions, drafts), *(("reinstates", plea) for plea in pleas)]:
        start, end = sentences_around(text, [span])
        if act != "reinstates" and any(first < span[1] and span[0] < last for first, last in pleas):
            continue
        # In "cancel the fire mission, we still need the bird" it is not the bird that is cancelled.
        start = max([start, *(last for _, last in pleas if last <= span[0])])
        stop = min([end, *(first for first, _ in pleas if first > span[0])])
        before, rest = text[start : span[0]], text[span[0] : stop]
        kind = _kind(rest) or _kind(before)
        named = (mention for mention in spoken_for if span[1] <= mention.span[0] < end)
        unit = name_of(speaker) if (speaker := next(named, sender)) else None
        if act == "amends":
            reference = Reference("amends", span, kind or (drafts[0].kind if drafts else None), unit)
        elif act == "check_fire" and not _LIFTED.search(before):
            reference = Reference("check_fire", span, "fires", unit)
        elif act == "cancels" and not _UNMEANT.search(before) and _cancels_a_report(rest, kind):
            reference = Reference("cancels", span, kind, unit)
        elif act == "reinstates" and not _UNMEANT.search(before) and "?" not in text[span[0] : end]:
            reference = Reference("reinstates", span, kind, unit)
        else:
            continue
        found.setdefault((act, span if act == "reinstates" else reference.kind), reference)
    return list(found.values())


def _acts(text: str, mentions: Sequence[Mention], drafts: Sequence[Draft]) -> Iterator[tuple[str, Span]]:
    yield from ((mention.role, mention.span) for mention in mentions if mention.role in ACTS)
    # A change with no value before it in this message can only be to an earlier one.
    if change := _CHANGE.search(text):
        values = (mention for mention in mentions if mention.role not in ("unit", "callsign", "cue", *ACTS))
        if all(mention.span[0] >= change.start() for mention in values):
            yield "amends", change.span()
    opening = {"grid", "partial_grid", "lat", *PRECEDENCES}
    is_fragment = any(draft.kind == "medevac" and not opening & draft.fields.keys() for draft in drafts)
    if is_fragment and (later_lines := _LATER_LINES.search(text)):
        yield "amends", later_lines.span()


def _kind(words: str) -> str | None:
    return next((kind for kind, pattern in _KINDS if re.search(pattern, words, re.IGNORECASE)), None)


def _cancels_a_report(words: str, kind: str | None) -> bool:
    """Not "the patrol", "the check fire" or "the cancellation", which are no records."""
    thing = _OBJECT.match(words)
    if not thing:
        return True
    return bool(_kind(thing[1]) or _THE_LAST.match(thing[1]) or (kind and not re.search(r"(?i)cancel|fire", thing[1])))


def _is_spoken_for(unit: Mention) -> bool:
    return word_at(unit.context, unit.start - 1) in ("for", "from")
