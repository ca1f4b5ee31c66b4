"""Word lists that lend the tagger knowledge which its training messages are too few to give."""

import re
import tomllib
from collections.abc import Sequence

from beacon.field.reader.tokens import tokenise
from beacon.field.reader.vocabulary import DATA

LONGEST = 4
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")


class Hints:
    """Gives each word the number of its list in `hints.toml`, or 0. A phrase in two lists is of the first."""

    def __init__(self) -> None:
        lists = tomllib.loads((DATA / "hints.toml").read_text(encoding="utf-8"))
        self._exact: dict[tuple[str, ...], int] = {}
        self._stemmed: dict[tuple[str, ...], int] = {}
        for number, phrases in enumerate(lists.values(), 1):
            for phrase in phrases.split(","):
                words = tuple(token.word for token in tokenise(phrase.strip()))
                self._exact.setdefault(words, number)
                self._stemmed.setdefault(_stems(words), number)
        self._openings = {stem for stems in self._stemmed for stem in stems[:1]}

    def of(self, words: Sequence[str]) -> list[int]:
        """The longest phrase wins."""
        exact, stems = tuple(words), _stems(words)
        hints = [0] * len(words)
        start = 0
        while start < len(words):
            longest = LONGEST if stems[start] in self._openings else 1
            for end in range(min(start + longest, len(words)), start, -1):
                if hint := self._exact.get(exact[start:end]) or self._stemmed.get(stems[start:end]):
                    hints[start:end] = [hint] * (end - start)
                    break
            start = end
        return hints


def _stems(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(_ENDING.sub("", word) for word in words)
