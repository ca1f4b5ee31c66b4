"""One spelling for each word, and one for each way that a name can sound."""

import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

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
_LATIN_ENDING = re.compile(r"(?:(?:[uy]?la+|[uy]?le|y?il|u?k?ku|[vy]?oda)(?:y?um|m|ya)?|s)$")
_CASES = "(?:ில|ுல|ல)(?:்|ே|ுள்ள|ிருந்து|ருந்து)?|(?:ிற்|ுக்|க்)கு?|ின்|ோட|ுடைய|ை"
# A case, then "too", "only" or a question's vowel, then the consonant that joins a word to the next.
_TAMIL_ENDING = re.compile(f"(?:{_CASES})?(?:ய?(?:ும்|ா|ே)|தான்)?(?:[கசதப]்)?$")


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
    alike = re.sub(r"(.)\1+", r"\1", re.sub("c?ch", "s", latin).replace("zh", "l").translate(_ALIKE))
    return re.sub("^([kpt])ri", r"\1iru", alike)  # Tamil opens no word with two consonants: Trichy, Krishnagiri.


def one_slip_from(word: str, among: Sequence[str]) -> str | None:
    """The one that differs by at most a letter, or by two letters swapped."""
    close = process.extractOne(word, among, scorer=OSA.distance, score_cutoff=1)
    return close[0] if close else None


def completed(stem: str) -> str:
    """With the end that a case took from it: a Tamil name has `u` after a hard consonant, and no vowel after others."""
    if stem[-1] not in _CONSONANTS:
        return stem
    return stem + ("ு" if stem[-1] in "கசடதபற" else "்")


def stems(word: str) -> list[str]:
    """What a word may be without its case ending: chennaila, சேலத்தில், மதுரையில்."""
    if not TAMIL.search(word):
        cuts = (word[:at] for at in range(len(word) - 1, 2, -1) if _LATIN_ENDING.match(word, at))
        return [re.sub("a(?:t?th|thth)u?$", "am", cut) for cut in cuts]
    found = []
    for cut in (word[:at] for at in range(2, len(word)) if _TAMIL_ENDING.match(word, at)):
        found += [re.sub("த்த$", "ம்", re.sub("(?<=[^ா])ய$|வ$", "", cut)), f"{cut}்", re.sub("(.)்\\1$", r"\1", cut) + "ு"]
    return list(dict.fromkeys(found))
