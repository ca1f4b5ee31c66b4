"""Latitude and longitude as people type and say them."""

import re
from dataclasses import dataclass, field

from beacon.field.reader.numerals import digits_at, number
from beacon.field.reader.tokens import Position, Tokens, text_of, word_at
from beacon.field.reader.words import POINTS

_SECONDS = r"""[ ]?['′’]?[ :-]?\d{1,2}(?:[.,]\d{1,6})?[ ]?(?:["″”]|'')?"""
_MINUTES = rf"""(?:[ ]?[°º][ ]?|[ ]?deg[ ]|[ :-])\d{{1,2}}(?:[.,]\d{{1,6}}[ ]?['′’]?|{_SECONDS}|[ ]?['′’]?)"""
_ANGLE = rf"(?:\d{{1,3}}{_MINUTES}|\d{{1,3}}[.,]\d{{1,12}}[ ]?[°º]?|\d{{4,7}}(?:\.\d{{1,6}})?)"
_BETWEEN = r"[ ,;/]{0,4}(?:(?:lon|long|lng|longitude)[ :=.]{0,3})?"
LAT_LON = re.compile(
    rf"(?<![\w.])(?:{_ANGLE}[ ]?(?:N|S|north|south){_BETWEEN}{_ANGLE}[ ]?(?:E|W|east|west)\b"
    rf"|[NS][ ]?{_ANGLE}{_BETWEEN}[EW][ ]?{_ANGLE}"
    rf"|[-+−]?\d{{1,2}}\.\d{{4,12}}°?{_BETWEEN}[-+−]?\d{{1,3}}\.\d{{3,12}}°?)",
    re.IGNORECASE,
)
HEMISPHERES = ("n", "north", "s", "south", "e", "east", "w", "west")
MINUS = ("-", "minus", "negative")


@dataclass
class _Angle:
    parts: list[str] = field(default_factory=list)
    hemisphere: str = ""
    negative: bool = False

    def degrees(self) -> float:
        whole, point, decimals = self.parts[0].partition(".")
        parts = self.parts
        if len(whole) > 3:  # written solid: 3407 is 34 degrees 7 minutes
            cut = 2 + len(whole) % 2
            parts = [whole[:cut], *re.findall("..", whole[cut:])]
            parts[-1] += point + decimals
        size = sum(float(part) * 60**-n for n, part in enumerate(parts))
        return round(-size if self.negative or self.hemisphere in ("s", "w") else size, 6)


def lat_lon(tokens: Tokens) -> Position | None:
    """Decimal degrees, or degrees, minutes and seconds; typed or spoken; signed or with hemispheres."""
    angles = [angle for angle in _angles(tokens) if angle.parts]
    if len(angles) != 2 or not all(angle.hemisphere or "." in angle.parts[-1] for angle in angles):
        return None
    if angles[0].hemisphere in ("e", "w"):
        angles.reverse()
    lat, lon = (angle.degrees() for angle in angles)
    if abs(lat) > 90 or abs(lon) > 180 or any(float(part) >= 60 for angle in angles for part in angle.parts[1:]):
        return Position(warning=f"{text_of(tokens)} cannot be a latitude and longitude")
    return Position((("lat", lat), ("lon", lon)))


def _angles(tokens: Tokens) -> list[_Angle]:
    angles = [_Angle()]
    index = 0
    while index < len(tokens):
        token, angle, end = tokens[index], angles[-1], index + 1
        if digits_at(tokens, index):
            part, end = _part(tokens, index)
            if angle.parts and "." in angle.parts[-1]:
                angles.append(angle := _Angle())
            angle.parts.append(part)
        elif token.word in HEMISPHERES and angle.hemisphere:
            angles.append(_Angle(hemisphere=token.word[0]))
        elif token.word in HEMISPHERES:
            angle.hemisphere = token.word[0]
            angles += [_Angle()] if angle.parts else []
        elif token.word in MINUS and not (token.glued and word_at(tokens, index - 1).isdigit()):
            angles.append(_Angle(negative=True))
        index = end
    return angles


def _part(tokens: Tokens, start: int) -> tuple[str, int]:
    """One number of an angle, and the index after it."""
    end = start + 1
    if tokens[start].is_numeral:
        decimal = word_at(tokens, end) in (".", ",", *POINTS) and word_at(tokens, end + 1).isdecimal()
        if decimal and (tokens[end + 1].glued or tokens[end].word in POINTS):
            return f"{tokens[start].word}.{tokens[end + 1].word}", end + 2
        return tokens[start].word, end
    while digits_at(tokens, end) or word_at(tokens, end) in ("oh", "hundred", *POINTS):
        end += 1
    return f"{number(tokens[start:end]) or 0}", end
