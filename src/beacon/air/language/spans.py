"""Some words of a message in a row, and what the words around them say of them."""

import re
from dataclasses import dataclass

from beacon.air.language.spelling import WORD, fold

_IN = frozenset("in at near around".split())
_IN_AFTER = frozenset("la le lae il ula yil laa ல இல்".split())
_TOWARDS = frozenset("for to of about abt over from visiting reached".split())
_TOWARDS_AFTER = frozenset("ku kku ukku oda side pakkam area city poren porom pona".split())
_A_PERSON = re.compile(r"\b(?:name is|names|call me|this is|i am|im|thanks|thank you|peru|per|பெயர்)$")
_NOT_THIS = re.compile(r"\b(?:not|not in|instead of|forget|than|from|left|leaving)$")
_NOT_THIS_AFTER = re.compile(r"(?:(?:la|ல) )?(?:illa|illai|venam|vendam|irundhu|irunthu|இல்ல|வேண்டாம்|இருந்து|அல்ல)")


@dataclass(frozen=True)
class Word:
    text: str
    folded: str
    gap: str
    """The punctuation before it."""
    capital: bool
    """Whether it has a capital that the start of a sentence does not explain."""

    @property
    def opens_a_clause(self) -> bool:
        return any(mark in ",.;!?" for mark in self.gap) or self.folded in ("but", "aana", "ஆனால்")


def words_of(text: str) -> list[Word]:
    """A message's words, in order."""
    words: list[Word] = []
    capitals_tell, end = any(word.islower() for word in WORD.findall(text)), 0
    for match in WORD.finditer(text):
        gap, end = text[end : match.start()].strip(" "), match.end()
        opens = not words or bool(set(gap) & set(".!?\n"))
        words.append(Word(match[0], fold(match[0]), gap, capitals_tell and match[0].istitle() and not opens))
    return words


@dataclass(frozen=True)
class Span:
    """`name` is its words less any case ending. All other text that it gives is folded."""

    message: list[Word]
    start: int
    end: int
    name: str = ""

    @property
    def words(self) -> list[Word]:
        return self.message[self.start : self.end]

    @property
    def next_word(self) -> Word | None:
        return self.message[self.end] if self.end < len(self.message) else None

    @property
    def rest(self) -> str:
        """The message without these words."""
        return f"{self.before(self.start)} {self.after(len(self.message))}".strip()

    @property
    def clause(self) -> str:
        """The part of the sentence that these words stand in."""
        openings = [at for at, word in enumerate(self.message) if word.opens_a_clause]
        first = max((at for at in openings if at <= self.start), default=0)
        return _folded(self.message[first : min((at for at in openings if at >= self.end), default=None)])

    @property
    def is_unbroken(self) -> bool:
        """Whether nothing parts the words that would not stand in a name."""
        return all(word.gap in ("", "-", ".") for word in self.words[1:])

    @property
    def is_inflected(self) -> bool:
        return fold(self.name) != _folded(self.words)

    @property
    def follows_in(self) -> bool:
        return self.before() in _IN

    @property
    def is_locative(self) -> bool:
        """As in "in X", "X la" and "Xல்"."""
        return self.follows_in or self.after() in _IN_AFTER or self.is_inflected

    @property
    def is_pointed_at(self) -> bool:
        """That, or as in "to X" and "X side"."""
        return self.is_locative or self.before() in _TOWARDS or self.after() in _TOWARDS_AFTER

    @property
    def is_a_person(self) -> bool:
        """As in "thanks, Charlotte"."""
        return not self.is_pointed_at and bool(_A_PERSON.search(self.before(2)))

    @property
    def is_denied(self) -> bool:
        """As in "not X" and "from X"."""
        left = self.words[-1].folded.endswith("ருந்து")
        return left or bool(_NOT_THIS.search(self.before(2)) or _NOT_THIS_AFTER.match(self.after(2)))

    def before(self, count: int = 1) -> str:
        return _folded(self.message[max(self.start - count, 0) : self.start])

    def after(self, count: int = 1) -> str:
        return _folded(self.message[self.end : self.end + count])

    def called(self, name: str) -> "Span":
        return Span(self.message, self.start, self.end, name)


def _folded(words: list[Word]) -> str:
    return " ".join(word.folded for word in words)
