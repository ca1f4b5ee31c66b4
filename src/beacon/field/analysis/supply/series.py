"""Which reports are about the same supply of the same unit, and which of them a question means."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, get_args

from beacon.core.errors import InvalidInput
from beacon.field.analysis.supply.measures import PERCENT, Ratio, factors
from beacon.field.analysis.supply.sizes import Sizes
from beacon.field.forms.base import SupplyClass
from beacon.field.log.roster import Units
from beacon.field.reader.vocabulary import Vocabulary, spelling_key

_FOOD = ("I", ("water", "ice", "coffee", "tea", "sports drink", "Gatorade"))
_OILS = ("oil", "engine oil", "transmission oil", "gear oil", "hydraulic oil", "two-stroke oil", "grease", "lubricant")
_FLUIDS = ("hydraulic fluid", "brake fluid", "transmission fluid", "coolant", "antifreeze", "CLP")
GENERAL_NAMES = {
    "fuel": ("III", _OILS + _FLUIDS),
    "food": _FOOD,
    "chow": _FOOD,
    "rations": _FOOD,
    "ammunition": ("V", ()),
    "medical supplies": ("VIII", ()),
    "repair parts": ("IX", ("batteries", "radio batteries", "AA batteries")),
}
"""Words for much of a class, each with the items of that class that nobody means by it."""


def class_named(text: str | None) -> SupplyClass | None:
    """`III` for "iii", "3" or "class III"."""
    if not text:
        return None
    classes: tuple[SupplyClass, ...] = get_args(SupplyClass)
    name = text.upper().removeprefix("CLASS").strip()
    for number, supply_class in enumerate(classes, 1):
        if name in (supply_class, str(number)):
            return supply_class
    raise InvalidInput(f"{text!r} is not a class of supply: use I to X")


class Shelf(NamedTuple):
    """Reports that agree in these five fields, and their key in the database."""

    key: str
    unit: str
    item: str | None
    supply_class: str | None
    uom: str | None
    measure: str | None


@dataclass(frozen=True)
class Series:
    """One unit's one supply, under all the names that it was reported by."""

    unit: str
    unit_key: str
    item: str | None
    item_key: str | None
    supply_class: str | None
    shelves: tuple[Shelf, ...]
    ratios: tuple[Ratio, ...] = ()

    @property
    def key(self) -> str:
        """The same on every node."""
        return f"{self.unit_key}/{self.item_key or f'class {self.supply_class}'}"

    def joined(self, other: Self) -> Self:
        """With the reports of another series."""
        return replace(self, shelves=self.shelves + other.shelves, ratios=self.ratios + other.ratios)


class Naming:
    """What the names of supplies mean."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._general = {
            vocabulary.item_key(name): (supply_class, set(map(vocabulary.item_key, others)))
            for name, (supply_class, others) in GENERAL_NAMES.items()
        }

    def series(self, shelves: Iterable[Shelf], units: Units, sizes: Sizes) -> list[Series]:
        """Group one unit's shelves. "Fuel", or a bare class, joins the one item that it can mean, if there is one."""
        supplies: dict[str, list[Shelf]] = defaultdict(list)
        for shelf in shelves:
            if supply := self._vocabulary.item_key(shelf.item) if shelf.item else shelf.supply_class:
                supplies[supply].append(shelf)
        # Of a unit's spellings the longest reads best: "Bravo Co" rather than "B Co".
        unit = units.name(max((shelf.unit for group in supplies.values() for shelf in group), key=len, default=""))
        return self._merged([self._named(unit, group, units, sizes) for group in supplies.values()])

    def select(self, series: Iterable[Series], supply_class: str | None, item: str | None) -> list[Series]:
        """Those that a question means. Asked for diesel, a unit that only ever says "fuel" answers with that."""
        found = [one for one in series if supply_class in (None, one.supply_class)]
        if not item:
            return found
        key, its_class = self._vocabulary.item_key(item), self._vocabulary.supply_class(item)
        meant = [one for one in found if key == one.item_key or self._covers(key, its_class, one)]
        answered = {one.unit_key for one in meant}
        asked = Series("", "", item, key, its_class, ())
        wider = [one for one in found if self._covers(one.item_key, one.supply_class, asked)]
        return meant + [one for one in wider if one.unit_key not in answered]

    def _named(self, unit: str, shelves: list[Shelf], units: Units, sizes: Sizes) -> Series:
        names = sorted(shelf.item for shelf in shelves if shelf.item)
        key = self._vocabulary.item_key(names[0]) if names else None
        item = min(names, key=lambda name: spelling_key(name) != key, default=None)  # Diesel rather than DF-2.
        stated_class = next((shelf.supply_class for shelf in shelves if shelf.supply_class), None)
        supply_class = stated_class or (item and self._vocabulary.supply_class(item)) or None
        series = Series(unit, units.key(unit), item, key, supply_class, tuple(shelves))
        packs = [Ratio(pack.pack, pack.quantity, pack.uom) for pack in sizes.packs if self._is(pack.item, series)]
        own = [size for size in sizes.capacities if units.key(size.unit) == series.unit_key]
        full = [size for size in own if self._is(size.item, series)] or [
            size for size in own if self.select([series], None, size.item)
        ]
        return replace(series, ratios=(*packs, *(Ratio(PERCENT, size.quantity / 100, size.uom) for size in full[:1])))

    def _merged(self, own: list[Series]) -> list[Series]:
        """One unit's series. Bare classes go last, so that they see what the general names have become."""
        by_key = {series.key: series for series in own}
        for key in [series.key for series in sorted(own, key=lambda s: s.item is None) if self._is_general(series)]:
            general = by_key[key]
            meant = [
                series
                for series in by_key.values()
                if series.item and series is not general
                if self._covers(general.item_key, general.supply_class, series) and _comparable(general, series)
            ]
            if len(meant) == 1:
                by_key[meant[0].key] = meant[0].joined(by_key.pop(key))
        return list(by_key.values())

    def _is(self, item: str, series: Series) -> bool:
        return self._vocabulary.item_key(item) == series.item_key

    def _is_general(self, series: Series) -> bool:
        return series.item_key is None or series.item_key in self._general

    def _covers(self, item_key: str | None, supply_class: str | None, series: Series) -> bool:
        """Whether a general name, or a bare class where `item_key` is `None`, takes in this series."""
        if item_key is None:
            return supply_class == series.supply_class
        its_class, excepted = self._general.get(item_key, ("", set()))
        return its_class == series.supply_class and series.item_key not in excepted


def _comparable(general: Series, specific: Series) -> bool:
    """Three days of class I are not the unit's 500 gallons of water."""
    ours, theirs = ({shelf.uom for shelf in series.shelves if shelf.uom} for series in (general, specific))
    return not (ours and theirs) or any(theirs & factors(uom, specific.ratios).keys() for uom in ours)
