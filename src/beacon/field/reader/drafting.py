"""Fills in the fields that several kinds of record have."""

import re
from itertools import takewhile
from typing import Any

from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.positions import position_in
from beacon.field.reader.result import Draft
from beacon.field.reader.times import time_fields
from beacon.field.reader.tokens import word_at
from beacon.field.reader.words import LETTER_NAMES

DOUBTFUL = 0.6
_CLOCK_BESIDE = re.compile(r"^0\d[0-5]\d |,? (?:[012]\d[0-5]\d[A-Z]|[012]\d00)$")
_POSSESSIVE = re.compile(r"['’]s?$")
_PICKUP = frozenset({"pickup", "pick", "collect", "lz", "hlz", "hls", "pz", "helipad"})
_CORRECTIONS = frozenset({"correction", "corr", "scratch", "sorry", "mean", "meant", "disregard", "actually", "make"})


def put(draft: Draft, key: str, value: Any, *mentions: Mention) -> None:
    """Set a field, with the words that it came from."""
    draft.fields[key] = value
    draft.evidence[key] = sorted({mention.span for mention in mentions})
    if doubtful := next((m for m in mentions if m.role != "cue" and m.sureness < DOUBTFUL), None):
        warn(draft, f"{key} is a doubtful reading of {doubtful.text!r}: check it")


def warn(draft: Draft, warning: str | None) -> None:
    if warning and warning not in draft.warnings:
        draft.warnings.append(warning)


def is_corrected(earlier: Mention, later: Mention) -> bool:
    """Whether words such as "correction" or "make that" lead from one mention to the other."""
    before = [t.word for t in later.context[max(0, later.start - 14) : later.start] if t.start >= earlier.span[1]]
    marked = word_at(later.context, later.start - 1) == "*" and later.tokens[0].glued and later.role == "amount"
    return marked or "correction" in before or not _CORRECTIONS.isdisjoint(before[-8:])


def standing(cluster: Cluster, *roles: str) -> Mention | None:
    """The one mention that holds, where a record has room for one: a correction, else the one that fits best."""
    mentions = cluster.all(*roles)
    if len(mentions) > 1 and is_corrected(*mentions[-2:]):
        return mentions[-1]
    return cluster.best(*roles)


def name_of(mention: Mention) -> str:
    """A name as written; a grid in canonical form."""
    fields = next((dict(token.position.fields) for token in mention.tokens if token.position), {})
    name = _CLOCK_BESIDE.sub("", mention.text) if mention.role == "unit" else mention.text
    if mention.role == "item":
        name = _POSSESSIVE.sub("", name)
        spelt = list(takewhile(LETTER_NAMES.__contains__, name.lower().split()))
        if len(spelt) > 1:  # "jay pee eight" is JP eight
            name = " ".join(["".join(LETTER_NAMES[word].capitalize() for word in spelt), *name.split()[len(spelt) :]])
    return str(fields.get("grid") or name.replace("_", " ").strip(" ,;:-/|") or mention.text)


def put_name(draft: Draft, cluster: Cluster, role: str) -> None:
    if mention := standing(cluster, role):
        put(draft, role, name_of(mention), mention)


def put_location(draft: Draft, cluster: Cluster) -> None:
    put_name(draft, cluster, "place")
    chosen = standing(cluster, "loc")
    if not chosen:
        return
    pickups = [m for m in cluster.all("loc") if _PICKUP & {t.word for t in m.context[max(0, m.start - 5) : m.start]}]
    if cluster.topic == "medevac" and len(pickups) == 1 and not is_corrected(pickups[0], chosen):
        chosen = pickups[0]
    positions = {mention: position_in(mention.context, mention.start, mention.end) for mention in cluster.all("loc")}
    # A full reference beats the same place said again in short.
    if "grid" not in dict(positions[chosen].fields):
        full = (
            m for m, position in positions.items() if "grid" in dict(position.fields) and not is_corrected(m, chosen)
        )
        chosen = next(full, chosen)
    for key, value in positions[chosen].fields:
        put(draft, key, value, chosen)
    warn(draft, positions[chosen].warning)
    for other, position in positions.items():
        if position.fields != positions[chosen].fields and not is_corrected(other, chosen):
            warn(draft, f"the message also gives the location {other.text}: check which is meant")


def put_time(draft: Draft, cluster: Cluster) -> None:
    for mention in filter(None, [standing(cluster, "time"), *cluster.all("time")]):
        for key, value in time_fields(mention.context, mention.start, mention.end).items():
            put(draft, key, value, mention)
        if "time" in draft.fields:
            return
