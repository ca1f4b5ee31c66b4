"""The reader: a message in, drafts with evidence out."""

import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from beacon.field.reader.assembly import assemble
from beacon.field.reader.drafting import name_of
from beacon.field.reader.grouping import group
from beacon.field.reader.layout import lay_out
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.nine_line import Lettering
from beacon.field.reader.references import references, sender_of
from beacon.field.reader.result import Reading
from beacon.field.reader.tokens import Token
from beacon.field.reader.unread import unread
from beacon.field.reader.vocabulary import DATA, Vocabulary

if TYPE_CHECKING:
    from beacon.field.reader.tagger import Tagger

WEIGHTS = DATA / "tagger.onnx"
WINDOW_ROWS = 250
HEADING_TOKENS = 24
_SURROGATE = re.compile("[\ud800-\udfff]")


class Reader:
    """Reads messages. One reader may serve many threads."""

    def __init__(
        self, lettering: Lettering = "us", vocabulary: Vocabulary | None = None, weights: Path = WEIGHTS
    ) -> None:
        self.lettering = lettering
        self.vocabulary = vocabulary or Vocabulary.load()
        self._weights = weights
        self._loading = threading.Lock()
        self._loaded: Tagger | None = None

    def read(self, text: str) -> Reading:
        """Everything that the message states."""
        text = _SURROGATE.sub("\ufffd", text)
        tokens = lay_out(text)
        if all(token.is_mark for token in tokens):
            return Reading()
        tagger = self._tagger()
        mentions: list[Mention] = []
        clusters: list[Cluster] = []
        for heading, body in _windows(tokens, tagger.encoder.sizes(tokens)):
            tagging = tagger.tag(heading + body)
            mentions += [mention for mention in tagging.mentions if mention.start >= len(heading)]
            _extend(clusters, [cluster for cluster in group(tagging) if cluster.core[-1].start >= len(heading)])
        sender = sender_of(mentions)
        drafts = [assemble(cluster, text, sender, self.lettering, self.vocabulary) for cluster in clusters]
        reading = Reading(drafts, [], references(text, mentions, drafts, sender), name_of(sender) if sender else None)
        strange = [(token.start, token.end) for token in tokens if tagger.encoder.is_strange(token.word)]
        reading.unread = unread(text, reading, mentions, strange)
        return reading

    def _tagger(self) -> "Tagger":
        """Loaded on first use: commands that read nothing should not wait for numpy and the model."""
        with self._loading:
            if self._loaded is None:
                from beacon.field.reader.tagger import Tagger

                self._loaded = Tagger(self._weights, self.vocabulary)
            return self._loaded


def _windows(tokens: list[Token], sizes: list[int]) -> Iterator[tuple[list[Token], list[Token]]]:
    """A long message in stretches that end where a line or sentence does, each after the message's heading."""
    opening = [token.word for token in tokens[:HEADING_TOKENS]]
    heading = tokens[: next((n + 1 for n, word in enumerate(opening) if word in "\n.:" and n > 1), 0)]
    start = 0
    while start < len(tokens):
        end, rows = start, 0
        while end < len(tokens) and rows + sizes[end] <= WINDOW_ROWS:
            end, rows = end + 1, rows + sizes[end]
        if end < len(tokens):
            end = max(range((start + end) // 2 + 1, end + 1), key=lambda cut: (_pause(tokens, cut), cut))
        yield heading if start else [], tokens[start:end]
        start = end


def _pause(tokens: list[Token], cut: int) -> int:
    """How good a place the one before `tokens[cut]` is to stop."""
    last = tokens[cut - 1]
    if last.word == "\n":
        return 3 + (last.raw.count("\n") > 1)
    return 0 if tokens[cut].glued else 2 if last.word in ".!?" else int(last.word in ",;")


def _extend(clusters: list[Cluster], later: list[Cluster]) -> None:
    """Add a window's clusters. A MEDEVAC that gives no second location goes on from the window before."""
    earlier = next((cluster for cluster in reversed(clusters) if cluster.topic == "medevac"), None)
    for cluster in later:
        if earlier and cluster.topic == "medevac" and not _differ(earlier, cluster):
            earlier.firmness |= cluster.firmness
            earlier.core += cluster.core
            earlier.counts = {**earlier.counts, **cluster.counts}
        else:
            clusters.append(cluster)


def _differ(first: Cluster, second: Cluster) -> bool:
    named = [
        ({m.text for m in first.all(role)}, {m.text for m in second.all(role)}) for role in ("loc", "unit", "total")
    ]
    return any(these and those and these.isdisjoint(those) for these, those in named)
