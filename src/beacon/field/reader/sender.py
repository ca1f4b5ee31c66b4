"""Who sent a message, by its own words."""

from collections.abc import Sequence

from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.tokens import word_at


def sender_of(mentions: Sequence[Mention], clusters: Sequence[Cluster]) -> Mention | None:
    """The unit after "this is" or before "here", else the first that the message is about."""
    units = [mention for mention in mentions if mention.role == "unit"]

    def announced(unit: Mention) -> bool:
        before = [token.word for token in unit.context[max(0, unit.start - 3) : unit.start] if not token.is_mark]
        after = word_at(unit.context, unit.end)
        opens = before[-1:] == ["from"] and unit.start <= 4
        return before[-2:] == ["this", "is"] or before[-1:] == ["de"] or opens or after in ("here", "sends", "calling")

    asked_about = {m for cluster in clusters if cluster.topic.startswith(("query", "forecast")) for m in cluster.core}
    about = [m for m in mentions if m.role in ("unit", "callsign") and m.asserted > 0.5 and m not in asked_about]
    alone = units if len({unit.text.lower() for unit in units}) == 1 and units[0].start == 0 else []
    return next(iter([*filter(announced, units), *about, *(m for m in alone if m not in asked_about)]), None)
