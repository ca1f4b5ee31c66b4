"""A few words that make no record, but can change an earlier one: "make that urgent", "correction, 400 gal"."""

import re
from collections.abc import Sequence

from beacon.field.reader import labels
from beacon.field.reader.drafting import DOUBTFUL
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.result import Reference

LONGEST = 120
_UNASSERTED = re.compile(r"(?i)\?|\b(?:if|unless|in case|not|never|might|was|were|yesterday)\b|n['’]t\b")


def fragment(text: str, mentions: Sequence[Mention], references: Sequence[Reference]) -> Cluster | None:
    """A line of a 9-line needs no word of correction; a bare location or amount does."""
    if len(text) > LONGEST or _UNASSERTED.search(text) or any(reference.act != "amends" for reference in references):
        return None
    readings = [("medevac", set(labels.CASUALTY_ROLES) - {"total", "injury", *labels.GROUPS})]
    if references:
        readings += [("position", {"loc"}), ("on_hand", {"amount", "uom"})]
    for topic, roles in readings:
        if said := [mention for mention in mentions if mention.role in roles and mention.confidence > DOUBTFUL]:
            meant = [mention.as_asserted() for mention in said]
            return Cluster(topic, dict.fromkeys(meant, 0), meant, {})
    return None
