"""What a pack holds and what a unit can carry. Nothing is assumed: people enter these, and every node shares them."""

from typing import Annotated, Literal

from pydantic import Field

from beacon.core.errors import InvalidInput, NotFound
from beacon.field.forms.base import Name
from beacon.field.log.records import View
from beacon.field.log.registers import Registers
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.reader.vocabulary import Vocabulary

Pack = Literal["cases", "boxes", "pallets"]
Content = Literal["gal", "l", "kg", "lb", "rounds", "each", "cases", "boxes", "pallets"]
Size = Annotated[float, Field(ge=1e-6, le=1e12)]


class PackSize(View):
    """One case, box or pallet of `item` holds `quantity` of `uom`."""

    item: Name
    pack: Pack
    quantity: Size
    uom: Content


class Capacity(View):
    """How much of `item` a unit holds at 100%."""

    unit: Name
    item: Name
    quantity: Size
    uom: Content


class Sizes(View):
    """All pack sizes and capacities."""

    packs: tuple[PackSize, ...]
    capacities: tuple[Capacity, ...]


class SharedSizes:
    """The editable sizes."""

    def __init__(self, log: Log, roster: Roster, vocabulary: Vocabulary) -> None:
        self._log = log
        self._roster = roster
        self._vocabulary = vocabulary
        self._packs = Registers(log, "packs", PackSize)
        self._capacities = Registers(log, "capacities", Capacity)

    def current(self) -> Sizes:
        """The sizes now."""
        return Sizes(packs=tuple(self._packs.all().values()), capacities=tuple(self._capacities.all().values()))

    def put_pack(self, size: PackSize, by: str | None = None) -> PackSize:
        """Add or replace a pack size."""
        if size.pack == size.uom:
            raise InvalidInput(f"say what one of the {size.pack} holds in another unit than {size.uom}")
        self._packs.set(self._pack_key(size.item, size.pack), size, by)
        return size

    def remove_pack(self, item: str, pack: str, by: str | None = None) -> PackSize:
        """Forget a pack size."""
        key = self._pack_key(item, pack)
        if (stored := self._packs.get(key)) is None:
            raise NotFound(f"no size is set for {pack} of {item}")
        self._packs.set(key, None, by)
        return stored

    def put_capacity(self, capacity: Capacity, by: str | None = None) -> Capacity:
        """Add or replace a capacity."""
        with self._log.write():
            key, *others = self._capacity_keys(capacity.unit, capacity.item)
            for other in others:
                self._capacities.set(other, None, by)
            self._capacities.set(key, capacity, by)
        return capacity

    def remove_capacity(self, unit: str, item: str, by: str | None = None) -> Capacity:
        """Forget a capacity."""
        for key in self._capacity_keys(unit, item):
            if (stored := self._capacities.get(key)) is not None:
                self._capacities.set(key, None, by)
                return stored
        raise NotFound(f"{unit} has no capacity set for {item}")

    def _pack_key(self, item: str, pack: str) -> str:
        return f"{self._vocabulary.item_key(item)}/{pack}"

    def _capacity_keys(self, unit: str, item: str) -> list[str]:
        """One for each name of the unit, since a capacity may be older than the roster's entry."""
        return [f"{key}/{self._vocabulary.item_key(item)}" for key in sorted(self._roster.current().all_keys(unit))]
