"""Finding the place that a message names. The likelier a name is to be just a word, the more must point to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from beacon.air.language.gazetteer import Gazetteer
from beacon.air.language.spans import Span, Word, words_of
from beacon.air.language.spelling import TAMIL, completed, fold, stems
from beacon.air.language.vocabulary import SMALL_WORDS, SOCIAL, TIMES, Vocabulary

LARGE, VERY_LARGE = 90_000, 500_000

# Words that a question's subject follows: "is Erode hot?".
_VERBS = frozenset("is does will has hows whats".split())
# Words that stand beside a place as its label: "Erode weather".
_HEADINGS = frozenset("weather aqi air pollution temperature temp forecast climate வானிலை".split())


class Trust(IntEnum):
    """How surely some words are a place's name, whatever stands around them."""

    UNKNOWN = 0
    ALSO_A_WORD = 1
    REGION = 2
    BY_EAR = 3
    MINOR = 4
    MAJOR = 5


class Mention(NamedTuple):
    name: str
    """`NAME` or `NAME, REGION`."""
    rest: str
    """The message without its places, folded."""


class _Candidate(NamedTuple):
    name: str
    words: range
    score: float


def find_place(message: str, gazetteer: Gazetteer, vocabulary: Vocabulary, on_topic: bool) -> Mention | None:
    """The place that the message is most likely about. `on_topic` says that it speaks of weather or going out."""
    town, *areas = map(fold, message.split(","))
    if len(areas) == 2 and gazetteer.region(areas[1]) and not (on_topic or vocabulary.has(town, *SMALL_WORDS)):
        return Mention(message, "")  # Town, state, country: how a doubt about namesakes is settled.
    words = words_of(message)
    if not (found := list(_Search(words, gazetteer, vocabulary, on_topic).candidates())):
        return None
    rest = (word.folded for at, word in enumerate(words) if not any(at in each.words for each in found))
    return Mention(max(found, key=lambda each: each.score).name, " ".join(rest))


