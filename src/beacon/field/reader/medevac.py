"""A MEDEVAC draft from its mentions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from beacon.field.lettering import Lettering
from beacon.field.reader import labels
from beacon.field.reader.drafting import is_corrected, name_of, put, put_location, put_name, put_time, standing, warn
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.nine_line import decode
from beacon.field.reader.numerals import frequency
from beacon.field.reader.patients import put_patients
from beacon.field.reader.result import Draft
from beacon.field.reader.words import NUMBERS, POINTS

RADIO_MHZ = (1.5, 1000)
SURE = 0.65
LEAST = 0.52
_NOT_KNOWN = frozenset({"unk", "tbd", "tbc"})
# A colour after a letter describes the marking, and names none.
_COLOURS = frozenset({"red", "green", "yellow", "purple", "violet", "orange", "blue", "white", "pink"})
_RADIO_WORDS = frozenset({"freq", "frequency", "mhz", "khz", "fm", "vhf", "uhf", "net", "radio", "on", "2", "two"})
_FIELD_VALUES = {"no_equipment": "none", "no_marking": "none", "no_cbrn": "none", "other_marking": "other"}


def fill_medevac(draft: Draft, cluster: Cluster, lettering: Lettering) -> None:
    put_location(draft, cluster)
    put_time(draft, cluster)
    put_name(draft, cluster, "callsign")
    _put_frequency(draft, cluster)
    beside = (
        u for u in cluster.all("unit") for f in cluster.all("freq") if 0 <= max(f.start - u.end, u.start - f.end) <= 1
    )
    if "callsign" not in draft.fields and (unit := next(beside, None)):
        put(draft, "callsign", name_of(unit), unit)
    put_patients(draft, cluster, lettering)
    for key, line, roles in (("equipment", "line4", labels.EQUIPMENT), ("cbrn", "line9", labels.CONTAMINATION)):
        if said := _choices(draft, cluster, line, roles):
            chosen = [role for role in roles[1:] if role in said] or [roles[0]]
            put(draft, key, [_FIELD_VALUES.get(role, role) for role in chosen], *(said[role] for role in chosen))
    if said := _choices(draft, cluster, "line6", labels.SECURITY):
        worst = max(said, key=labels.SECURITY.index)
        put(draft, "security", worst, said[worst])
    if said := _choices(draft, cluster, "line7", labels.MARKINGS):
        first = min(said, key=lambda role: role == "no_marking")
        put(draft, "marking", _FIELD_VALUES.get(first, first), said[first])
    if injuries := cluster.all("injury"):
        draft.fields["injuries"] = ", ".join(dict.fromkeys(injury.text for injury in injuries))
        draft.evidence["injuries"] = [injury.span for injury in injuries]


def _put_frequency(draft: Draft, cluster: Cluster) -> None:
    mentions = [mention for mention in cluster.all("freq") if mention.sureness > SURE or _is_of_radio(mention)]
    # The primary frequency is given before its alternate.
    mention = (
        standing(cluster, "freq") if len(mentions) > 1 and is_corrected(*mentions[-2:]) else next(iter(mentions), None)
    )
    if not mention:
        return
    mention = _to_its_decimals(mention)
    megahertz = frequency(mention.tokens)
    if megahertz and any(token.word == "khz" for token in mention.context[mention.start : mention.end + 1]):
        megahertz = float("".join(filter(str.isdecimal, mention.words)) or 0) / 1000
    if not megahertz or not RADIO_MHZ[0] <= megahertz <= RADIO_MHZ[1]:
        warn(draft, f"{mention.text!r} is no frequency in MHz")
        return
    put(draft, "frequency", megahertz, mention)
    if megahertz != int(megahertz) and not {".", ",", *POINTS} & set(mention.words):
        warn(draft, f"the frequency {mention.text!r} came without its decimal point")


def _to_its_decimals(mention: Mention) -> Mention:
    """Speech-to-text breaks a frequency up with commas, and the tagger may stop at one: "4, 4, Decimal 50"."""
    words = [token.word for token in mention.context[mention.end : mention.end + 8]]
    run = list(takewhile(lambda word: word in (",", "-", *POINTS, *NUMBERS) or word.isdecimal(), words))
    while run and not (run[-1].isdecimal() or run[-1] in NUMBERS):
        run.pop()
    is_whole = not POINTS.union(".").isdisjoint(mention.words)
    return mention if is_whole or POINTS.isdisjoint(run) else replace(mention, end=mention.end + len(run))


def _is_of_radio(mention: Mention) -> bool:
    """A temperature has the shape of a frequency, so a doubtful one needs a word beside it that says so."""
    near = mention.context[max(0, mention.start - 3) : mention.end + 1]
    return any(token.word in _RADIO_WORDS for token in near)


def _choices(draft: Draft, cluster: Cluster, line: str, roles: Sequence[str]) -> dict[str, Mention]:
    """What is chosen for one line, and by which words. Words beat letters, and a correction beats both."""
    mentions = [m for m in cluster.all(line, *roles) if m.sureness > LEAST and _NOT_KNOWN.isdisjoint(m.words)]
    first = max((n for n in range(1, len(mentions)) if is_corrected(mentions[n - 1], mentions[n])), default=0)
    worded = {mention.role: mention for mention in mentions[first:] if mention.role != line}
    lettered: dict[str, Mention] = {}
    for mention in (mention for mention in mentions[first:] if mention.role == line):
        codes, unknown = decode(line, mention.tokens, "us")
        lettered |= {role: mention for role, _ in codes}
        if unknown and not worded:
            warn(draft, f"line {line[-1]} has no letter {unknown[0]}")
    if lettered or any(mention.sureness > SURE for mention in worded.values()):
        worded = {
            role: m for role, m in worded.items() if m.sureness > SURE and not (lettered and set(m.words) <= _COLOURS)
        }
    if worded.keys() <= lettered.keys():
        return lettered | worded
    if lettered and not lettered.keys() & worded.keys():
        warn(draft, f"the letter and the words of line {line[-1]} disagree; the words were taken")
    return worded
