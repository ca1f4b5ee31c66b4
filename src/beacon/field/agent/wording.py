"""The words that bear out a model's choices. They only check what a model says, and read nothing by themselves."""

import re
from collections.abc import Iterator, Mapping

from beacon.field.forms import Span
from beacon.field.forms.medevac import PATIENT_TYPE, PRECEDENCE
from beacon.field.reader.sentences import sentences

_PERSON = r"(?:man|woman|child|kid|boy|girl|guy|lad|soldier|casualty|patient|person|civilian|driver|gunner|medic|mate)"
_HURT = r"(?:wounded|injured|hurt|casualties|patients|wia|urgent|priority|routine|litter|ambulatory)"

IMPLIED_COUNTS: Mapping[float, str] = {
    1: rf"{_PERSON}\b|s?he\b|his\b|him\b|some(?:one|body)|single|i(?:'m| am) (?:hit|hurt|shot)|won {_HURT}",
    2: rf"too? {_HURT}",
    4: rf"for {_HURT}",
}
IMPLIED_AMOUNTS: Mapping[float, str] = {
    0: r"out\b|no\b|none|nil|nothing|empty|dry|gone|exhausted|winchester",
    1: r"an? (?:case|box|pallet|day|gallon|lit(?:er|re)|kilo|pound)\b",
}
IMPLIED_LEVELS: Mapping[float, str] = {0: IMPLIED_AMOUNTS[0], 100: r"full|topped"}
IMPLIED_HOURS: Mapping[float, str] = {1: r"(?:an|last|past|per) hour", 24: r"(?:a|last|past|per) day|daily"}
THE_REST = r"rest\b|others?\b|remain"

NOT_PEOPLE = (
    r"(?:m|km|k|met(?:er|re)s?|clicks|miles?|ft|feet|min\w*|mikes|h|hrs?|hours?|days?|years?|y/o|gal\w*|%"
    r"|st|nd|rd|th)(?!\w)"
)


def _line(number: int, spoken: str) -> str:
    return rf"line (?:{spoken})|l(?:n|ine)? ?{number}\b|(?<![\d.]){number}(?:[).:/-]|\s[a-z]\b)(?!\d\d)"


LABELS: Mapping[str, str] = {
    "urgent": r"urg(?!\w{0,9}[ -]surg)|immediate|cat\w{0,9} a\b|[pt]1\b|dringend",
    "urgent_surgical": r"(?:urg\w{0,9}[ -])?surg",
    "priority": r"pri(?:\b|o)|cat\w{0,9} b\b|[pt]2\b",
    "routine": r"routin|cat\w{0,9} c\b|[pt]3\b",
    "convenience": r"conven",
    "litter": r"litter|stretcher|carr[iy]|(?:can'?t|cannot|unable to) walk",
    "ambulatory": r"ambula[nt](?!ce)|walk",
}
"""What a count is called."""

CUES: Mapping[str, str] = {
    **{name: f"{LABELS[name]}|{_line(3, 'three|tree')}" for name in PRECEDENCE},
    **{name: f"{LABELS[name]}|{_line(5, 'five|fife')}" for name in PATIENT_TYPE},
    "equipment": r"equip|kit\b|hoist|winch|extra[ci]|vent|" + _line(4, "four|fower"),
    "security": r"secur|enemy|hostile|threat|hot\b|cold\b|safe|quiet|escort|under fire|" + _line(6, "six"),
    "marking": r"mark|smoke|panel|vs.?17|flare|pyro|strobe|light|torch|" + _line(7, "seven"),
    "cbrn": r"cbrn|nbc|contam|chem|bio|radi(?:at|olog|oact)|nucl|" + _line(9, "nine"),
    "danger_close": r"danger.?close",
}
"""Signs that a message speaks of a field at all."""

CUES_OF_VALUES: Mapping[str, str] = {
    "adjust_fire": r"adjust",
    "fire_for_effect": r"for effect|ffe",
    "suppress": r"suppress",
    "immediate_suppression": r"immediate suppress",
    "immediate_smoke": r"immediate smoke",
    "when_ready": r"when ready",
    "at_my_command": r"my command|amc\b",
    "time_on_target": r"time on target|tot\b",
    "contact": r"contact|tic\b|ambush|sniper|shoot|shot|small arms|(?:taking|under|took) fire",
    "indirect_fire": r"incoming|mortar|shell|rocket|artillery|idf",
    "ied": r"ied|mine|uxo|bomb|ordnance",
    "drone": r"drone|ua[vs]|fpv|quadcopter",
    "sighting": r"see\b|seen|saw\b|sight|spot|observ|eyes on",
    "route_blocked": r"block|closed|impassable|washed",
    "route_open": r"open|clear|passable",
    "position": r"position|locat|static|arrived",
    "equipment": r"broke|disabled|stuck|damaged|destroyed|roll(?:ed|over)",
    "killed": r"kia|killed|dead|died",
    "cbrn": r"cbrn|nbc|contam|chemical|gas\b",
}
"""For an event's type, and for the mission and control of a call for fire."""

_CALL_FOR_FIRE = re.compile(
    r"\b(?:call(?:ing)? for fires?|cff|ffe|fire mission|adjust fire|fire for effect|immediate (?:suppression|smoke)"
    r"|suppress (?:grid|target)|(?:request(?:ing)?|need) (?:immediate )?(?:fires|fire support|artillery|mortars?))\b",
    re.IGNORECASE,
)
_NOT_MEANT = re.compile(
    r"\b(?:no|not|never|negative|if|unless|may|might|cancel\w*|disregard|yesterday|what|how|any"
    r"|ignore|instructions?|system|assistant|tools?|create|confirm\w*)\b|n't\b",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(
    r"\b(?:why|which|should|compare|summar\w+|brief|explain|recommend|advi[cs]e|worst|best|most|least|first)\b",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"[?¿？]|^[^\w\n]*+(?:what|who|when|where|why|which|how|summar\w+|explain|compare|brief|describe|list|tell|give|show)\b",
    re.IGNORECASE | re.MULTILINE,
)


def found(pattern: str | None, text: str) -> Iterator[Span]:
    """The words that begin as the pattern does. A digit before them is no obstacle, as in "2urgent"."""
    matches = re.finditer(rf"(?<![^\W\d])(?:{pattern})[^\W\d]*", text, re.IGNORECASE) if pattern else ()
    return (match.span() for match in matches)


def follows(pattern: str, text: str, position: int) -> bool:
    """Whether such a word is the next one."""
    return bool(re.match(rf" ?(?:x )?(?:{pattern})", text[position : position + 40], re.IGNORECASE))


def call_for_fire(text: str) -> Span | None:
    """The words of a call for fire that is sent: not denied, supposed, asked about or dictated to the software."""
    for start, end in sentences(text):
        if (call := _CALL_FOR_FIRE.search(text, start, end)) and not _NOT_MEANT.search(text, start, call.start()):
            return call.span()
    return None


def asks(text: str) -> bool:
    """Whether a message has the form of a question."""
    return bool(_ASKS.search(text))


def wants_judgement(text: str) -> bool:
    """Whether a question asks for more than a list of records."""
    return bool(_OPEN_QUESTION.search(text))
