"""Finds the numbered lines of a form."""

from beacon.field.reader.tokens import Token, Tokens, word_at
from beacon.field.reader.words import ONES, SOUND_ALIKES

_LINE_WORDS = ("line", "lines", "ligne", "linea", "ln", "l", "#", "serial")


def line_numbers(tokens: Tokens) -> list[int]:
    """For each token, the number of the form's line that it stands in: 0 for none, negative for the number itself."""
    numbers: list[int] = []
    line, named = 0, False
    for index, token in enumerate(tokens):
        digit = _digit(token)
        if not digit:
            numbers.append(line)
            continue
        before = word_at(tokens, index - 1 - (word_at(tokens, index - 1) in (".", "#") and index > 1 and token.glued))
        after_line_word = before in _LINE_WORDS or word_at(tokens, index - 1) == "#"
        # No count is wanted in lines 6 and 7, so in "line 6 papa, 7 alpha" the 7 can only be the next line.
        goes_on = line in (6, 7) and digit == line + 1 and before == ","
        if goes_on or (after_line_word and _names_a_line(tokens, index, line)):
            line, named = digit, True
        elif not named and _numbers_a_line(tokens, index, digit - line):
            line = digit
        else:
            numbers.append(line)
            continue
        numbers.append(-line)
    return numbers


def _digit(token: Token) -> int:
    if token.is_numeral and len(token.word) == 1:
        return int(token.word)
    return ONES.get(token.word, SOUND_ALIKES.get(token.word, 0))


def _names_a_line(tokens: Tokens, index: int, line: int) -> bool:
    """Not the "line" of "nine line", nor the L for litter in "line 5: L2" or "2L 6-N"."""
    if word_at(tokens, index - 1) == "l":
        recent = [token.word for token in tokens[max(0, index - 7) : index - 1]]
        is_code = word_at(tokens, index - 2).isdecimal() and tokens[index - 1].glued
        return not is_code and (line != 5 or (tokens[index].word in "6789" and "5" not in recent[-2:]))
    in_title = word_at(tokens, index - 2 - (word_at(tokens, index - 2) == "-")) in ("9", "nine")
    return not (in_title and not line)


def _numbers_a_line(tokens: Tokens, index: int, step: int) -> bool:
    """A bare number does so where it opens a row, or comes next in order with a mark after it."""
    if not tokens[index].is_numeral or step < 1:
        return False
    mark = word_at(tokens, index + 1)
    marked = mark in (".", ")", ":", "/", "-", "]", "=")
    if mark == "." and word_at(tokens, index + 2).isdigit() and tokens[index + 2].glued and step > 1:
        return False
    recent = [token.word for token in tokens[max(0, index - 9) : index]]
    after_chat_prefix = recent[-1:] == [":"] and "]" in recent and not tokens[index].glued
    if word_at(tokens, index - 1) in ("", "\n") or after_chat_prefix:
        return marked or step == 1
    said_again = word_at(tokens, index + 2) == tokens[index].word
    ends_a_name = said_again and word_at(tokens, index + 3) in (".", ")", "/", ":")
    if word_at(tokens, index - 1) == "_" or (ends_a_name and word_at(tokens, index - 1).isalpha()):  # "Nomad_6: 6. N"
        return False
    return (
        marked
        and step == 1
        and (tokens[index + 1].glued or word_at(tokens, index - 1) in ",.:;")
        and not (tokens[index].glued and not tokens[index - 1].is_mark)
    )
