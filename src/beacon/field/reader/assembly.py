"""Makes a draft of each cluster of mentions."""

import math
import re
from statistics import fmean

from beacon.field.lettering import Lettering
from beacon.field.reader import labels
from beacon.field.reader.drafting import DOUBTFUL, name_of, put, put_location, put_name, put_time, standing, warn
from beacon.field.reader.medevac import fill_medevac
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.numerals import count
from beacon.field.reader.remarks import put_remarks
from beacon.field.reader.result import Draft
from beacon.field.reader.supply import fill_consumption, put_item
from beacon.field.reader.vocabulary import Vocabulary

CALLSIGN_SECOND = 0.5
PERSON_THIRD = 0.8
_RANK = re.compile(r"(?:pvt|pte|pfc|spc|l?cpl|s?sgt|ssg|sfc|[12]? ?lt|cpt|capt|maj|cadet|sergeant|corporal|mr|mrs|dr) ")
COUNTED_EVENTS = ("sighting", "drone", "killed")


def assemble(
    cluster: Cluster, text: str, sender: Mention | None, lettering: Lettering, vocabulary: Vocabulary
) -> Draft:
    """A record that names no unit is about its sender; a question is not."""
    draft = Draft(labels.kind_of(cluster.topic))
    named = max(cluster.all("unit", "callsign"), key=lambda mention: _as_unit(mention, cluster), default=None)
    if unit := named or (None if draft.kind in ("query", "forecast") else sender):
        put(draft, "unit", name_of(unit), unit)
    match draft.kind:
        case "medevac":
            fill_medevac(draft, cluster, lettering)
        case "consumption":
            fill_consumption(draft, cluster, vocabulary)
        case "forecast":
            put_item(draft, cluster, vocabulary)
        case "event":
            _fill_event(draft, cluster)
        case "fires":
            _fill_fires(draft, cluster)
        case "reroute":
            _fill_reroute(draft, cluster)
        case _:
            put(draft, "about", cluster.topic.removeprefix("query:"), *(cluster.all("cue") or cluster.core))
    put_remarks(draft, cluster, text)
    _doubt_topic(draft, cluster)
    return draft


def _doubt_topic(draft: Draft, cluster: Cluster) -> None:
    telling = [mention for mention in cluster.core if mention.role in ("cue", "amount")] or cluster.core

    def chance(topic: str) -> float:
        return fmean(math.exp(mention.topics[labels.TOPICS.index(topic)]) for mention in telling)

    if chance(cluster.topic) < DOUBTFUL:
        rival = max((topic for topic in labels.TOPICS if topic != cluster.topic), key=chance)
        names = (topic.replace("_", " ").replace(":", " about ") for topic in (cluster.topic, rival))
        warn(draft, "read as {}, but it may be {}: check it".format(*names))


def _as_unit(mention: Mention, cluster: Cluster) -> float:
    """A unit's name comes before a call sign, and that before a person's name or a single plain word."""
    is_person = _RANK.match(" ".join(mention.words)) or (len(mention.words) == 1 and not mention.text.isupper())
    return cluster.firmness[mention] - CALLSIGN_SECOND * (mention.role == "callsign") - PERSON_THIRD * bool(is_person)


def _fill_event(draft: Draft, cluster: Cluster) -> None:
    put(draft, "type", cluster.topic, *(cluster.all("cue") or cluster.core))
    put_location(draft, cluster)
    put_time(draft, cluster)
    put_name(draft, cluster, "route")
    mention = standing(cluster, "count")
    if mention and cluster.topic in COUNTED_EVENTS and (size := count(mention.tokens)):
        put(draft, "count", size, mention)


def _fill_fires(draft: Draft, cluster: Cluster) -> None:
    put_location(draft, cluster)
    for key, roles in (("mission", labels.MISSIONS), ("control", labels.CONTROLS)):
        if mentions := cluster.all(*roles):
            put(draft, key, mentions[-1].role, mentions[-1])
    if close := cluster.all("danger_close"):
        put(draft, "danger_close", True, *close)


def _fill_reroute(draft: Draft, cluster: Cluster) -> None:
    put_name(draft, cluster, "from")
    put_name(draft, cluster, "to")
    if avoided := cluster.all("avoid"):
        put(draft, "avoid", list(dict.fromkeys(map(name_of, avoided))), *avoided)
    for mention in cluster.all(*labels.ROUTE_ROLES):
        for position in filter(None, (token.position for token in mention.tokens)):
            warn(draft, position.warning)
