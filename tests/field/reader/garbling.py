"""Messages for fuzzing: those of the corpus, damaged and spliced, and runs of awkward words."""

import re

from hypothesis import strategies as st

from beacon.field.eval.messages import load_messages

TEXTS = [message.text for message in load_messages()]
NUMBERS = (
    *("0", "00", "2", "1/0", "0/0", "1/3", "-1", "1e309", "NaN", "inf", "9" * 12, "9" * 30, "1" + "0" * 400, "100001"),
    *("0.0000001", "1,000,000,000,000", "999999999999k", "a million million", "hundred " * 9, "half", "double oh"),
    *("٣", "१२", "１２", "²", "½", "①", "⑩", "Ⅳ", "𝟗", "〇", "44.10", "45%", "101%", "1.2.3", "three (3)"),
)
TIMES = (
    *("2400", "2460", "9999", "000000Z", "312359Z", "321200Z", "301200ZFEB26", "291200ZFEB00", "010000AJAN99"),
    *("0001-01-01T00:00", "9999-12-31T23:59", "2026-13-45 2561", "0000-00-00 00:00", "0 FEB", "31 FEB 2026 1200"),
    *("quarter to midnight", "99 past 99", "half past", "12:60 pm", "0 hours", "0600 to 0600", "9999 weeks"),
)
PLACES = (
    *(
        "38SMB12345678",
        "38SMB",
        "38SMB1",
        "61XZZ00000000",
        "0AAA0000",
        "60XWV9999999999",
        "1CAA0000000000",
        "32XMA1234",
    ),
    *("ZAH12345678", "MB 1234 5678", "grid 000000", "three eight sierra mike bravo", "12 34", "90.0000 N, 180.0000 W"),
    *("-90.0000, 0.0000", "89.9999, -179.9999", "91.0000 N 0.0000 E", "0000N 00000E", "34°60'61\"N 44°0'0\"E"),
)
WORDS = (
    *("wounded", "urgent", "litter", "the rest", "line 3", "2A", "line 5", "L2", "correction", "point", "kHz", "freq"),
    *("gal", "tons", "diesel", "used", "class III", "class 0", "hours", "to", "adjust fire", "route", "avoid", "?"),
    *("cancel", "disregard my cancel", "upgrade", "check fire", "this is", "item,qty\n", "M:", "I:", "S:", "T:"),
    *("\n", "\r", "\t", "|", ",", ".", "-", "_", '"', "(", "x" * 300, "\ud800", "\0", "\x85", "\u2028", "\u200b"),
    *("\u202e", "e\u0301", "\u00a0", "İ", "ß", "ﷺ", "ﬁ", "ͺ", "ﾞ", "🙂", "👩‍🚒", "поранених", "两名伤员"),
)

corpus = st.integers(0, len(TEXTS) - 1).map(lambda n: TEXTS[n])
scraps = st.one_of(*map(st.sampled_from, (NUMBERS, TIMES, PLACES, WORDS)), st.text(st.characters(), max_size=4))


@st.composite
def damaged(draw, texts):
    """A message with a few of its words or numbers replaced, dropped, repeated or cut off, or spliced with another."""
    parts = re.split(r"(\d+|\s+)", draw(texts))
    for _ in range(draw(st.integers(0, 4))):
        figures = [n for n, part in enumerate(parts) if part.isdecimal()]
        at = draw(st.sampled_from(figures or [0]) | st.integers(0, len(parts)))
        match draw(st.sampled_from(("replace", "replace", "insert", "drop", "repeat", "cut", "splice"))):
            case "replace":
                parts[at : at + 1] = [draw(scraps)]
            case "insert":
                parts.insert(at, f" {draw(scraps)} ")
            case "drop":
                del parts[at : at + 3]
            case "repeat":
                parts[at:at] = parts[at : at + 4] * draw(st.sampled_from((1, 2, 40)))
            case "cut":
                del parts[at:]
            case "splice":
                other = draw(corpus)
                parts[at:] = [other[draw(st.integers(0, len(other))) :]]
    return "".join(parts)[:20_000]


messages = st.one_of(
    damaged(corpus),
    damaged(corpus).map(str.upper),
    st.builds(str.join, st.sampled_from((" ", "")), st.lists(scraps, max_size=30)),
    damaged(st.lists(corpus, min_size=2, max_size=4).map("\n".join)),
)
