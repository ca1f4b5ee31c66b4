"""What the tagger found in a stretch of a message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from beacon.field.reader.labels import DESCRIBING
from beacon.field.reader.result import Span
from beacon.field.reader.tokens import Tokens, span_of, text_of

if TYPE_CHECKING:
    from beacon.field.reader.links import Links


@dataclass(frozen=True, eq=False)
class Mention:
    """The tokens from `start` to `end` of `context`, and the role that they play.

    `confidence` is the chance that the role is right, `asserted` that the words belong to a record at all, and `own`
    that they then belong to only one. `topics` has the log of the chance of each of `labels.TOPICS`.
    """

    role: str
    context: Tokens = field(repr=False)
    start: int
    end: int
    confidence: float
    asserted: float
    own: float
    topics: Sequence[float] = field(repr=False)
    supply_class: str | None = None

    @property
    def sureness(self) -> float:
        return max(self.confidence * self.asserted, 1e-9)

    @property
    def weight(self) -> float:
        """How much say it has in which record there is, and what of."""
        return (0.4 if self.role in DESCRIBING else 1) * self.own * self.confidence

    def as_asserted(self) -> "Mention":
        return replace(self, asserted=1)

    @property
    def tokens(self) -> Tokens:
        return self.context[self.start : self.end]

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @cached_property
    def text(self) -> str:
        return text_of(self.tokens)

    @cached_property
    def span(self) -> Span:
        return span_of(self.tokens)


Pairs = dict[tuple[Mention, Mention], float]


@dataclass(frozen=True)
class Tagging:
    """`counts` has the log odds that a number counts the patients of a sort, and `present` the chance of each topic."""

    mentions: Sequence[Mention]
    links: "Links"
    counts: Pairs
    present: Mapping[str, float]


@dataclass
class Cluster:
    """The mentions of one record in the order of the text, with how firmly each belongs to it."""

    topic: str
    firmness: dict[Mention, float]
    core: list[Mention]
    counts: Pairs

    def all(self, *roles: str) -> list[Mention]:
        return sorted((mention for mention in self.firmness if mention.role in roles), key=lambda mention: mention.span)

    def best(self, *roles: str) -> Mention | None:
        return max(self.all(*roles), key=self.firmness.__getitem__, default=None)
