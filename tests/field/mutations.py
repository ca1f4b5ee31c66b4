"""Valid files, spoilt a little. Each function takes a `random.Random` and a sample."""

import io
import re
import zipfile

from hypothesis import strategies as st

DICE = st.randoms(use_true_random=True)
WORDS = (
    *("", " ", "\n", "\n\n", "\t", "\f", "\x00", "\x1b[31m", "\u202e", "\u0301", "²", "ſ", "٣", "İ", "😀", "〃", "½"),
    *",;|\"':-[]{}<>()%#=.\\/",
    *"0 -0 -1 0.5 1,400 1.400 1e99 1e999 1e-320 NaN Infinity 9007199254740993 999999999999 2400 24:00 99:99".split(),
    *"0001-01-01 9999-12-31T23:59:59-14:00 2099-12-31 2000-01-01 31/02/26 00/00/00 140600ZMAR26 Mar +14:00 Z".split(),
    *"unit item used received hours time date text fields total gal days red nil class Line medevac null true".split(),
    *(r"\ud800", r"\u0000", "9" * 400, "9" * 5000, "x" * 300),
)
VALUES = (
    None,
    True,
    0,
    -1,
    90,
    180,
    1e308,
    10**400,
    float("nan"),
    float("inf"),
    "\ud800",
    [],
    {},
    [[]],
    [0, 0],
    *WORDS,
)


def text(dice, sample):
    """Words and signs are dropped, doubled, swapped and replaced."""
    pieces = re.findall(r"\w+|\W", sample)
    for _ in range(dice.randint(1, 4)):
        at, other = dice.randrange(len(pieces) + 1), dice.randrange(len(pieces) + 1)
        new = dice.choice([[dice.choice(WORDS)], [dice.choice(WORDS)], pieces[other : other + dice.choice((1, 9))], []])
        pieces[at : at + dice.choice((0, 1, 1, 3))] = new
    return "".join(pieces)


def tree(dice, value):
    """One part of a JSON value is replaced."""
    if not value or not isinstance(value, dict | list) or dice.random() < 0.1:
        return dice.choice(VALUES)
    changed, key = value.copy(), dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed[key] = tree(dice, value[key])
    return changed


def binary(dice, sample):
    """Bytes are overwritten, cut out and put in, most often in the header."""
    data = bytearray(sample)
    for _ in range(dice.randint(1, 6)):
        at = dice.randrange(dice.choice((64, 512, len(sample))))
        new = dice.choice([dice.randbytes(1), b"\0", b"\0\0\0\0", b"\xff\xff\xff\x7f", b"\xff"])
        data[at : at + dice.choice((len(new), len(new), len(new), 0, 50))] = new
    return bytes(data)


def archive(dice, sample):
    """An attribute's value or a text is replaced in one XML part of a zip file, most often in a sheet."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(sample)) as source, zipfile.ZipFile(file, "w") as target:
        names = source.namelist()
        chosen = dice.choice([dice.choice(names), *(name for name in names if "worksheets/" in name)])
        for name in names:
            content = source.read(name).decode()
            if name == chosen:
                value = dice.choice(list(re.finditer(r'(?<==")[^"]*|(?<=>)[^<]+', content)))
                word = dice.choice([*WORDS, *"s e b d n str A1 XFD9 B2:A1".split(), text(dice, value[0])])
                content = content[: value.start()] + word + content[value.end() :]
            target.writestr(name, content)
    return file.getvalue()
