"""One spelling for each word, and one for each way that a name can sound."""

import re
import unicodedata

_ACCENT = re.compile("[\u0300-\u036f\u200b-\u200f\u2060\ufeff\u00ad'’`]")
# Indic vowel signs are marks, which `\w` leaves out.
WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0e7f])+")
TAMIL = re.compile("[\u0b80-\u0bff]")

_PLAIN = str.maketrans({"ø": "o", "ł": "l", "ı": "i", "đ": "d", "æ": "ae", "‘": "", "ʻ": ""})
_CONSONANTS = dict(zip("கஙசஞடணதநபமயரலவழளறனஜஷஸஹ", "knsntntnpmyrlvllrnsssh", strict=True))
_VOWELS = "a a i i u u i i ai u u au".split()
_LETTERS = dict(zip("அஆஇஈஉஊஎஏஐஒஓஔ", _VOWELS, strict=True))
_SIGNS = dict(zip("்ாிீுூெேைொோௌ", ["", *_VOWELS[1:]], strict=True))
_SYLLABLE = re.compile(f"([{''.join(_CONSONANTS)}])([{''.join(_SIGNS)}]?)")
# Tamil script has one letter for k and g, one for t and d, and so on, and Latin spellings of its names vary to match.
_ALIKE = str.maketrans("cgqdbfjzweoy", "kkktppssviui", "h ")


def unaccented(text: str) -> str:
    """Without accents, apostrophes and invisible characters."""
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).translate(_PLAIN)


def fold(text: str) -> str:
    """`São  Paulo!` as `sao paulo`."""
    return " ".join(WORD.findall(unaccented(text.casefold())))


def sound(folded: str) -> str:
    """The same for `ஊட்டி`, `ooty` and `ootty`."""
    latin = _SYLLABLE.sub(lambda match: _CONSONANTS[match[1]] + _SIGNS.get(match[2], "a"), folded)
    latin = "".join(_LETTERS.get(letter, letter) for letter in latin)
    return re.sub(r"(.)\1+", r"\1", re.sub("c?ch", "s", latin).replace("zh", "l").translate(_ALIKE))
