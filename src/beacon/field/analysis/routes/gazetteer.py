"""Finding roads and places by the names that people use for them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz.distance import OSA

from beacon.field.names import name_key

T = TypeVar("T")

SHORTEST_MISSPELLING = 5
_SORTS = {
    "road": "route rte msr asr road rd street st lane ln highway hwy track trail avenue ave",
    "crossing": "bridge ford tunnel pass crossing",
    "place": "camp fob cop lsa base lz hls village town farm",
}
_SORT_OF_WORD = {word: sort for sort, words in _SORTS.items() for word in words.split()}


class Spelling(NamedTuple):
    """A name's key, and that key apart from the words that only say what sort of thing it is."""

    whole: str
    core: str
    sort: str | None


@lru_cache(maxsize=4096)
def spelling(name: str) -> Spelling:
    """One core for "Route Copper", "MSR COPPER" and "Copper"."""
    unaccented = "".join(part for part in unicodedata.normalize("NFKD", name) if not unicodedata.combining(part))
    words = name_key(unaccented).split()
    sorts = [_SORT_OF_WORD[word] for word in words if word in _SORT_OF_WORD]
    core = [word for word in words if word not in _SORT_OF_WORD]
    return Spelling("".join(words), "".join(core or words), sorts[-1] if sorts else None)


def same_name(one: str, other: str) -> bool:
    """Whether two names can be those of one thing. Alder Bridge is not Alder Road, and "Alder" can be either."""
    return _fits(spelling(one), spelling(other))


class Gazetteer(Generic[T]):
    """Things by name."""

    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._by_core: dict[str, list[tuple[Spelling, T]]] = defaultdict(list)
        for name, thing in named:
            known = spelling(name)
            self._by_core[known.core].append((known, thing))

    def find(self, name: str) -> list[T]:
        """Those of exactly this name; else those that it can mean; else those that are one typing slip away."""
        asked = spelling(name)
        if asked.core not in self._by_core and len(asked.core) >= SHORTEST_MISSPELLING and asked.core.isalpha():
            near = [core for core in self._by_core if core.isalpha() and OSA.distance(core, asked.core) == 1]
            asked = asked._replace(core=near[0]) if len(near) == 1 else asked
        fitting = [(known, thing) for known, thing in self._by_core.get(asked.core, ()) if _fits(asked, known)]
        exact = [thing for known, thing in fitting if known.whole == asked.whole]
        return list(dict.fromkeys(exact or (thing for _, thing in fitting)))


def _fits(one: Spelling, other: Spelling) -> bool:
    return one.core == other.core and (one.sort == other.sort or not (one.sort and other.sort))
