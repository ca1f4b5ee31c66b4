"""When two spellings are one name."""

import re
from functools import lru_cache

PHONETIC = (
    "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec romeo "
    "sierra tango uniform victor whiskey xray yankee zulu"
).split()

_DIGITS = "zero one two three four five six seven eight nine".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth".split()
_ECHELONS = {
    "co": "company coy cmpy",
    "plt": "platoon pl pltn",
    "bn": "battalion btn",
    "sqd": "squad",
    "sqn": "squadron sqdn",
    "trp": "troop tp",
    "btry": "battery bty",
    "tm": "team",
    "sect": "section sec",
    "cp": "checkpoint",
}
_SAME_WORD = (
    {word: str(value) for value, word in enumerate(_DIGITS)}
    | {word: str(value) for value, word in enumerate(_ORDINALS, 1)}
    | {"wun": "1", "tree": "3", "fower": "4", "fife": "5", "niner": "9", "alfa": "a", "juliett": "j", "whisky": "w"}
    | {word: word[0] for word in PHONETIC}
    | {word: short for short, words in _ECHELONS.items() for word in words.split()}
)
_SAYS_NOTHING = re.compile(r"\bthe\b|['’]s\b|(?<=\d)(?:st|nd|rd|th)\b")


def name_key(name: str) -> str:
    """One key for "B Co" and "Bravo Company", or "Viper 2-6" and "viper two six"."""
    words = re.findall(r"[^\W\d_]+|\d", _SAYS_NOTHING.sub("", name.casefold()))
    return " ".join(_SAME_WORD.get(word, word) for word in words) or name.strip().casefold()


@lru_cache(maxsize=4096)
def unit_key(name: str) -> str:
    """As `name_key`, and a lettered unit with no echelon ("Bravo") is that company."""
    key = name_key(name)
    return f"{key} co" if re.fullmatch("[a-z]", key) else key
