"""Checking what a model wrote against the facts that it was given."""

import re
import unicodedata
from collections.abc import Iterable

from beacon.air.facts import Facts
from beacon.air.language.spelling import TAMIL

MOST_LINES, MOST_CHARACTERS = 4, 700

_MACHINERY = re.compile(
    r"[{}]|```|</?\w+[^>]*>|\"\w+\"\s*:|\b[a-z0-9]+_[a-z0-9_]+\b"
    r"|^\s*(?:Thought|Action Input|Observation|Final Answer):",
    re.MULTILINE,
)
# Digits that are part of a name or a unit.
_NAMES = re.compile(r"\bPM\s?(?:2[.,]5|10)\b|\b(?:NO2|SO2|CO2|O3|K?N95|FFP[23])\b|/m3\b", re.IGNORECASE)
_CLOCK = re.compile(r"\b(\d{1,2})(?::(\d\d)\s*([ap]\.?m\b)?|\s*([ap]\.?m\b))", re.IGNORECASE)
_NUMBER = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:[.,]\d+)*")
_SPELT = re.compile(
    r"\b(?:eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred"
    r"|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)(?= (?:degree|percent|°)))\b"
    r"|\bAQI (?:is |of )?(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b",
    re.IGNORECASE,
)
_AFTER_INDEX = re.compile(r"(?:AQI|index)(?:\W+(?:is|of|at|up to|around|about|just|only|now))*\W*$", re.IGNORECASE)


def objection(text: str, facts: Facts, in_tamil: bool | None = None) -> str | None:
    """Why the text must not be shown, if there is a reason. `in_tamil` is the script that it must be in."""
    if len(text) > MOST_CHARACTERS or len(text.splitlines()) > MOST_LINES:  # First, for the patterns' sake.
        return f"it is too long, at over {MOST_LINES} lines or {MOST_CHARACTERS} characters"
    if _MACHINERY.search(text):
        return "it holds JSON or a tool call"
    if number := _invented(text, facts):
        return f"it holds a number that is not in the data ({number})"
    if in_tamil is not None and in_tamil != (len(TAMIL.findall(text)) > len(text) / 4):
        return "it is in the wrong script"
    return None


def cites_a_number(text: str) -> bool:
    """Whether the text gives any figure."""
    return bool(_NUMBER.search(_CLOCK.sub("", _NAMES.sub("", text))))


def _invented(text: str, facts: Facts) -> str | None:
    text = "".join(str(unicodedata.decimal(c, c)) for c in _NAMES.sub("", text.replace(facts.place.city, "")))
    if spelt := _SPELT.search(text):
        return spelt[0]
    spans = [span for span in (facts.asked, facts.best_window) if span]
    hours = {time.hour for span in spans for time in (span.start, span.end)}
    for clock in _CLOCK.finditer(text):
        half = (clock[3] or clock[4] or "").lower()[:1]
        hour = int(clock[1]) % 12 + 12 * (half == "p") if half else int(clock[1])
        if hour not in hours or int(clock[2] or 0):
            return clock[0]
    text = _CLOCK.sub("", text)
    weather = facts.weather
    temperatures = [weather.temp_c, weather.feels_like_c, *(t for s in spans for t in (s.temp_c, s.feels_like_c))]
    shares = [weather.humidity_pct, *(span.rain_pct for span in spans)]
    indices = [facts.index, facts.us_aqi, *(span.european_aqi for span in spans)]
    anything = [*temperatures, *shares, *indices, *dict(weather).values(), *dict(facts.pollution).values()]
    for number in _NUMBER.finditer(text):
        before, after = text[: number.start()], text[number.end() :].lstrip().lower()
        # A true number under the wrong name is as false as any other.
        if after.startswith(("°", "degree", "டிகிரி")):
            allowed = temperatures
        elif after.startswith(("%", "percent")):
            allowed = shares
        else:
            allowed = indices if _AFTER_INDEX.search(before) else anything
        if not _is_one_of(number[0], allowed):
            return number[0]
    return None


def _is_one_of(written: str, values: Iterable[float | None]) -> bool:
    """Whether it is one of them, rounded to as many places as it shows."""
    plain = re.sub(r",(?=\d{3}\b)", "", written).replace(",", ".").replace("−", "-")
    if plain.count(".") > 1:
        return False
    slack = 0.5001 * 10 ** -len(plain.partition(".")[2])
    return any(value is not None and abs(float(plain) - value) <= slack for value in values)
