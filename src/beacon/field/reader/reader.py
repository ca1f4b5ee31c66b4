"""The reader: a message in, drafts with evidence out."""

import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from beacon.core.text import without_surrogates
from beacon.field.reader.assembly import assemble
from beacon.field.reader.drafting import name_of
from beacon.field.reader.fragments import fragment
from beacon.field.reader.grouping import group, merged
from beacon.field.reader.layout import lay_out
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.nine_line import Lettering
from beacon.field.reader.references import references
from beacon.field.reader.result import Reading
from beacon.field.reader.sender import sender_of
from beacon.field.reader.tokens import Token
from beacon.field.reader.unread import unread
from beacon.field.reader.vocabulary import DATA, Vocabulary

if TYPE_CHECKING:
    from beacon.field.reader.tagger import Tagger

WEIGHTS = DATA / "tagger.onnx"
WINDOW_ROWS = 250
HEADING_TOKENS = 24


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
        text = without_surrogates(text)
        tokens = lay_out(text)
        if all(token.is_mark for token in tokens):
            return Reading()
        tagger = self._tagger()
        mentions: list[Mention] = []
        clusters: list[Cluster] = []
        for heading, body in _windows(tokens, tagger.encoder.sizes(tokens)):
            tagging = tagger.tag(heading + body)
            mentions += [mention for mention in tagging.mentions if mention.start >= len(heading)]
            clusters += _of_body(group(tagging), len(heading))
        clusters = merged(clusters)
        sender = sender_of(mentions, clusters)
        drafts = [assemble(cluster, text, sender, self.lettering, self.vocabulary) for cluster in clusters]
        reading = Reading(drafts, [], references(text, mentions, drafts, sender), name_of(sender) if sender else None)
        if not drafts and (cluster := fragment(text, mentions, reading.references)):
            reading.fragment = assemble(cluster, text, sender, self.lettering, self.vocabulary)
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
    heading = heading if all(token.raw for token in heading) else []  # a table's rows bring their own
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


def _of_body(clusters: list[Cluster], body: int) -> Iterator[Cluster]:
    """The records of a window's own stretch. They take from the heading only what they do not say themselves."""
    for cluster in clusters:
        if any(mention.start >= body for mention in cluster.core):
            said = {mention.role for mention in cluster.firmness if mention.start >= body}
            cluster.firmness = {
                m: odds for m, odds in cluster.firmness.items() if m.start >= body or m.role not in said
            }
            yield cluster
