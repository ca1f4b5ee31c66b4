"""Which names are one unit."""

from collections.abc import Iterable

from pydantic import BaseModel, Field, ValidationError

from beacon.core.errors import Conflict, InvalidInput, NotFound, describe
from beacon.field.forms.base import Name
from beacon.field.log.registers import Registers
from beacon.field.log.store import Log
from beacon.field.names import unit_key


class Unit(BaseModel):
    """A unit, and the call signs and other names that it goes by."""

    name: Name
    aliases: list[Name] = Field([], max_length=50)

    def name_keys(self) -> set[str]:
        """The keys of all its names."""
        return {unit_key(name) for name in (self.name, *self.aliases)}


class Units:
    """The roster at one moment. A name that is not on it stands for itself."""

    def __init__(self, units: Iterable[Unit] = ()) -> None:
        self.units = sorted(units, key=lambda unit: unit.name)
        self._by_key = {key: unit for unit in self.units for key in unit.name_keys()}

    def find(self, name: str) -> Unit | None:
        """The unit that goes by this name."""
        return self._by_key.get(unit_key(name))

    def name(self, name: str) -> str:
        """The roster's name for a unit."""
        unit = self.find(name)
        return unit.name if unit else name

    def key(self, name: str) -> str:
        """One key for all names of a unit."""
        return unit_key(self.name(name))

    def all_keys(self, name: str) -> set[str]:
        """The keys of every name that this unit goes by."""
        unit = self.find(name)
        return unit.name_keys() if unit else {unit_key(name)}


class Roster:
    """The editable list of units, which every node shares."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._registers = Registers(log, "roster", Unit)

    def current(self) -> Units:
        """The roster now."""
        return Units(self._registers.all().values())

    def put(self, name: str, aliases: Iterable[str] = (), by: str | None = None) -> Unit:
        """Add a unit, or replace its other names."""
        try:
            unit = Unit(name=name, aliases=list(dict.fromkeys(aliases)))
        except ValidationError as error:
            raise InvalidInput(describe(error.errors())) from None
        with self._log.write():
            units = self.current()
            for claimed in (unit.name, *unit.aliases):
                if (owner := units.find(claimed)) and unit_key(owner.name) != unit_key(unit.name):
                    raise Conflict(f"{claimed} is already a name of {owner.name}: remove it there first")
            self._registers.set(unit_key(unit.name), unit, by)
        return unit

    def remove(self, name: str, by: str | None = None) -> Unit:
        """Take a unit off the roster. Its records stay."""
        with self._log.write():
            unit = self.current().find(name)
            if unit is None:
                raise NotFound(f"{name} is not on the roster")
            self._registers.set(unit_key(unit.name), None, by)
        return unit
