"""Clock times, date-time groups and lengths of time."""

import re
from itertools import pairwise
from types import MappingProxyType

from beacon.field.reader.numerals import number, spoken_digits
from beacon.field.reader.tokens import Tokens, plain_text_of
from beacon.field.reader.words import LETTERS, MONTHS

_HOURS_IN = MappingProxyType(
    dict.fromkeys(("h", "hr", "hour"), 1.0)
    | dict.fromkeys(("m", "min", "minute", "mike"), 1 / 60)
    | dict.fromkeys(("d", "day", "daily", "night"), 24.0)
    | dict.fromkeys(("wk", "week", "weekly"), 168.0)
    | {"fortnight": 336.0}
)
_NAMED_HOURS = MappingProxyType({"noon": 12, "midday": 12, "midnight": 24})
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d) ?t?(\d\d):?(\d\d)")
_CLOCK = re.compile(r"(?<!\d)(\d{1,2}) ?[:.h] ?(\d\d)(?!\d)")
_AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m\b|afternoon|evening|tonight")
_MORNING = re.compile(r"(?<![a-z])a\.? ?m\b|morning")


def time_fields(tokens: Tokens, start: int, end: int) -> dict[str, str | int]:
    """`time` as HHMM, with `time_zone`, `day`, `month` and `year` where they are stated; nothing if it is no time."""
    own, near = tokens[start:end], tokens[start : end + 3]
    text = plain_text_of(own)
    fields: dict[str, str | int] = {}
    if iso := _ISO.search(text):
        fields = {"year": int(iso[1]), "month": int(iso[2]), "day": int(iso[3])}
        clock = iso[4] + iso[5]
    else:
        digits = _clock_digits(own, text)
        if len(digits) == 6:
            fields["day"] = int(digits[:2])
        fields |= _date(own if len(digits) < 6 else near, digits)
        clock = _by_half_of_day(digits[-4:], plain_text_of(near)) if 4 <= len(digits) <= 6 else ""
    if not (clock and (clock <= "2400" and clock[2:] < "60")) or not 1 <= int(fields.get("day", 1)) <= 31:
        return {}
    return {"time": clock, **_zone(tokens[start : end + 1], len(own)), **fields}


def is_clock(word: str) -> bool:
    """Whether a word could be a time written as HHMM."""
    return len(word) == 4 and word.isdecimal() and word[:2] < "24" and word[2:] < "60"


def hours(tokens: Tokens) -> float | None:
    """The length of a period: "12 hrs", "two days", "1 h 30 min", "0600 to 1800"."""
    units = [
        (n, _HOURS_IN[word]) for n, token in enumerate(tokens) if (word := token.word.removesuffix("s")) in _HOURS_IN
    ]
    clocks = [token.word for token in tokens if token.is_numeral and len(token.word) == 4]
    if len(clocks) == 2:
        first, last = (int(clock[:2]) + int(clock[2:]) / 60 for clock in clocks)
        return (last - first) % 24 or 24
    if not units:
        return number(tokens) if tokens[-1].is_numeral else None
    total = sum(
        (number(tokens[before + 1 : at]) or 1) * size for (before, _), (at, size) in pairwise([(-1, 0.0), *units])
    )
    after, size = number([t for t in tokens[units[-1][0] + 1 :] if t.word != "and"]) or 0, units[-1][1]
    return total + after * (size if after < 1 else size / 60)


def _clock_digits(tokens: Tokens, text: str) -> str:
    """HHMM, or DDHHMM from a date-time group."""
    words = [token.word for token in tokens]
    if clock := _CLOCK.search(text):
        return clock[1].zfill(2) + clock[2]
    if solid := next((word for word in words if word.isdecimal() and len(word) in (4, 6)), None):
        return solid
    named = next((_NAMED_HOURS[word] for word in words if word in _NAMED_HOURS), None)
    if turn := next(
        (
            n
            for n, word in enumerate(words[:-1])
            if n and word in ("past", "after", "to") and n < 4 and words[0] not in ("zero", "oh")
        ),
        0,
    ):
        minutes, hour = number(tokens[:turn]) or 0, named or int(number(tokens[turn + 1 :]) or 0)
        minutes = (minutes * 60 if minutes < 1 else minutes) * (-1 if words[turn] == "to" else 1)
        return "{:02}{:02}".format(*divmod(int(hour * 60 + minutes) % 1440, 60))
    if named:
        return f"{named % 24:02}00"
    stop = next((n for n, word in enumerate(words) if word in MONTHS or word in LETTERS or word == "'"), len(words))
    digits = spoken_digits(tokens[: stop - (words[stop - 1] == "o")])
    if 0 < len(digits) <= 2 and not MONTHS.keys() & words:
        return digits.zfill(2) + ("30" if words[0] == "half" else "00")
    return digits.zfill(4) if len(digits) == 3 else digits


def _by_half_of_day(clock: str, text: str) -> str:
    hour = int(clock[:2])
    if _AFTERNOON.search(text) and hour < 12:
        hour += 12
    elif _MORNING.search(text) and hour == 12:
        hour = 0
    return f"{hour:02}{clock[2:]}"


def _zone(tokens: Tokens, own: int) -> dict[str, str]:
    """A lone L is what people write for local time, not zone Lima; a lone H is "hours"."""
    for index, (before, token) in enumerate(pairwise(tokens), 1):
        word = token.word[0] if token.word[1:] in MONTHS else token.word
        if word in ("local", "l", "lt"):
            return {"time_zone": "J"}
        if word in ("zulu", "utc", "gmt", "z"):
            return {"time_zone": "Z"}
        letter = LETTERS.get(word, word.upper() if token.glued and before.is_numeral and len(before.word) > 3 else "")
        if index < own and len(letter) == 1 and "A" <= letter <= "Z" and letter != "H":
            return {"time_zone": letter}
    return {}


def _date(tokens: Tokens, clock: str) -> dict[str, int]:
    words = ["", *(token.word for token in tokens), ""]
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if month := MONTHS.get(word) or (MONTHS.get(word[1:]) if len(word) == 4 else None):
            date = {"month": month}
            if before.isdecimal() and len(before) <= 2 and len(clock) == 4:
                date["day"] = int(before)
            if after.isdecimal() and after != clock and len(after) in (2, 4) and ("day" in date or len(clock) == 6):
                date["year"] = 2000 + int(after) % 100
            return date
    return {}
