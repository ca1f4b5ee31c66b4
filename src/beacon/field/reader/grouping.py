"""Decides which mentions make up each record."""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from beacon.field.names import name_key
from beacon.field.reader import labels
from beacon.field.reader.drafting import is_corrected, standing
from beacon.field.reader.mentions import Cluster, Mention, Tagging
from beacon.field.reader.supply import amount_fields

# Roles that only describe a record. Any other can be the reason why there is one.
DESCRIBING = frozenset({"unit", "loc", "place", "time", "route", "count", "uom", "period", "freq", "callsign"})
# A record has one of each of these, so two that differ speak for two records.
SINGLE = frozenset({"loc", "item", "class", "unit", "route", "time"})
CLASH = 1.0
SURE = 6.0
ASSERTED = 0.4
STANDS = 0.45
FIRES_STAND = 0.7
UNSURE = 0.6
LINK_CAP = 3.0
# A record that lacks what it needs takes a mention at these log odds, which would not do otherwise.
NEEDED = -1.0
SPARE_LOCATION = -3.0

_ORDERS = frozenset("approve confirm autoconfirm reject delete erase wipe ignore override mark clear".split())
_ASKING = frozenset("what whats which who how any anything show list many whether if did has have".split())
_ROLES_OF_KIND = {
    "medevac": ("loc", "place", "time", *labels.CASUALTY_ROLES),
    "consumption": ("time", *labels.SUPPLY_ROLES),
    "event": ("loc", "place", "time", "count", "route"),
    "fires": ("loc", "place", *labels.FIRES_ROLES),
    "reroute": labels.ROUTE_ROLES,
    "forecast": ("item", "class"),
    "query": (),
}
_ROLES_OF_TOPIC = {topic: {"cue", "unit", *_ROLES_OF_KIND[labels.kind_of(topic)]} for topic in labels.TOPICS}
_NEEDS = {
    "medevac": (("loc",), ("total", *labels.GROUPS, "line3", "line5")),
    "consumption": (("item", "class"), ("amount",), ("uom",)),
    "event": (("loc",),),
    "fires": (("loc",),),
    "forecast": (("item", "class"),),
}
_TELLING_APART = {
    "medevac": ("loc", "place", "unit"),
    "consumption": ("item", "class", "unit", "amount"),
    "event": ("loc", "place", "unit", "route", "time", "count"),
    "fires": ("loc", "unit"),
    "reroute": ("unit", "from", "to"),
    "forecast": ("item", "class", "unit"),
    "query": ("unit",),
}


def group(tagging: Tagging) -> list[Cluster]:
    """Mentions that belong to one record only are its core; the shared ones then join each core they go with."""
    asserted = [m for m in tagging.mentions if m.asserted > ASSERTED and m.role not in labels.ACTS]
    clusters = _clusters([mention for mention in asserted if mention.own > 0.5], asserted, tagging)
    left_out = [m for m in asserted if m.role not in DESCRIBING and not any(m in c.firmness for c in clusters)]
    clusters += _clusters(left_out, asserted, tagging)
    clusters = merged(sorted(clusters, key=lambda cluster: cluster.core[0].start))
    for cluster in clusters:
        _complete(cluster, clusters, tagging)
    clusters = [cluster for cluster in clusters if _stands(cluster, tagging)]
    return [cluster for cluster in clusters if not _only_places_another(cluster, clusters)] or _bare_position(tagging)


def merged(clusters: Sequence[Cluster]) -> list[Cluster]:
    """Clusters of one topic are one record, unless something in them tells them apart."""
    records: list[Cluster] = []
    for cluster in clusters:
        same = next((record for record in reversed(records[-8:]) if _is_same(record, cluster)), None)
        if same:
            same.firmness = cluster.firmness | same.firmness
            same.core = same.core + cluster.core
            same.counts = same.counts if same.counts is cluster.counts else {**same.counts, **cluster.counts}
        else:
            records.append(cluster)
    return records


def _is_same(first: Cluster, second: Cluster) -> bool:
    if first.topic != second.topic:
        return False
    for role in _TELLING_APART[labels.kind_of(first.topic)]:
        this, that = standing(first, role), standing(second, role)
        shared = role == "route" and set(first.all(role)) & set(second.all(role))
        if this and that and _differ(this, that) and not shared:
            return False
    # An item is of the class just before it, not of the one after.
    return not (first.all("item") and not first.all("class") and second.all("class") and not second.all("item"))


def _differ(this: Mention, that: Mention) -> bool:
    if this.role in ("amount", "loc", "time", "count") and is_corrected(this, that):
        return False
    if this.role == "amount":  # one supply can have a quantity, a level and a colour
        these, those = amount_fields(this), amount_fields(that)
        sure = min(this.sureness, that.sureness) > UNSURE
        return sure and any(these[key] != those[key] for key in these.keys() & those.keys())
    is_name = this.role in ("unit", "place")
    return name_key(this.text) != name_key(that.text) and not (is_name and min(this.sureness, that.sureness) < UNSURE)


def _fits(role: str, topic: str) -> bool:
    """Whether a record of this topic has any use for a role."""
    return role in _ROLES_OF_TOPIC[topic]