@dataclass
class _Search:
    words: list[Word]
    gazetteer: Gazetteer
    vocabulary: Vocabulary
    on_topic: bool

    def candidates(self) -> Iterator[_Candidate]:
        start = 0
        while start < len(self.words):
            for span, trust in self._names_at(start):
                region = self._region_after(span)
                if self._is_meant(span, trust) or (region and self._is_an_address(span, region)):
                    name, end = (f"{span.name}, {region.name}", region.end) if region else (span.name, span.end)
                    yield _Candidate(name, range(start, end), self._score(span, trust))
                    start = end - 1
                    break
            start += 1

    def _names_at(self, start: int) -> Iterator[tuple[Span, Trust]]:
        """What the words from here on could name, the surest first."""
        spans = self._spans(start, 4)
        for form in (form for span in spans for form in self._forms(span)):
            if trust := self._trust(fold(form.name)):
                yield form, trust
        word = self.words[start]
        # Many a verb ends as "to X too" does in Tamil, but few are so long.
        if self._is_strange(word) or re.fullmatch(".{8,}க்கும்", word.folded):
            for form in self._forms(spans[-1]):
                long_enough = len(form.name) >= (4 if TAMIL.search(form.name) else 5)
                if long_enough and self.gazetteer.sounding_like(fold(form.name)):
                    yield form, Trust.BY_EAR
        for span in filter(self._could_be_a_name, spans):
            written, *bare = self._forms(span)
            # With no list to go by, only Tamil's locative ending is safe to take off.
            yield span.called(completed(bare[0].name)) if bare and "ல" in written.name[-3:] else written, Trust.UNKNOWN

    def _spans(self, start: int, most_words: int) -> list[Span]:
        """The longest first."""
        ends = range(min(start + most_words, len(self.words)), start, -1)
        return [span for end in ends if (span := Span(self.words, start, end)).is_unbroken]

    def _forms(self, span: Span) -> list[Span]:
        """As it is written, then without each ending that it may have."""
        *first, last = span.words
        bare = [] if self._is_word(last.folded) else stems(last.folded)
        return [span.called(" ".join([*(word.text for word in first), form])) for form in (last.text, *bare)]

    def _trust(self, name: str) -> Trust | None:
        town = self.gazetteer.town(name)
        if len(name) > 3 and self.gazetteer.region(name) and not (town and town.population >= 2 * LARGE):
            return Trust.ALSO_A_WORD if self._is_word(name) else Trust.REGION
        if town is None:
            return None
        if all(map(self._is_word, name.split())):
            well_known = town.population >= (LARGE if " " in name else VERY_LARGE) and not self.vocabulary.lists(name)
            return Trust.MINOR if well_known else Trust.ALSO_A_WORD
        major = town.population >= LARGE or (town.country_code == "IN" and len(name) > 4)
        if self.vocabulary.knows(name) and not (major and len(name) > 4):
            return Trust.ALSO_A_WORD
        return Trust.MAJOR if major else Trust.MINOR

    def _is_meant(self, span: Span, trust: Trust) -> bool:
        if trust == Trust.UNKNOWN:
            return self.on_topic and self._is_framed_as_a_place(span)
        if trust == Trust.ALSO_A_WORD:
            return self._is_the_subject(span) or (self.on_topic and self._is_more_than_a_word(span))
        name = fold(span.name)
        if span.is_a_person and span.after() not in _HEADINGS:
            return False
        # Many a word looks like a name with an ending.
        if span.is_inflected and (trust < Trust.MAJOR or self.vocabulary.knows(span.words[-1].folded)):
            return (self.on_topic and (len(name) > 4 or not name.isascii())) or self._stands_alone(span)
        if trust == Trust.MAJOR or span.is_pointed_at or self._stands_alone(span):
            return True
        labelled = span.before() in _HEADINGS or self.vocabulary.has(span.after(), "topic")
        return self.on_topic and (span.words[0].capital or len(name) > 5 or labelled or span.before() in _VERBS)

    def _stands_alone(self, span: Span) -> bool:
        """Whether the rest only asks, as in "thanks, and Salem too?". Thanks alone may be to a person."""
        asked = self.vocabulary.has(span.rest, "asking") or span.is_inflected
        small = SMALL_WORDS if asked else ("filler", *TIMES)
        town = self.gazetteer.sounding_like(span.name) if TAMIL.search(span.name) else None
        long_enough = len(span.name) > (3 if town and town.country_code == "IN" else 4)
        return long_enough and not self.vocabulary.without(span.rest, *small)

    def _is_the_subject(self, span: Span) -> bool:
        """For a large town in "how windy is Wellington", "cork forecast" and "what about Buffalo?"."""
        name, capital = fold(span.name), span.words[0].capital
        town = self.gazetteer.town(name)
        if not town or town.population < LARGE or span.is_a_person:
            return False
        if self.vocabulary.knows(name):
            return self.on_topic and capital and span.before() in _VERBS | _HEADINGS
        if not self.on_topic:
            bare = not span.rest and not name.endswith("ing") and town.population >= 2 * LARGE
            return bare or (capital and not self.vocabulary.without(span.rest, *SMALL_WORDS))
        labelled = self.vocabulary.has(span.after(), "topic") or (span.is_locative and not span.follows_in)
        return capital or span.before() in _VERBS or (labelled and not self.vocabulary.without(span.before(), *SOCIAL))

    def _is_framed_as_a_place(self, span: Span) -> bool:
        """For a name in no list: "in Adyar", "Adyar weather", "forecast for adyar"."""
        capital = span.words[0].capital
        labelled = span.after() in _HEADINGS or (span.before() in _HEADINGS and (capital or span.rest == span.before()))
        asked_for = span.is_pointed_at and (capital or span.before(2).partition(" ")[0] in _HEADINGS)
        return len(span.name) > 3 and (span.is_locative or labelled or asked_for)

    def _is_more_than_a_word(self, span: Span) -> bool:
        """For "rain in nice", "Reading weather" and "kodai la", but not "nice weather" or "in March"."""
        name, following = fold(span.name), span.next_word
        if self.vocabulary.has(name, *TIMES) or (following and following.capital and not following.gap):
            return False
        town, is_chat = self.gazetteer.town(name), self.vocabulary.knows(name)
        if span.words[0].capital and (span.follows_in or (span.is_pointed_at and not is_chat)):
            return True
        if town and town.country_code == "IN" and span.is_locative:
            return True
        ends_a_phrase = span.before() == "in" and not self.vocabulary.without(span.after(), *SMALL_WORDS, "topic")
        is_a_heading = span.start == 0 and span.name.istitle() and span.after() in _HEADINGS and not is_chat
        return (town is None or town.population >= LARGE) and (ends_a_phrase or is_a_heading)

    def _is_an_address(self, span: Span, region: Span) -> bool:
        """For "Nice, France", but not "hello, India"."""
        whole = span.start == 0 and region.next_word is None
        is_listed = region.words[0].gap == "," and self.gazetteer.region(fold(region.name)) is not None
        return is_listed and (self.on_topic or whole) and not self.vocabulary.has(fold(span.name), "greeting")

    def _score(self, span: Span, trust: Trust) -> float:
        """Of several places, the one that stands with the question, not the one that is left or denied."""
        asked = self.vocabulary.has(span.clause, "topic", "outdoors", "asking")
        return min(trust, Trust.BY_EAR) * 2 + trust / 10 + span.is_locative + 2 * asked - 4 * span.is_denied

    def _region_after(self, span: Span) -> Span | None:
        """The country or state that follows a name."""
        if (word := span.next_word) is None:
            return None
        comma = word.gap in (",", "(")
        for form in (form for each in self._spans(span.end + (word.folded == "in"), 3) for form in self._forms(each)):
            name = fold(form.name)
            # Two letters are a state only as in "Salem, OR".
            plain = len(name) > 2 or name == "uk" or (form.name.isupper() and (comma or name == "us"))
            if plain and self.gazetteer.region(name):
                return form
        if comma and word.capital and self._is_strange(word) and not self.gazetteer.town(word.folded):
            return Span(self.words, span.end, span.end + 1, word.text)
        return None

    def _could_be_a_name(self, span: Span) -> bool:
        # Only capitals, or "nagar", tell a name of several words from a name after an unknown word.
        last = span.words[-1]
        if len(span.words) > 1 and not last.capital and last.folded not in ("nagar", "நகர்", "நகரில்"):
            return False
        if len(span.words) > 1 and last.capital and span.words[0].text.islower():
            return False
        others = [word for word in span.words if not self._is_strange(word)]
        titles = all(word.capital and not self.vocabulary.has(word.folded, "topic", *TIMES) for word in others)
        return titles and len(others) < len(span.words)

    def _is_word(self, folded: str) -> bool:
        return self.gazetteer.is_english(folded) or self.vocabulary.lists(folded)

    def _is_strange(self, word: Word) -> bool:
        """Whether it is no word of the three languages, with or without an ending."""
        known = any(map(self._is_word, (word.folded, *stems(word.folded)))) or self.vocabulary.knows(word.folded)
        return not known and not any(map(str.isdigit, word.folded))
