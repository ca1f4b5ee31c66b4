"""What a message wants."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, cast

from beacon.air.language.gazetteer import Gazetteer
from beacon.air.language.mentions import Mention, find_place
from beacon.air.language.spelling import WORD, fold, stems, unaccented
from beacon.air.language.vocabulary import PARTS, SMALL_WORDS, SOCIAL, TIMES, WEEKDAYS, Vocabulary
from beacon.air.outlook import Part, When

Wish = Literal["city", "casual", "settings"]
Mood = Literal["crisis", "urgent", "peace", "ill", "low"]

# Only in these places, since "la" after a name is Tanglish for "in", or Louisiana.
_INITIALS = re.compile(r"(?:^|(?<=\bin )|(?<=\bis )|(?<=\bfor )|(?<=\babout ))(?:LA|KL)\b")
_COUNTS = "zero one two three four five six seven eight nine ten".split()
_IN_DAYS = re.compile(rf"\bin ([0-9]{{1,3}}|{'|'.join(_COUNTS)}) days?\b")


@dataclass(frozen=True)
class Intent:
    """A wish for `city` with no `place` is about the user's own."""

    wish: Wish = "casual"
    place: str | None = None
    when: When | None = None
    mood: Mood | None = None
    sensitive: bool = False
    """Whether the message speaks of someone whom bad air harms sooner."""
    remark: str = "unclear"
    """The kind of small talk."""
    doubtful: bool = False
    """Whether this is a guess, which a model may better."""


