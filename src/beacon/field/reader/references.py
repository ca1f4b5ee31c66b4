"""Who sent a message, and what it says about earlier ones."""

import re
from collections.abc import Sequence

from beacon.field.reader.drafting import name_of
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.remarks import sentences_around
from beacon.field.reader.result import Draft, Reference
from beacon.field.reader.tokens import word_at

_KINDS = (
    ("medevac", r"med[ei]?.?vac|casevac|evac|dust.?off|(?:9|nine).?line|casualt|patient|bird|ambulance|helo|lines? \d"),
    ("fires", r"fire mission|call for fire|\bcff\b|mission|fires\b|target|suppress|adjust|for effect"),
    ("reroute", r"route|detour"),
    ("consumption", r"logstat|suppl|order|demand"),
)
_LATER_LINES = re.compile(
    r"\b(?:lines? (?:6|six)\b.{0,12}(?:9|nine)\b|(?:remaining|rest of the|last four) lines)", re.IGNORECASE
)


def sender_of(mentions: Sequence[Mention], clusters: Sequence[Cluster]) -> Mention | None:
    """The unit after "this is" or before "here", else the first that the message is about."""
    units = [mention for mention in mentions if mention.role == "unit"]

    def announced(unit: Mention) -> bool:
        before = [token.word for token in unit.context[max(0, unit.start - 3) : unit.start] if not token.is_mark]
        after = word_at(unit.context, unit.end)
        opens = before[-1:] == ["from"] and unit.start <= 4
        return before[-2:] == ["this", "is"] or before[-1:] == ["de"] or opens or after in ("here", "sends", "calling")

    asked_about = [m for cluster in clusters if cluster.topic.startswith(("query", "forecast")) for m in cluster.core]
    about = [m for m in mentions if m.role in ("unit", "callsign") and m.asserted > 0.5 and m not in asked_about]
    alone = units if len({unit.text.lower() for unit in units}) == 1 and units[0].start == 0 else []
    return next(iter([*filter(announced, units), *about, *(m for m in alone if m not in asked_about)]), None)


def references(
    text: str, mentions: Sequence[Mention], drafts: Sequence[Draft], sender: Mention | None
) -> list[Reference]:
    """One for each act, with the kind of record and the unit that it is about where the words tell."""
    found: dict[tuple[str, str | None], Reference] = {}
    for mention in mentions:
        if mention.role in ("amends", "cancels", "check_fire"):
            reference = _reference(text, mention, mentions, drafts, sender)
            found.setdefault((reference.act, reference.kind), reference)
    later_lines = _LATER_LINES.search(text)
    fragment = next(
        (d for d in drafts if d.kind == "medevac" and not {"grid", "partial_grid", "lat"} & d.fields.keys()), None
    )
    if later_lines and fragment and not fragment.fields.keys() & {"urgent", "urgent_surgical", "priority", "routine"}:
        found.setdefault(
            ("amends", "medevac"), Reference("amends", later_lines.span(), "medevac", fragment.fields.get("unit"))
        )
    return list(found.values())


def _reference(
    text: str, act: Mention, mentions: Sequence[Mention], drafts: Sequence[Draft], sender: Mention | None
) -> Reference:
    start, end = sentences_around(text, [act.span])
    named = (
        m
        for m in mentions
        if m.role == "unit" and act.span[1] <= m.span[0] < end and word_at(m.context, m.start - 1) in ("for", "from")
    )
    unit = next(named, sender)
    name = name_of(unit) if unit else None
    if act.role == "check_fire":
        return Reference("check_fire", act.span, "fires", name)
    places = (text[act.span[0] : end], text[start:end])
    kind = next((kind for place in places for kind, words in _KINDS if re.search(words, place, re.IGNORECASE)), None)
    if act.role == "amends":
        return Reference("amends", act.span, drafts[0].kind if drafts else kind, name)
    return Reference("cancels", act.span, kind, name)
