"""Decides which mentions make up each record."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from beacon.field.reader import labels
from beacon.field.reader.mentions import Cluster, Mention, Tagging

# Roles that only describe a record. Any other can be the reason why there is one.
DESCRIBING = frozenset({"unit", "loc", "place", "time", "route", "count", "uom", "period", "freq", "callsign"})
# A record has one of each of these, so two that differ speak for two records.
SINGLE = frozenset({"loc", "item", "class", "unit", "route", "time"})
CLASH = 1.0
SURE = 6.0
LEAST_PRESENT = 0.1

_ROLES_OF_KIND = {
    "medevac": ("loc", "place", "time", *labels.CASUALTY_ROLES),
    "consumption": ("time", *labels.SUPPLY_ROLES),
    "event": ("loc", "place", "time", "count", "route"),
    "fires": ("loc", "place", *labels.FIRES_ROLES),
    "reroute": labels.ROUTE_ROLES,
    "forecast": ("item", "class"),
    "query": (),
}


def group(tagging: Tagging) -> list[Cluster]:
    """Mentions that belong to one record only are its core; the shared ones then join each core they go with."""
    asserted = [mention for mention in tagging.mentions if mention.asserted > 0.5 and mention.role not in labels.ACTS]
    clusters = _clusters([mention for mention in asserted if mention.own > 0.5], asserted, tagging)
    left_out = [
        mention
        for mention in asserted
        if mention.role not in DESCRIBING and not any(mention in cluster.firmness for cluster in clusters)
    ]
    clusters += _clusters(left_out, asserted, tagging)
    return sorted(clusters, key=lambda cluster: cluster.core[0].start)


def fits(role: str, topic: str) -> bool:
    """Whether a record of this topic has any use for a role."""
    return role in ("cue", "unit", *_ROLES_OF_KIND[labels.kind_of(topic)])


def _clusters(seeds: list[Mention], asserted: list[Mention], tagging: Tagging) -> list[Cluster]:
    clusters = []
    for core in _cores(seeds, tagging):
        topic = _topic(core)
        firmness = {
            mention: _affinity([mention], [other for other in core if other is not mention], tagging)
            for mention in asserted
            if fits(mention.role, topic)
        }
        members = {mention: odds for mention, odds in firmness.items() if odds > 0 or mention in core}
        cluster = Cluster(topic, members, core, tagging.counts)
        if _stands(cluster, clusters, tagging):
            clusters.append(cluster)
    return clusters


def _stands(cluster: Cluster, others: list[Cluster], tagging: Tagging) -> bool:
    """A name or a time alone is no record, unless the message as a whole says that there is one."""
    present = tagging.present[cluster.topic]
    if any(mention.role not in DESCRIBING for mention in cluster.firmness):
        return present > LEAST_PRESENT or any(m.confidence * m.asserted > 0.9 for m in cluster.core)
    if any(other.topic == cluster.topic for other in others):
        return bool(cluster.all("loc")) and any(mention.role == "loc" for mention in cluster.core)
    return present > 0.5


def _cores(seeds: list[Mention], tagging: Tagging) -> list[list[Mention]]:
    """Average-link clustering. The cores with the most telling mentions come first."""
    cores = {n: [seed] for n, seed in enumerate(seeds)}
    odds = {(a, b): _affinity(cores[a], cores[b], tagging) for a, b in combinations(cores, 2)}
    while odds and odds[best := max(odds, key=odds.__getitem__)] > 0:
        kept, gone = best
        cores[kept] = sorted(cores[kept] + cores.pop(gone), key=lambda mention: mention.start)
        odds = {
            (a, b): _affinity(cores[a], cores[b], tagging) if kept in (a, b) else value
            for (a, b), value in odds.items()
            if gone not in (a, b)
        }
    return sorted(cores.values(), key=lambda core: all(mention.role in DESCRIBING for mention in core))


def _affinity(these: Sequence[Mention], those: Sequence[Mention], tagging: Tagging) -> float:
    if not those:
        return SURE
    pairs = [(a, b) for a in these for b in those]
    odds = fmean(
        [max(-SURE, min(SURE, tagging.share[pair])) for pair in pairs], [_weight(a) * _weight(b) for a, b in pairs]
    )
    return odds - CLASH * any(a.role == b.role and a.role in SINGLE and a.text != b.text for a, b in pairs)


def _weight(mention: Mention) -> float:
    return (0.4 if mention.role in DESCRIBING else 1) * mention.own


def _topic(core: list[Mention]) -> str:
    def odds(index: int) -> float:
        misfits = sum(not fits(mention.role, labels.TOPICS[index]) for mention in core)
        return sum(mention.topics[index] * _weight(mention) for mention in core) - misfits

    return labels.TOPICS[max(range(len(labels.TOPICS)), key=odds)]
