"""The names of towns and countries, and the words of English. It holds no coordinates: those are the geocoder's."""

import gzip
from pathlib import Path
from typing import NamedTuple

from beacon.air.language.spelling import TAMIL, one_slip_from, sound

DATA = Path(__file__).parent / "data"


class Town(NamedTuple):
    name: str
    country_code: str
    population: int


class Gazetteer:
    """Takes folded words. `python -m scripts.gazetteer` makes its files."""

    def __init__(self) -> None:
        self._towns: list[str] = []
        self._names: dict[str, int] = {}
        self._sounds: dict[str, int] = {}
        for number, line in enumerate(_lines("towns")):
            town, names, sounds = line.split("\t")
            self._towns.append(town)
            for name in names.split(","):
                self._names[name] = number
            for heard in sounds.split():
                self._sounds[heard] = number
        # A slip leaves the first letter as it is, and the length within one.
        self._near: dict[tuple[str, int], list[str]] = {}
        for heard in self._sounds:
            for length in range(len(heard) - 1, len(heard) + 2):
                self._near.setdefault((heard[0], length), []).append(heard)
        self._regions = dict(line.split("\t") for line in _lines("regions"))
        self._english = frozenset(_lines("english"))

    def town(self, name: str) -> Town | None:
        """The best known town that has or had this name, in any script."""
        return self._town(self._names.get(name))

    def sounding_like(self, name: str) -> Town | None:
        """A well-known town whose name this may be, misspelt or spelt by ear."""
        heard = sound(name)
        if heard not in self._sounds and len(heard) >= (7 if TAMIL.search(name) else 6):
            heard = one_slip_from(heard, self._near.get((heard[0], len(heard)), [])) or heard
        return self._town(self._sounds.get(heard))

    def region(self, name: str) -> str | None:
        """A country's code, or the full name of a US or Indian state."""
        return self._regions.get(name)

    def is_english(self, word: str) -> bool:
        """Whether a dictionary has this word in lower case."""
        return word in self._english

    def _town(self, number: int | None) -> Town | None:
        if number is None:
            return None
        name, country_code, population = self._towns[number].split("|")
        return Town(name, country_code, int(population))


def _lines(name: str) -> list[str]:
    return gzip.decompress((DATA / f"{name}.txt.gz").read_bytes()).decode().splitlines()
