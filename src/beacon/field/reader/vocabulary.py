"""Names of supplies, measures and units, from data files that a unit can extend."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from beacon.core.errors import UnusableFile
from beacon.core.files import read_text
from beacon.core.parsing import parse_toml
from beacon.field.reader.slips import nearest
from beacon.field.reader.words import LETTER_NAMES, NUMBERS, POINTS

DATA = Path(__file__).parent / "data"
CLASSES = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
UOMS = ("gal", "l", "kg", "lb", "rounds", "cases", "boxes", "pallets", "days", "each")
LONGEST_NAME = 6
SHORTEST_MISSPELLING = 6
MAX_FILE_BYTES = 1 << 20

_PARTS = re.compile(r"[^\W\d_]+|\d+")
_IN_A_KEY = {word: str(value) for word, value in NUMBERS.items()} | dict.fromkeys(POINTS, "")


def spelling_key(name: str) -> str:
    """One spelling for "JP-8" and "jay pee eight", or "MREs" and "m r e"."""
    return key_of(parts_of(name))


def parts_of(name: str) -> tuple[str, ...]:
    """A name's runs of letters and of digits, in lower case."""
    name = name.casefold()
    return (name,) if name.isalpha() else tuple(_PARTS.findall(name))


def key_of(words: Sequence[str]) -> str:
    """The spelling key of a name that has these parts."""
    if len(words) > 1 and words[0] in LETTER_NAMES and words[1] in LETTER_NAMES:
        words = [LETTER_NAMES.get(word, word) for word in words]
    key = "".join(map(_IN_A_KEY.get, words, words))
    if not key.endswith("s"):
        return key
    if key.endswith("ies"):
        return key[:-3] + "y"
    if key.endswith(("xes", "ches", "shes", "oes", "sses")):
        return key[:-2]
    return key[:-1] if len(key) > 2 and not key.endswith("ss") else key


@dataclass(frozen=True)
class Item:
    """A supply: the key that all its names share, and its class."""

    key: str
    supply_class: str


@dataclass(frozen=True)
class Vocabulary:
    """What is known by name. Every mapping is by `spelling_key`."""

    items: Mapping[str, Item] = field(default_factory=dict)
    measures: Mapping[str, str] = field(default_factory=dict)
    units: frozenset[str] = frozenset()

    @classmethod
    def load(cls, *extra: Path | str) -> Self:
        """The shipped names, then those of each extra file; a later file wins."""
        vocabulary = cls()
        for path in (DATA / "vocabulary.toml", *map(Path, extra)):
            try:
                vocabulary = vocabulary._extended(parse_toml(read_text(path, MAX_FILE_BYTES), str(path)))
            except ValueError as error:
                raise UnusableFile(f"the vocabulary file {path} is not usable: {error}") from None
        return vocabulary

    def item(self, name: str) -> Item | None:
        """The item of exactly this name, give or take one typing slip in a long word."""
        key = spelling_key(name)
        if key in self.items or len(key) < SHORTEST_MISSPELLING or not key.isalpha():
            return self.items.get(key)
        near = nearest(key, self.items.keys())
        return self.items[near] if near and near[0] == key[0] else None

    def item_key(self, item: str) -> str:
        """One key for all the names and spellings of an item."""
        known = self.item(item)
        return known.key if known else spelling_key(item)

    def supply_class(self, item: str) -> str | None:
        """The class of an item, else that of the last known name in it: "truck tires" are tires."""
        words = item.split()[-LONGEST_NAME:]
        for end in range(len(words), 0, -1):
            for start in range(end):
                if known := self.item(" ".join(words[start:end])):
                    return known.supply_class
        return None

    def uom(self, word: str) -> str | None:
        """The unit of measure that a word names."""
        return self.measures.get(spelling_key(word))

    def _extended(self, data: dict[str, Any]) -> Self:
        if unknown := data.keys() - {"units", "items", "measures"}:
            raise ValueError(f"it has {min(unknown)!r}, but takes only units, items and measures")
        items, measures = dict(self.items), dict(self.measures)
        for supply_class, entries in _table(data, "items", CLASSES).items():
            for entry in entries:
                names = _names(entry if isinstance(entry, list) else [entry], f"items.{supply_class}")
                keys = [spelling_key(name) for name in names]
                items |= {key: Item(items[keys[0]].key if keys[0] in items else keys[0], supply_class) for key in keys}
        for uom, entries in _table(data, "measures", UOMS).items():
            measures |= {spelling_key(name): uom for name in _names(entries, f"measures.{uom}")}
        units = self.units | set(map(spelling_key, _names(data.get("units", []), "units")))
        return replace(self, items=items, measures=measures, units=units)


def _table(data: dict[str, Any], name: str, keys: tuple[str, ...]) -> dict[str, list[Any]]:
    table = data.get(name, {})
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, [{name}]")
    for key, entries in table.items():
        if key not in keys:
            raise ValueError(f"{name}.{key} is not one of {', '.join(keys)}")
        if not isinstance(entries, list):
            raise ValueError(f"{name}.{key} must be a list of names")
    return table


def _names(names: object, where: str) -> list[str]:
    if not isinstance(names, list) or not all(isinstance(name, str) and spelling_key(name) for name in names):
        raise ValueError(f"{where} must be a list of names, not {names!r}")
    return names
