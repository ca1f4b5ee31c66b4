"""Finding the place that a message names. The likelier a name is to be just a word, the more must point to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from beacon.air.language.gazetteer import Gazetteer
from beacon.air.language.spelling import TAMIL, WORD, fold, stems
from beacon.air.language.vocabulary import Vocabulary

TIMES = ("tomorrow", "morning", "afternoon", "evening", "night", "other_times")
SOCIAL = ("goodbye", "help", "greeting", "thanks")
SMALL_WORDS = ("filler", "asking", *TIMES, *SOCIAL)

_IN = frozenset("in at near around".split())
_TOWARDS = frozenset("for to of about abt over from visiting reached".split())
_IN_AFTER = frozenset("la le lae il ula yil laa ல இல்".split())
_TOWARDS_AFTER = frozenset("ku kku ukku oda side pakkam area city poren porom pona".split())
_HEADINGS = frozenset("weather aqi air pollution temperature temp forecast climate வானிலை".split())
_A_PERSON = re.compile(r"\b(?:name is|names|call me|this is|i am|im|thanks|thank you|peru|per|பெயர்)$")
_NOT_THIS = re.compile(r"\b(?:not|not in|instead of|forget|than|from|left|leaving)$")
_NOT_THIS_AFTER = re.compile(r"(?:(?:la|ல) )?(?:illa|illai|venam|vendam|irundhu|irunthu|இல்ல|வேண்டாம்|இருந்து|அல்ல)")


class Trust(IntEnum):
    """How surely some words are a place's name, whatever stands around them."""

    UNKNOWN = 0
    ALSO_A_WORD = 1
    REGION = 2
    BY_EAR = 3
    MINOR = 4
    MAJOR = 5


@dataclass(frozen=True)
class Mention:
    """A place as the geocoder is to be asked for it, and the message without its places, folded."""

    name: str
    rest: str


@dataclass(frozen=True)
class _Candidate:
    name: str
    words: range
    score: float


@dataclass(frozen=True)
class _Word:
    text: str
    folded: str
    gap: str
    """The punctuation before it."""
    capital: bool
    """Whether it has a capital that the start of a sentence does not explain."""


def find_place(message: str, gazetteer: Gazetteer, vocabulary: Vocabulary, on_topic: bool) -> Mention | None:
    """The place that the message is most likely about. `on_topic` says that it speaks of weather or going out."""
    town, *areas = map(fold, message.split(","))
    if len(areas) == 2 and gazetteer.region(areas[1]) and not (on_topic or vocabulary.has(town, *SMALL_WORDS)):
        return Mention(message, "")  # Town, state, country: how a doubt about namesakes is settled.
    search = _Search(_words(message), gazetteer, vocabulary, on_topic)
    found = list(search.candidates())
    if not found:
        return None
    rest = (word.folded for at, word in enumerate(search.words) if not any(at in each.words for each in found))
    return Mention(max(found, key=lambda each: each.score).name, " ".join(rest))


def _words(text: str) -> list[_Word]:
    end = 0
    words: list[_Word] = []
    capitals_tell = any(word.islower() for word in WORD.findall(text))
    for match in WORD.finditer(text):
        gap, end = text[end : match.start()].strip(" "), match.end()
        opens = not words or bool(set(gap) & set(".!?\n"))
        words.append(_Word(match[0], fold(match[0]), gap, capitals_tell and match[0].istitle() and not opens))
    return words


