"""Fills in the fields that several kinds of record have."""

from typing import Any

from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.positions import position_in
from beacon.field.reader.result import Draft
from beacon.field.reader.times import time_fields
from beacon.field.reader.tokens import word_at

DOUBTFUL = 0.6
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
    between = later.context[max(0, later.start - 8) : later.start]
    marked = word_at(later.context, later.start - 1) == "*" and later.tokens[0].glued and later.role == "amount"
    return marked or any(token.word in _CORRECTIONS and token.start >= earlier.span[1] for token in between)


def standing(cluster: Cluster, *roles: str) -> Mention | None:
    """The one mention that holds, where a record has room for one: a correction, else the one that fits best."""
    mentions = cluster.all(*roles)
    if len(mentions) > 1 and is_corrected(*mentions[-2:]):
        return mentions[-1]
    return cluster.best(*roles)


def name_of(mention: Mention) -> str:
    """A name as written; a grid in canonical form."""
    fields = next((dict(token.position.fields) for token in mention.tokens if token.position), {})
    return str(fields.get("grid") or mention.text.replace("_", " ").strip(" ,;:-/|"))


def put_name(draft: Draft, cluster: Cluster, role: str) -> None:
    if mention := standing(cluster, role):
        put(draft, role, name_of(mention), mention)


def put_location(draft: Draft, cluster: Cluster) -> None:
    put_name(draft, cluster, "place")
    chosen = standing(cluster, "loc")
    if not chosen:
        return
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