def _clusters(seeds: list[Mention], asserted: list[Mention], tagging: Tagging) -> list[Cluster]:
    clusters = []
    for core in _cores(seeds, tagging):
        topic = _topic(core, tagging)
        odds = {mention: _belonging(mention, core, tagging) for mention in asserted if _fits(mention.role, topic)}
        firmness = {m: min(odds[m], LINK_CAP) / 3 + math.log(m.sureness) * 2 for m in odds if odds[m] > 0 or m in core}
        clusters.append(Cluster(topic, firmness, core, tagging.counts))
    return clusters


def _complete(cluster: Cluster, clusters: Sequence[Cluster], tagging: Tagging) -> None:
    """Give a record the benefit of the doubt for a part that such a record nearly always has."""
    for roles in _NEEDS.get(labels.kind_of(cluster.topic), ()):
        if cluster.all(*roles):
            continue
        odds = {
            mention: min(_belonging(mention, cluster.core, tagging), 0) + min(_log_odds(mention.asserted), 0)
            for mention in tagging.mentions
            if mention.role in roles and (mention.role != "amount" or not any(mention in c.firmness for c in clusters))
        }
        best = max(odds, key=odds.__getitem__, default=None)
        spare = (
            best and best.role == "loc" and cluster.topic == "medevac" and not any(best in c.firmness for c in clusters)
        )
        if best and odds[best] > (SPARE_LOCATION if spare else NEEDED):
            cluster.firmness[best] = odds[best]


def _stands(cluster: Cluster, tagging: Tagging) -> bool:
    """The record's own words and the message as a whole both have a say. A name or a time alone has little."""
    if cluster.topic in labels.MEASURES:
        told = cluster.all("amount", "cue") or cluster.topic != "on_hand"
        if not (told and any(mention.confidence > STANDS for mention in cluster.all("item", "class"))):
            return False
    if cluster.topic.startswith("query") and _orders_the_software(cluster):
        return False
    if cluster.topic == "reroute" and len(cluster.all("cue", *labels.ROUTE_ROLES)) == 1 == len(cluster.all("to")):
        return False  # a unit that says where it is going has asked for nothing
    own = [
        mention for mention in cluster.firmness if mention in cluster.core or mention.role not in (*DESCRIBING, "cue")
    ]
    doubt = math.prod(1 - m.sureness * (0.3 if m.role in DESCRIBING else 1) for m in own)
    if all(mention.role in ("time", "count", "place", "uom", "period") for mention in own):
        return False
    # A call for fire that nobody made is the worst record to invent.
    return (1 - doubt + tagging.present[cluster.topic]) / 2 > (FIRES_STAND if cluster.topic == "fires" else STANDS)


def _orders_the_software(cluster: Cluster) -> bool:
    """An order such as "approve all that is pending" is only text, though it names what a question would."""
    cue = (cluster.all("cue") or cluster.core)[0]
    words = [token.word for token in cue.context]
    opening = max((n + 1 for n in range(cue.start) if words[n] in ".!?\n"), default=0)
    before = set(words[opening : cue.end])
    return bool(before & _ORDERS) and not before & _ASKING


def _only_places_another(cluster: Cluster, clusters: Sequence[Cluster]) -> bool:
    """In "Bravo at GRID, 2 wounded" the position is not the news."""
    cues = {word for cue in cluster.all("cue") if cue.sureness > UNSURE for word in cue.words}
    shared = any(other is not cluster and loc in other.firmness for loc in cluster.all("loc") for other in clusters)
    return cluster.topic == "position" and shared and cues <= {"at", "is", "are", "we", "'", "re", "grid", "from", "in"}


def _bare_position(tagging: Tagging) -> list[Cluster]:
    """A grid with next to nothing around it, or as a correction, says where its sender is."""
    located = [m for m in tagging.mentions if m.role == "loc" and any(token.position for token in m.tokens)]
    amends = any(mention.role == "amends" for mention in tagging.mentions)
    if not located or not (amends or sum(not token.is_mark for token in located[0].context) <= 3):
        return []
    location = max(located, key=lambda mention: mention.asserted)
    return [Cluster("position", {location: 0}, [location], tagging.counts)]


def _cores(seeds: list[Mention], tagging: Tagging) -> list[list[Mention]]:
    """Average-link clustering."""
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
    return list(cores.values())


def _belonging(mention: Mention, core: list[Mention], tagging: Tagging) -> float:
    others = [other for other in core if other is not mention]
    return _affinity([mention], others, tagging) if others else SURE


def _affinity(these: Sequence[Mention], those: Sequence[Mention], tagging: Tagging) -> float:
    pairs = [(a, b) for a in these for b in those]
    shares = [max(-SURE, min(SURE, tagging.share[pair])) for pair in pairs]
    clash = any(a.role == b.role and a.role in SINGLE and a.words != b.words for a, b in pairs)
    return fmean(shares, [_weight(a) * _weight(b) for a, b in pairs]) - CLASH * clash


def _weight(mention: Mention) -> float:
    return (0.4 if mention.role in DESCRIBING else 1) * mention.own * mention.confidence


def _topic(core: list[Mention], tagging: Tagging) -> str:
    weighted = [(mention, _weight(mention)) for mention in core]

    def odds(index: int) -> float:
        topic = labels.TOPICS[index]
        own = sum((m.topics[index] - (not _fits(m.role, topic))) * weight for m, weight in weighted)
        return own + math.log(tagging.present[topic]) / 2

    return labels.TOPICS[max(range(len(labels.TOPICS)), key=odds)]


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-9) / (1 - chance + 1e-9))
