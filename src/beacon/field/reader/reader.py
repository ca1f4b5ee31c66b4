"""The reader: a message in, drafts with evidence out."""

import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Self

from beacon.core.text import without_surrogates
from beacon.field.lettering import Lettering
from beacon.field.reader.assembly import assemble
from beacon.field.reader.drafting import name_of
from beacon.field.reader.fragments import fragment
from beacon.field.reader.grouping import group, merged
from beacon.field.reader.layout import lay_out
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.references import references
from beacon.field.reader.result import Reading
from beacon.field.reader.sender import sender_of
from beacon.field.reader.stretches import stretches
from beacon.field.reader.tokens import Token
from beacon.field.reader.unread import unread
from beacon.field.reader.vocabulary import DATA, Vocabulary, spelling_key

if TYPE_CHECKING:
    from beacon.field.reader.tagger import Tagger

WEIGHTS = DATA / "tagger.onnx"
MOST_RECORDS = 200
# These two bound the time that one message can take: the model's, and that of counting patients.
MOST_PIECES = 10_000
LARGEST_RECORD = 300


class Reader:
    """Reads messages. One reader may serve many threads."""

    def __init__(self, lettering: Lettering = "us", vocabulary: Vocabulary | None = None) -> None:
        self.lettering = lettering
        self.vocabulary = vocabulary or Vocabulary.load()
        self._roster: frozenset[str] = frozenset()
        self._loading = threading.Lock()
        self._load = cache(partial(_load_tagger, self.vocabulary))

    def knowing(self, units: Iterable[str]) -> Self:
        """A reader that knows these unit names and call signs too, and shares this one's model."""
        reader = copy(self)
        reader._roster = frozenset(filter(None, map(spelling_key, units)))
        return reader

    def read(self, text: str) -> Reading:
        """Everything that the message states."""
        text = without_surrogates(text)
        tokens = lay_out(text)
        if all(token.is_mark for token in tokens):
            return Reading()
        with self._loading:
            tagger = self._load()
        mentions, clusters, end, limit = self._tag(tagger, tokens)
        sender = sender_of(mentions, clusters)
        clusters, surplus = _most_pressing(clusters)
        drafts = [assemble(cluster, text, sender, self.lettering, self.vocabulary) for cluster in clusters]
        reading = Reading(drafts, [], references(text, mentions, drafts, sender), name_of(sender) if sender else None)
        if not drafts and (cluster := fragment(text, mentions, reading.references)):
            reading.fragment = assemble(cluster, text, sender, self.lettering, self.vocabulary)
        left_out = [mention.span for cluster in surplus for mention in cluster.core]
        if surplus:
            reading.warnings.append(f"a message makes at most {MOST_RECORDS} records: the rest is unread")
        if end < len(tokens):
            left_out += [(token.start, token.end) for token in tokens[end:]]
            reading.warnings.append(f"{limit}: the rest is unread")
        strange = [(token.start, token.end) for token in tokens[:end] if tagger.encoder.is_strange(token.word)]
        reading.unread = unread(text, reading, mentions, strange, left_out)
        return reading

    def _tag(self, tagger: "Tagger", tokens: list[Token]) -> tuple[list[Mention], list[Cluster], int, str]:
        """The mentions and their records, how many tokens were read for them, and the limit that holds for the rest."""
        mentions: list[Mention] = []
        clusters: list[Cluster] = []
        sizes = tagger.encoder.sizes(tokens)
        room = bisect_right(list(accumulate(sizes)), MOST_PIECES)
        end = 0
        for heading, body in stretches(tokens[:room], sizes):
            tagging = tagger.tag(heading + body, self._roster)
            mentions += [mention for mention in tagging.mentions if mention.start >= len(heading)]
            clusters = merged(_of_body(group(tagging), len(heading)), clusters)
            end += len(body)
            if any(len(cluster.firmness) > LARGEST_RECORD for cluster in clusters):
                return mentions, clusters, end, f"a record holds at most {LARGEST_RECORD} values"
        return mentions, clusters, end, f"a message is read up to {MOST_PIECES:,} word pieces"


def _load_tagger(vocabulary: Vocabulary) -> "Tagger":
    """Loaded on first use: commands that read nothing should not wait for numpy and the model."""
    from beacon.field.reader.tagger import Tagger

    return Tagger(WEIGHTS, vocabulary)


def _most_pressing(clusters: list[Cluster]) -> tuple[list[Cluster], list[Cluster]]:
    """The records that there is room for, in their order, and the rest. Casualties and calls for fire come first."""
    ranked = sorted(range(len(clusters)), key=lambda n: clusters[n].topic not in ("medevac", "fires"))
    return [clusters[n] for n in sorted(ranked[:MOST_RECORDS])], [clusters[n] for n in ranked[MOST_RECORDS:]]


def _of_body(clusters: list[Cluster], body: int) -> Iterator[Cluster]:
    """The records of a stretch's own text. They take from the heading only what they do not say themselves."""
    for cluster in clusters:
        if any(mention.start >= body for mention in cluster.core):
            said = {mention.role for mention in cluster.firmness if mention.start >= body}
            cluster.firmness = {
                m: odds for m, odds in cluster.firmness.items() if m.start >= body or m.role not in said
            }
            yield cluster
