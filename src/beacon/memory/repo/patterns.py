"""Globs and regular expressions that a model or a repository wrote, within limits."""

import math
import re
from collections.abc import Callable

import regex
from wcmatch import glob

from beacon.core.errors import InvalidInput, TooLarge

MAX_PATTERN = 1000
MOST_REPEATS = 100_000

_REPEAT = re.compile(r"\{(\d+)|\)\+")
# Recursion can take half a gigabyte, and free spacing could hide a count of repeats.
_REFUSED = re.compile(r"(?<!\\)\(\?(?:[R&+\d]|-\d|P[>&]|[a-zA-Z\d]*x)|\\g<")


def expression(pattern: str, ignore_case: bool) -> regex.Pattern[str]:
    """Its flags are in its text, so that it can be stored. Whoever searches with it gives a timeout."""
    _require_short(pattern)
    if _REFUSED.search(pattern):
        raise InvalidInput("the pattern is recursive or free-spaced: write a plain one")
    # Compiling writes out each repeat as often as it must match.
    if math.prod(max(int(count or 2), 1) for count in _REPEAT.findall(pattern)) > MOST_REPEATS:
        raise TooLarge(f"the pattern's counts of repeats multiply to over {MOST_REPEATS:,}: use + or *")
    try:
        return regex.compile(f"(?m{'i' * ignore_case}){pattern}", cache_pattern=False)
    except Exception as error:  # Beside its own error, regex raises ValueError, KeyError and RecursionError.
        raise InvalidInput(f"the pattern is malformed: {error}") from error


def matcher(pattern: str, flags: int = 0) -> Callable[[str], bool]:
    """Whether a path fits a glob."""
    _require_short(pattern)
    try:
        return glob.compile(pattern, flags=flags | glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX).match
    except Exception as error:  # wcmatch keeps the class of its error private.
        raise InvalidInput(f"the pattern cannot be used: {error}") from error


def _require_short(pattern: str) -> None:
    if len(pattern) > MAX_PATTERN:
        raise TooLarge(f"the pattern {pattern[:20]!r}… is longer than {MAX_PATTERN:,} characters")
