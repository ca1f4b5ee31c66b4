"""The reply that needs no model, and the fixed parts of every other."""

from dataclasses import dataclass
from datetime import datetime

from beacon.air import scales
from beacon.air.facts import Facts
from beacon.air.language.intent import Mood
from beacon.air.language.vocabulary import WEEKDAYS
from beacon.air.outlook import Part
from beacon.air.preferences import Voice
from beacon.air.replies.phrasebook import Phrasebook
from beacon.air.scales import HAZARDOUS, MODERATE, POOR, UNHEALTHY, VERY_POOR

HOT_C, LIKELY_RAIN_PCT = 38, 60


@dataclass(frozen=True)
class Listener:
    """Whom a reply is for."""

    book: Phrasebook
    voice: Voice
    sensitive: bool = False
    mood: Mood | None = None


def figure(value: float) -> str:
    """`31.2` or `44`."""
    return f"{round(value, 1) + 0.0:g}"


@dataclass(frozen=True)
class Script:
    """The sentences for these facts and this listener."""

    facts: Facts
    listener: Listener

    @property
    def may_joke(self) -> bool:
        """Not to someone unwell, nor about air that is unknown, out of date or about to be unhealthy."""
        facts = self.facts
        known = facts.index is not None and not facts.stale
        return known and not self.listener.mood and (facts.concern or 0) < UNHEALTHY

    def reply(self) -> str:
        """An opening, the numbers, the hours ahead and a health tip."""
        numbers = _joined(" ", self.temperature(), self.air(), self.caveat())
        return _joined("\n", self._opening(), numbers, self.outlook(), self.advice() or self._tip())

    def warning(self) -> str | None:
        """The safety gate's text, if the air is unhealthy. It is the same in every personality."""
        if self.facts.index is None or self.facts.index < UNHEALTHY:
            return None
        health = self.listener.book.health
        headline = health["hazardous" if self.facts.index >= HAZARDOUS else "unhealthy"]
        numbers = _joined(" ", self.air(), self.caveat())
        return _joined("\n", self._warmth(), headline.format(city=self.facts.place.city), numbers, self.advice())

    def advice(self) -> str | None:
        """From `poor` up, and from `moderate` for those whom bad air harms sooner."""
        health, concern = self.listener.book.health, self.facts.concern or 0
        if (self.facts.index or 0) >= UNHEALTHY:
            return health["stay_in"]
        general = health["very_poor"] if concern >= VERY_POOR else health["poor"] if concern >= POOR else None
        special = health["sensitive"] if self.listener.sensitive and concern >= MODERATE else None
        return _joined(" ", general, special) or None

    def air(self) -> str:
        """The indices, each with its scale's name, and where they are from."""
        facts, book = self.facts, self.listener.book
        return _joined(
            "",
            book.facts["no_index"] if facts.index is None else self._index("index", facts.index),
            facts.driver and book.facts["driver"].format(pollutant=book.pollutants[facts.driver]),
            None if facts.us_aqi is None else book.facts["us_index"].format(index=figure(facts.us_aqi)),
            book.facts["source"],
        )

    def caveat(self) -> str:
        """What an outage has done to these numbers, and whether they leave out the time asked about."""
        facts, phrases = self.facts, self.listener.book.facts
        down = phrases["air_down"] if facts.air_outage else phrases["weather_down"] if facts.weather_outage else None
        outage = phrases["stale"].format(minutes=facts.age_s // 60) if facts.stale else down
        return _joined(" ", outage, phrases["not_forecast"] if facts.when and not self._asked() else None)

    def _warmth(self) -> str | None:
        mood = self.listener.mood
        return self.listener.book.talk[mood] if mood and mood != "peace" else None

    def _opening(self) -> str:
        book, concern = self.listener.book, self.facts.concern or 0
        lines = book.voices[self.listener.voice]
        voiced = lines.bad if concern >= POOR else lines.middling if concern >= MODERATE else lines.clean
        opening = (voiced if self.may_joke else book.facts["plain"]).format(city=self.facts.place.city)
        return _joined(" ", self._warmth(), opening)

    def temperature(self) -> str:
        """With how it feels, where that differs."""
        phrases, temp, feels = self.listener.book.facts, self.facts.weather.temp_c, self.facts.weather.feels_like_c
        if temp is None:
            return phrases["no_temperature"]
        if feels is None or abs(feels - temp) < 2:
            return phrases["temperature"].format(temp=figure(temp))
        return phrases["feels"].format(temp=figure(temp), feels=figure(feels))

    def outlook(self) -> str:
        """The time asked about, and the best time to go outside."""
        phrases, window = self.listener.book.facts, self.facts.best_window
        if window is None or self.listener.mood:  # Someone unwell is not urged to go out.
            return self._asked()
        best = phrases["window"].format(
            day=self._time("day", window.start), start=f"{window.start:%H:%M}", end=f"{window.end:%H:%M}"
        )
        return _joined(" ", self._asked(), best)

    def _asked(self) -> str:
        book, asked, when = self.listener.book, self.facts.asked, self.facts.when
        if asked is None or when is None:
            return ""
        figures = _joined(
            ", ",
            None if asked.european_aqi is None else self._index("asked_index", asked.european_aqi),
            None if asked.temp_c is None else book.facts["asked_temperature"].format(temp=figure(asked.temp_c)),
            None if asked.rain_pct is None else book.facts["asked_rain"].format(rain=figure(asked.rain_pct)),
        )
        sentence = book.facts["asked"].format(time=self._time(when.part, asked.start), figures=figures)
        return sentence[0].upper() + sentence[1:] if figures else ""

    def _tip(self) -> str:
        facts, health = self.facts, self.listener.book.health
        if facts.asked:
            felt, wet = facts.asked.feels_like_c, (facts.asked.rain_pct or 0) >= LIKELY_RAIN_PCT
        else:
            felt, wet = facts.weather.feels_like_c, bool(facts.weather.precip_mm)
        if facts.index is None:
            return health["unknown"]
        if (felt or 0) >= HOT_C:
            return health["heat"]
        if wet:
            return health["rain"]
        return self.listener.book.voices[self.listener.voice].tip if self.may_joke else health["gentle"]

    def _index(self, phrase: str, index: float) -> str:
        book = self.listener.book
        return book.facts[phrase].format(index=figure(index), level=book.levels[scales.level(index)])

    def _time(self, part: Part, start: datetime) -> str:
        book, days_ahead = self.listener.book, (start.date() - (self.facts.now or start).date()).days
        return book.times[part][min(days_ahead, 2)].format(day=book.weekdays[WEEKDAYS[start.weekday()]])


def _joined(between: str, *parts: str | None) -> str:
    return between.join(filter(None, parts))
