"""A marked-up message as the tagger's input and the answers wanted of it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from random import Random

import numpy as np
from numpy.typing import NDArray

from beacon.field.reader import labels
from beacon.field.reader.features import HINT_COLUMN, NAME_COLUMN, NAMES, Encoder
from beacon.field.reader.layout import lay_out
from beacon.field.reader.tokens import Token
from beacon.field.reader.vocabulary import CLASSES
from training.markup import Message, Part

IGNORED = -100


@dataclass(frozen=True)
class Labelled:
    """A span, as the tokens from `start` to `end`."""

    start: int
    end: int
    part: Part


@dataclass(frozen=True)
class Example:
    """`tags` has the role, begin, scope and class of each row; `links` the share and counts of each pair of `picks`."""

    rows: NDArray[np.int64]
    tags: NDArray[np.int64]
    topics: NDArray[np.float32]
    present: NDArray[np.float32]
    picks: NDArray[np.int64]
    links: NDArray[np.int64]


def align(message: Message) -> tuple[list[Token], list[Labelled]]:
    """The tokens of a message, and its spans in terms of them."""
    tokens = lay_out(message.text)
    ends = list(accumulate(len(part.text) for part in message.parts))
    owners = [bisect_right(ends, (token.start + token.end) // 2) if token.raw else -1 for token in tokens]
    spans = []
    for owner, run in groupby(range(len(tokens)), owners.__getitem__):
        if owner >= 0 and message.parts[owner].role:
            indices = list(run)
            spans.append(Labelled(indices[0], indices[-1] + 1, message.parts[owner]))
    return tokens, list(_within_rows(tokens, spans))


def _within_rows(tokens: list[Token], spans: list[Labelled]) -> Iterator[Labelled]:
    """A table's heading is repeated in each row, where it holds for that row's records only."""
    rows = list(accumulate(token.word == "\n" for token in tokens))
    starts = [tokens[span.start].start for span in spans]
    for span, start in zip(spans, starts, strict=True):
        if starts.count(start) > 1:
            cells = [
                s
                for s, at in zip(spans, starts, strict=True)
                if rows[s.start] == rows[span.start] and starts.count(at) == 1
            ]
            records = span.part.records & {record for cell in cells for record in cell.part.records}
            span = replace(span, part=replace(span.part, records=records))
        yield span


def example(message: Message, encoder: Encoder, rng: Random) -> Example:
    """Some of what the vocabulary knows is hidden, and a roster imagined, so that the tagger copes either way."""
    tokens, spans = align(message)
    encoding = encoder.encode(tokens)
    rows = np.array(encoding.rows)
    if rng.random() < 0.25:
        rows[:, NAME_COLUMN] = 0
    if rng.random() < 0.1:
        rows[:, HINT_COLUMN] = 0
    tags = np.full((len(rows), 4), IGNORED)
    tags[encoding.firsts, 0] = 0
    topics = np.zeros((len(rows), len(labels.TOPICS)), np.float32)
    has_roster = rng.random() < 0.15
    for span in spans:
        part, at = span.part, encoding.firsts[span.start : span.end]
        supply_class = CLASSES.index(part.supply_class) if part.supply_class in CLASSES else len(CLASSES)
        tags[at] = (
            labels.ROLES.index(part.role),
            0,
            min(len(part.records), 2),
            supply_class if part.role == "item" else IGNORED,
        )
        tags[at[0], 1] = 1
        for record in part.records:
            topics[at, labels.TOPICS.index(message.topics[record])] += 1 / len(part.records)
        if has_roster and part.role in ("unit", "callsign") and rng.random() < 0.7:
            rows[at[0] : at[-1] + 1, NAME_COLUMN] = NAMES.index("unit")
    asserted = [span for span in spans if span.part.records]
    picks = np.array([encoding.firsts[rng.randrange(span.start, span.end)] for span in asserted], np.int64)
    present = np.array([topic in message.topics for topic in labels.TOPICS], np.float32)
    return Example(rows, tags, topics, present, picks, links([span.part for span in asserted]))


def links(parts: Sequence[Part]) -> NDArray[np.int64]:
    """For each pair of spans: whether they share a record, and whether the second counts the first."""
    answers = np.full((len(parts), len(parts), 2), IGNORED)
    for i, part in enumerate(parts):
        for j, other in enumerate(parts):
            shared = bool(part.records & other.records)
            if i != j:
                answers[i, j, 0] = shared
            if shared and part.role in labels.PATIENT_FACTS and other.role in (*labels.GROUPS, "total"):
                answers[i, j, 1] = not part.groups if other.role == "total" else bool(part.groups & other.groups)
    return answers
