"""How digits and letters are spoken."""

from types import MappingProxyType


def _numbered(names: str, first: int = 0, step: int = 1) -> dict[str, int]:
    return {word: first + step * n for n, spellings in enumerate(names.split()) for word in spellings.split("/")}


ONES = MappingProxyType(
    _numbered("zero one/wun two three/tree/tre four/fower five/fife/fiver six seven eight/ait nine/niner")
)
TEENS = MappingProxyType(
    _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
)
TENS = MappingProxyType(_numbered("twenty thirty forty/fourty fifty sixty seventy eighty ninety/ninty", 20, 10))
NUMBERS = MappingProxyType({**ONES, **TEENS, **TENS})
# What speech-to-text makes of a digit. These count only where a digit is expected.
SOUND_ALIKES = MappingProxyType(
    {"oh": 0, "o": 0, "won": 1, "to": 2, "too": 2, "free": 3, "for": 4, "fore": 4, "ate": 8}
)
REPEATS = MappingProxyType({"double": 2, "triple": 3, "treble": 3})
POINTS = frozenset({"point", "decimal", "dot", "dayseemal"})
FILLERS = frozenset({"uh", "uhh", "um", "umm", "er", "erm", "ah", "eh"})

ALPHABET = (
    "alpha/alfa bravo charlie/charley delta echo foxtrot/fox golf/gulf hotel india juliet/juliett/juliette kilo/keelo "
    "lima/leema mike/mic november oscar papa/poppa quebec romeo sierra/siera tango uniform victor/viktor "
    "whiskey/whisky xray yankee zulu"
)
LETTERS = MappingProxyType({word: chr(code) for word, code in _numbered(ALPHABET, ord("A")).items()})

_MONTH_NAMES = (
    "jan/january feb/february mar/march apr/april may jun/june jul/july aug/august sep/sept/september oct/october "
    "nov/november dec/december"
)
MONTHS = MappingProxyType(_numbered(_MONTH_NAMES, 1))
# What speech-to-text makes of an abbreviation that is spelt out.
LETTER_NAMES = MappingProxyType(
    dict(
        pair.split(":")
        for pair in "ay:a bee:b see:c dee:d ee:e ees:es ease:es eff:f gee:g aitch:h eye:i jay:j kay:k el:l ell:l em:m "
        "en:n oh:o pee:p are:r ess:s tee:t vee:v".split()
    )
)