@dataclass
class _Search:
    words: list[_Word]
    gazetteer: Gazetteer
    vocabulary: Vocabulary
    on_topic: bool

    def candidates(self) -> Iterator[_Candidate]:
        start = 0
        while start < len(self.words):
            for end, name, trust in self._names_at(start):
                qualifier, after = self._qualifier(end)
                rest = f"{self._text(0, start)} {self._text(after, len(self.words))}".strip()
                sure = bool(qualifier and self.gazetteer.region(fold(qualifier)) and self.words[end].gap == ",")
                inflected = fold(name) != self._text(start, end)
                if self._is_meant(start, end, name, trust, rest, inflected) or (sure and self._may_name(start, rest)):
                    score = self._score(start, end, after, trust, inflected)
                    yield _Candidate(f"{name}, {qualifier}" if qualifier else name, range(start, after), score)
                    start = after - 1
                    break
            start += 1

    def _names_at(self, start: int) -> Iterator[tuple[int, str, Trust]]:
        """What the words from here on could name, longest first."""
        ends = [end for end in range(min(start + 4, len(self.words)), start, -1) if self._joined(start, end)]
        for end in ends:
            for name in self._forms(start, end):
                if trust := self._trust(fold(name)):
                    yield end, name, trust
        if self._is_strange(self.words[start].folded):
            for name in self._forms(start, start + 1):
                if len(name) >= (4 if TAMIL.search(name) else 5) and self.gazetteer.sounding_like(fold(name)):
                    yield start + 1, name, Trust.BY_EAR
        for end in ends:
            words = self.words[start:end]
            # Only capitals, or "nagar", tell a name of several words from a name after an unknown word.
            whole = len(words) == 1 or words[-1].capital or words[-1].folded in ("nagar", "நகர்", "நகரில்")
            if whole and any(self._is_strange(w.folded) for w in words) and all(map(self._may_be_name, words)):
                *_, plain = forms = self._forms(start, end)[:2]
                yield end, plain if TAMIL.search(plain) and "ல" in forms[0][-3:] else forms[0], Trust.UNKNOWN

    def _forms(self, start: int, end: int) -> list[str]:
        *first, last = self.words[start:end]
        bare = [] if self._is_word(last.folded) else stems(last.folded)
        return [" ".join([*(word.text for word in first), form]) for form in (last.text, *bare)]

    def _trust(self, name: str) -> Trust | None:
        town = self.gazetteer.town(name)
        if len(name) > 3 and self.gazetteer.region(name) and not (town and town.population >= 200_000):
            return Trust.ALSO_A_WORD if self._is_word(name) else Trust.REGION
        if town is None:
            return None
        if all(self._is_word(word) for word in name.split()):
            well_known = town.population >= (100_000 if " " in name else 500_000) and not self.vocabulary.lists(name)
            return Trust.MINOR if well_known else Trust.ALSO_A_WORD
        major = town.population >= 100_000 or (town.country_code == "IN" and len(name) > 4)
        if self.vocabulary.knows(name) and not (major and len(name) > 4):
            return Trust.ALSO_A_WORD
        return Trust.MAJOR if major else Trust.MINOR

    def _is_meant(self, start: int, end: int, name: str, trust: Trust, rest: str, inflected: bool) -> bool:
        before, after, folded = self._text(start - 1, start), self._text(end, end + 1), fold(name)
        within = before in _IN or after in _IN_AFTER or inflected
        pointed = within or before in _TOWARDS or after in _TOWARDS_AFTER
        capital = self.words[start].capital
        if trust == Trust.UNKNOWN:
            labelled = after in _HEADINGS or (before in _HEADINGS and (capital or rest == before))
            named = within or labelled or (pointed and (capital or self._text(start - 2, start - 1) in _HEADINGS))
            return self.on_topic and named and len(folded) > 3
        if trust == Trust.ALSO_A_WORD:
            town = self.gazetteer.town(folded)
            closed = not self.vocabulary.without(after, *SMALL_WORDS, "topic")
            by_size = before == "in" and closed and (town is None or town.population >= 90_000)
            by_size = by_size or (after in _IN_AFTER and town is not None and town.country_code == "IN")
            by_capital = capital and (before in _IN or (pointed and not self.vocabulary.knows(folded)))
            by_capital = by_capital and not (after and self.words[end].capital and self._joined(start, end + 1))
            return self.on_topic and (by_size or by_capital) and not self.vocabulary.has(folded, *TIMES)
        if not pointed and after not in _HEADINGS and _A_PERSON.search(self._text(0, start)):
            return False
        alone = len(folded) > 4 and not self.vocabulary.without(rest, "filler", "asking", *TIMES)
        # Many a word looks like a name with an ending.
        if inflected and (trust < Trust.MAJOR or self.vocabulary.knows(self.words[end - 1].folded)):
            return alone or (self.on_topic and (len(folded) > 4 or not folded.isascii()))
        if trust == Trust.MAJOR or pointed or alone:
            return True
        return self.on_topic and (capital or len(folded) > 5 or bool({before, after} & _HEADINGS))

    def _score(self, start: int, end: int, after: int, trust: Trust, inflected: bool) -> float:
        """Of several places, the one that stands with the question, not the one that is left or denied."""
        within = inflected or self._text(start - 1, start) in _IN or self._text(end, end + 1) in _IN_AFTER
        first = max((i for i in range(start + 1) if self._opens_clause(i)), default=0)
        last = next((i for i in range(after, len(self.words)) if self._opens_clause(i)), len(self.words))
        asked = self.vocabulary.has(self._text(first, last), "topic", "outdoors", "asking")
        denied = (
            _NOT_THIS.search(self._text(0, start))
            or _NOT_THIS_AFTER.match(self._text(after, after + 2))
            or self.words[end - 1].folded.endswith("ருந்து")
        )
        return min(trust, Trust.BY_EAR) * 2 + trust / 10 + within + 2 * asked - 4 * bool(denied)

    def _qualifier(self, end: int) -> tuple[str | None, int]:
        """The country or state that follows a name, and where it ends."""
        start = end + (self._text(end, end + 1) == "in")
        comma = end < len(self.words) and self.words[end].gap in (",", "(")
        for after in range(min(start + 3, len(self.words)), start, -1):
            for name in self._forms(start, after):
                # Two letters are a state only as "Salem, OR".
                if self.gazetteer.region(fold(name)) and (len(name) > 2 or name.isupper() or fold(name) == "uk"):
                    return (name, after) if comma or len(name) > 2 or fold(name) in ("uk", "us") else (None, end)
        word = self.words[end] if comma else None
        if word and word.capital and self._is_strange(word.folded) and not self.gazetteer.town(word.folded):
            return word.text, end + 1
        return None, end

    def _may_name(self, start: int, rest: str) -> bool:
        """For "Nice, France", but not "hello, India"."""
        return not self.vocabulary.has(self.words[start].folded, "greeting") and (self.on_topic or not rest)

    def _opens_clause(self, at: int) -> bool:
        return bool(set(self.words[at].gap) & set(",.;!?")) or self.words[at].folded in ("but", "aana", "ஆனால்")

    def _joined(self, start: int, end: int) -> bool:
        return all(word.gap in ("", "-", ".") for word in self.words[start + 1 : end])

    def _may_be_name(self, word: _Word) -> bool:
        return self._is_strange(word.folded) or (word.capital and not self.vocabulary.has(word.folded, "topic", *TIMES))

    def _is_word(self, word: str) -> bool:
        return self.gazetteer.is_english(word) or self.vocabulary.lists(word)

    def _is_strange(self, word: str) -> bool:
        """Whether it is no word of the three languages, with or without an ending."""
        known = self.vocabulary.knows(word) or any(map(self._is_word, (word, *stems(word))))
        return not known and not any(map(str.isdigit, word))

    def _text(self, start: int, end: int) -> str:
        return " ".join(word.folded for word in self.words[max(start, 0) : max(end, 0)])
