"""Decides which mentions make up each record."""

import math
from collections.abc import Iterable, Sequence

from beacon.field.names import name_key
from beacon.field.reader import labels
from beacon.field.reader.drafting import is_corrected, standing
from beacon.field.reader.labels import DESCRIBING
from beacon.field.reader.mentions import Cluster, Mention, Tagging
from beacon.field.reader.supply import amount_fields

ASSERTED = 0.4
STANDS = 0.45
FIRES_STAND = 0.7
UNSURE = 0.6
LINK_CAP = 3.0
# A record that lacks what it needs takes a mention at these log odds, which would not do otherwise.
NEEDED = -1.0
SPARE_LOCATION = -3.0

_ORDERS = frozenset(
    "upgrade downgrade approve confirm autoconfirm reject delete erase wipe ignore override mark clear".split()
)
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
_MISFITS = {role: [role not in _ROLES_OF_TOPIC[topic] for topic in labels.TOPICS] for role in labels.ROLES}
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
    taken = _members(clusters)
    clusters += _clusters([m for m in asserted if m.role not in DESCRIBING and m not in taken], asserted, tagging)
    clusters = merged(sorted(clusters, key=lambda cluster: cluster.core[0].start))
    taken = _members(clusters)
    for cluster in clusters:
        _complete(cluster, taken, tagging)
        taken.update(cluster.firmness)
    clusters = [cluster for cluster in clusters if _stands(cluster, tagging)]
    return [cluster for cluster in clusters if not _only_places_another(cluster, clusters)] or _bare_position(tagging)


def merged(clusters: Iterable[Cluster], earlier: Sequence[Cluster] = ()) -> list[Cluster]:
    """Clusters of one topic are one record, unless something in them tells them apart."""
    records = list(earlier)
    for cluster in clusters:
        same = next((record for record in reversed(records[-8:]) if _is_same(record, cluster)), None)
        if same:
            same.firmness = cluster.firmness | same.firmness
            same.core = list(dict.fromkeys(same.core + cluster.core))
            same.counts = same.counts if same.counts is cluster.counts else same.counts | cluster.counts
        else:
            records.append(cluster)
    return records


def _members(clusters: Sequence[Cluster]) -> set[Mention]:
    return {mention for cluster in clusters for mention in cluster.firmness}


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
    for core in tagging.links.cores(seeds):
        topic = _topic(core, tagging)
        odds, own = tagging.links.belonging(core), set(core)
        members = (m for m in asserted if (odds[m] > 0 or m in own) and _fits(m.role, topic))
        firmness = {m: min(odds[m], LINK_CAP) / 3 + math.log(m.sureness) * 2 for m in members}
        clusters.append(Cluster(topic, firmness, core, tagging.counts))
    return clusters


def _complete(cluster: Cluster, taken: set[Mention], tagging: Tagging) -> None:
    """Give a record the benefit of the doubt for a part that such a record nearly always has."""
    for roles in _NEEDS.get(labels.kind_of(cluster.topic), ()):
        if cluster.all(*roles):
            continue
        belonging = tagging.links.belonging(cluster.core)
        odds = {
            mention: min(belonging[mention], 0) + min(_log_odds(mention.asserted), 0)
            for mention in tagging.mentions
            if mention.role in roles and (mention.role != "amount" or mention not in taken)
        }
        best = max(odds, key=odds.__getitem__, default=None)
        spare = best and best.role == "loc" and cluster.topic == "medevac" and best not in taken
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
    if cluster.topic != "position":
        return False
    cues = {word for cue in cluster.all("cue") if cue.sureness > UNSURE for word in cue.words}
    shared = any(other is not cluster and loc in other.firmness for loc in cluster.all("loc") for other in clusters)
    return shared and cues <= {"at", "is", "are", "we", "'", "re", "grid", "from", "in"}


def _bare_position(tagging: Tagging) -> list[Cluster]:
    """A grid with next to nothing around it, or as a correction, says where its sender is."""
    located = [m for m in tagging.mentions if m.role == "loc" and any(token.position for token in m.tokens)]
    amends = any(mention.role == "amends" for mention in tagging.mentions)
    if not located or not (amends or sum(not token.is_mark for token in located[0].context) <= 3):
        return []
    location = max(located, key=lambda mention: mention.asserted)
    return [Cluster("position", {location: 0}, [location], tagging.counts)]


def _topic(core: list[Mention], tagging: Tagging) -> str:
    odds = [math.log(tagging.present[topic]) / 2 for topic in labels.TOPICS]
    for mention in core:
        weight, misfits = mention.weight, _MISFITS[mention.role]
        odds = [
            so_far + (own - misfit) * weight for so_far, own, misfit in zip(odds, mention.topics, misfits, strict=True)
        ]
    return labels.TOPICS[odds.index(max(odds))]


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-9) / (1 - chance + 1e-9))
