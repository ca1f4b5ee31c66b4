"""The lists of `vocabulary.toml`, ready to match folded text."""

import re
import tomllib

from beacon.air.language.gazetteer import DATA
from beacon.air.language.spelling import one_slip_from, sound

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PARTS = ("morning", "afternoon", "evening", "night")
TIMES = ("tomorrow", "day_after", *WEEKDAYS, "weekend", "out_of_reach", *PARTS, "other_times")
SOCIAL = ("goodbye", "help", "greeting", "thanks")
SMALL_WORDS = ("filler", "asking", *TIMES, *SOCIAL)


class Vocabulary:
    """Each list is called by its key in the file."""

    def __init__(self) -> None:
        texts = tomllib.loads((DATA / "vocabulary.toml").read_text("utf-8"))
        lists = {key: text.split() for key, text in texts.items()}
        self._lists = {key: _pattern(*entries) for key, entries in lists.items()}
        words = [entry for entries in lists.values() for entry in entries if "_" not in entry]
        self._listed = frozenset(word.removesuffix("*") for word in words)
        self._families = _pattern(*(word for word in words if "*" in word))
        telling = [entry for key in ("topic", "settings") for entry in lists[key] if "_" not in entry]
        self._telling = [entry.removesuffix("*") for entry in telling]
        self._stems: dict[str, str] = {sound(entry[:-1]): entry[:-1] for entry in telling if entry.endswith("*")}

    def has(self, text: str, *keys: str) -> bool:
        """Whether the text holds an entry of one of these lists."""
        return any(self._lists[key].search(text) for key in keys)

    def count(self, text: str, key: str) -> int:
        """How many of the list's entries the text holds."""
        return len(self._lists[key].findall(text))

    def first(self, text: str, *keys: str) -> str | None:
        """The first of these lists that the text holds an entry of."""
        return next((key for key in keys if self.has(text, key)), None)

    def without(self, text: str, *keys: str) -> str:
        """The text, less the entries of these lists."""
        found = {at for key in keys for match in self._lists[key].finditer(text) for at in range(*match.span())}
        return " ".join(word[0] for word in re.finditer(r"\S+", text) if word.start() not in found)

    def lists(self, word: str) -> bool:
        """Whether a list has this very word."""
        return word in self._listed

    def knows(self, word: str) -> bool:
        """Whether a list has this word, or a beginning or ending that it shares."""
        return word in self._listed or bool(self._families.match(word))

    def respelt(self, word: str) -> str | None:
        """The word about the weather or the settings that this one is a slip for, or another spelling of."""
        heard = sound(word)
        for start in (heard, *(heard[:length] for length in range(5, len(heard)))):
            if start in self._stems:
                return self._stems[start]
        return one_slip_from(word.removesuffix("s"), [*self._telling, "quality"]) if len(word) > 5 else None


def _pattern(*entries: str) -> re.Pattern[str]:
    longest_first = sorted(entries, key=len, reverse=True)
    return re.compile(rf"(?<!\S)(?:{'|'.join(longest_first).replace('_', ' ').replace('*', '[^ ]*')})(?!\S)")
