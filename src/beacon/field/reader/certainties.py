"""Where the wording or the layout leaves no doubt, it overrules the tagger's chances before they become mentions."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from beacon.field.reader.labels import LINES, PRECEDENCES, ROLES, SCOPES
from beacon.field.reader.lines import line_numbers
from beacon.field.reader.times import is_clock
from beacon.field.reader.tokens import Tokens, word_at
from beacon.field.reader.words import LETTER_NAMES, NUMBERS

Scores = NDArray[np.float32]

UNLIKELY = 1e-3
_LETTERED = [ROLES.index(line) for line in LINES]
_COUNTING = [ROLES.index(role) for role in ("total", "some", "freq")]
_PEOPLE = frozenset({"pax", "patients", "casualties", "cas", "wounded", "injured", "pts", "wia"})
_ONE_WORD = [False, True, False]
_NOT = frozenset({"not", "no", "non"})


def overrule(tokens: Tokens, roles: Scores, scopes: Scores) -> None:
    """Change each token's chances of `ROLES` and `SCOPES` in place."""
    _follow_lines(tokens, roles)
    said = [ROLES[role] for role in roles.argmax(-1).tolist()]
    for index, role in _fixed_roles(tokens, said):
        roles[index] *= UNLIKELY
        roles[index, ROLES.index(role)] = 1
    for index in _still_asserted(tokens, said):
        void = scopes[index, SCOPES.index("void")]
        scopes[index] += (-void, void, 0)


def _follow_lines(tokens: Tokens, roles: Scores) -> None:
    """A line's number is no count, and the letters right after it are that line's. In line 2 they are a call sign."""
    numbers, line = line_numbers(tokens), 0
    numbered = sum(number < 0 for number in numbers)
    chances = roles[:, _LETTERED].sum(-1).tolist()
    for index, (number, chance) in enumerate(zip(numbers, chances, strict=True)):
        if number < 0 and _is_plainly_a_line(tokens, index, numbered):
            line = -number
            roles[index, _LETTERED + _COUNTING] *= UNLIKELY
        elif chance > 0.5 and (line >= 3 or (number == 2 and -3 in numbers[index:])):
            roles[index, _LETTERED] *= UNLIKELY
            roles[index, _LETTERED[line - 3] if line >= 3 else ROLES.index("callsign")] = chance
        elif not tokens[index].is_mark and tokens[index].word != "is":
            line = 0


def _is_plainly_a_line(tokens: Tokens, index: int, numbered: int) -> bool:
    marked = word_at(tokens, index + 1) in ".):/-]="
    return word_at(tokens, index - 1) == "line" or numbered >= (4 if marked else 5)


def _fixed_roles(tokens: Tokens, said: list[str]) -> Iterator[tuple[int, str]]:
    """As in "for five days", "5 pax total", "3 WIA + 1 EPW", "6x magazines", "em are ees", and a log's times."""
    for index, token in enumerate(tokens[:-1]):
        following, next_but_one = tokens[index + 1].word, word_at(tokens, index + 2)
        if token.word == "for" and said[index] == "amount" and following in NUMBERS:
            yield index, ""
        if token.word in ("upgrade", "downgrade") and following == "to" and next_but_one in PRECEDENCES:
            yield from ((index, "amends"), (index + 2, said[index + 2] or next_but_one))
        if not token.is_numeral:
            continue
        if following in _PEOPLE and "total" in (word_at(tokens, index - 1), next_but_one) and not said[index]:
            yield index, "total"
        elif following in _PEOPLE and next_but_one in ("+", "plus") and "some" in said[index + 3 : index + 4]:
            yield index, "some"
        elif following == "x" and "item" in said[index : index + 2] and _glue(tokens[index : index + 3]) == _ONE_WORD:
            yield from ((index, "amount"), (index + 1, "amount"))
    spelling = False
    for index, token in enumerate(tokens):
        if spelling := token.word in LETTER_NAMES and (spelling or said[index] == "item"):
            yield index, "item"
    stamps = [n for n, token in enumerate(tokens) if is_clock(token.word) and word_at(tokens, n - 1) in ("", "\n")]
    if len(stamps) > 2:
        yield from ((index, "time") for index in stamps if not said[index])


def _glue(tokens: Tokens) -> list[bool]:
    return [token.glued for token in tokens]


def _still_asserted(tokens: Tokens, said: list[str]) -> Iterator[int]:
    """The precedence in "not urgent, routine" and "patients are now urgent", and before a corrected count."""
    precedences = [index for index, role in enumerate(said) if role in PRECEDENCES]
    if not precedences:
        return
    last = first = precedences[-1]
    while first - 1 in precedences:
        first -= 1
    words = [token.word for token in tokens]
    contrasted = first > 2 and words[first - 1] in (",", "but", "just", "only") and _NOT & set(words[first - 3 : first])
    correction = next((n for n in range(last, min(last + 6, len(words))) if words[n] == "correction"), None)
    recounted = correction and "total" in said[:first] and "total" in said[correction : correction + 4]
    regraded = first > 2 and words[first - 1] == "now" and words[first - 3] == "patients" and "if" not in words[:first]
    if (contrasted and words[first - 2] not in _NOT) or recounted or regraded:
        yield from range(first, last + 1)