class Rules:
    """Reads a masked message."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._words = Vocabulary()

    def read(self, message: str) -> Intent:
        """Never fails: what it cannot place is doubtful small talk."""
        message = WORD.sub(lambda match: self._mended(match[0]), re.sub(r"([a-z])\1{2,}", r"\1", unaccented(message)))
        message = _INITIALS.sub(lambda match: "Los Angeles" if match[0] == "LA" else "Kuala Lumpur", message)
        words, text = self._words, fold(message)
        literal = words.without(text, "idioms")
        mention = find_place(message, self._gazetteer, words, words.has(literal, "topic", "outdoors"))
        if mention:  # So that Hot Springs is no word about the weather.
            text, literal = mention.rest, words.without(mention.rest, "idioms")
        mood = words.first(words.without(text, "not_moods"), "crisis", "urgent", "peace", "ill", "low")
        intent = Intent(
            when=self._when(text),
            mood=cast("Mood | None", mood),
            sensitive=words.has(text, "sensitive"),
            remark=words.first(text, *SOCIAL) or "unclear",
        )
        asks = "?" in message or words.has(literal, "asking", "may_i")
        if mood == "crisis":
            return intent
        if self._is_about_settings(text, bool(mention) and words.has(literal, "topic", "outdoors")):
            return replace(intent, wish="settings")
        if mention:
            return self._with_place(intent, mention, literal, asks)
        return self._without_place(intent, literal, asks)

    def could_name_a_place(self, name: str, message: str) -> bool:
        """Whether a model's "city" is in the message, and is more than its small talk."""
        folded = fold(name.partition(",")[0])
        return folded in fold(message) and bool(self._words.without(folded, *SMALL_WORDS, "topic", "outdoors"))

    def _mended(self, word: str) -> str:
        folded = fold(word)
        if self._gazetteer.is_english(folded) or self._words.knows(folded) or self._town_in(folded):
            return word
        return self._words.respelt(folded) or self._parted(folded) or word

    def _parted(self, folded: str) -> str | None:
        """A town and a word about the weather that were written as one."""
        for at in range(4, min(len(folded) - 2, 20)):
            if self._words.has(folded[at:], "topic") and (town := self._town_in(folded[:at])):
                return f"{town} {folded[at:]}"
        return None

    def _town_in(self, folded: str) -> str | None:
        return next(filter(self._gazetteer.town, (folded, *stems(folded))), None)

    def _is_about_settings(self, text: str, asks_of_a_place: bool) -> bool:
        has = self._words.has
        if has(self._words.without(text, "idioms"), "settings") or (has(text, "inform") and has(text, "standing")):
            return True
        if asks_of_a_place:
            return has(text, "change") and bool(re.search(r"\b(?:default|interval|my city|alerts? (?:when|if))", text))
        if has(text, "speak") and has(text, "manner") and not has(text, "topic"):
            return True
        if has(text, "manner") and not self._words.without(text, "manner", "changeable", *SMALL_WORDS):
            return has(text, "changeable")
        return has(text, "change") and has(text, "changeable") and not has(text, "elsewhere_things")

    def _with_place(self, intent: Intent, mention: Mention, text: str, asks: bool) -> Intent:
        words, city = self._words, replace(intent, wish="city", place=mention.name)
        other_subject = words.has(text, "elsewhere", "elsewhere_things")
        unread = words.without(text, *SMALL_WORDS).split()
        if words.has(text, "topic") or not (unread or other_subject):
            return city
        a_real_question = words.has(text, "may_i") or (asks and not words.has(text, "elsewhere_things"))
        if words.has(text, "outdoors") and (a_real_question or not other_subject):
            return city
        if intent.mood and not asks:
            return intent
        likely = not other_subject and (asks or len(unread) == 1 or words.has(text, *TIMES))
        return replace(city if likely else intent, doubtful=True)

    def _without_place(self, intent: Intent, text: str, asks: bool) -> Intent:
        words, home = self._words, replace(intent, wish="city")
        text = re.split(r" (?:before|after|during) (?:my|our|the) ", text)[0]  # "Will it rain before my film?"
        if words.has(text, "elsewhere_things") and not words.has(text, "may_i"):
            return replace(intent, doubtful=words.has(text, "topic"))
        unread = bool(words.without(text, *SMALL_WORDS, "topic", "outdoors", "may_i", "sensitive"))
        if words.has(text, "topic"):
            if words.has(text, "explain") or re.fullmatch(r"what(?:s| is) (?:aqi|pm ?2 5|pm ?10|ozone)", text):
                return replace(intent, remark="explain")
            if asks or not (unread or intent.mood or intent.remark not in ("unclear", "greeting")):
                return replace(home, doubtful=unread)
        errand = re.sub(r"\bgo to (?:the )?\w+", "", text)  # Where one goes is no other subject.
        going_out = words.has(text, "outdoors") and not words.has(errand, "elsewhere", "elsewhere_things")
        if going_out and (
            words.has(text, "may_i") or (asks and (not unread or intent.when or words.count(text, "outdoors") > 1))
        ):
            return replace(home, doubtful=unread)
        return replace(intent, doubtful=unread and not intent.mood and intent.remark == "unclear")

    def _when(self, text: str) -> When | None:
        words = self._words
        text = words.without(text, "greeting", "goodbye")
        part, days_ahead = words.first(text, *PARTS), self._days_ahead(text)
        named = tuple(number for number, name in enumerate(WEEKDAYS) if words.has(text, name))
        weekdays = named or (5, 6) * words.has(text, "weekend")
        if days_ahead is None:
            return When(days_ahead=-1)  # Which no forecast reaches either.
        return When(cast(Part, part or "day"), days_ahead, weekdays) if part or days_ahead or weekdays else None

    def _days_ahead(self, text: str) -> int | None:
        """The fewest that the text allows; `None` for a time that is past or far off."""
        has = self._words.has
        if has(text, "day_after"):
            return 2
        if count := _IN_DAYS.search(text):
            return _COUNTS.index(count[1]) if count[1] in _COUNTS else int(count[1])
        before_a_day = {word for word, following in pairwise(text.split()) if has(following, *WEEKDAYS, "weekend")}
        if has(text, "tomorrow") or "next" in before_a_day:
            return 1
        return None if "last" in before_a_day or has(text, "out_of_reach") else 0
