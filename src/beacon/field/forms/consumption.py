"""One line of a logistics status report (LOGSTAT): one item, one measure."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from beacon.core.text import counted, number
from beacon.field.forms.base import TIME, Amount, Name, Rows, SupplyClass, Text, Timed, given, phrase, words
from beacon.field.lettering import Lettering

CLASS_NAMES = {
    "I": "food and water",
    "II": "clothing and tools",
    "III": "fuel and oil",
    "IV": "construction material",
    "V": "ammunition",
    "VI": "personal items",
    "VII": "major end items",
    "VIII": "medical",
    "IX": "repair parts and batteries",
    "X": "civil aid",
}
Uom = Literal["gal", "l", "kg", "lb", "rounds", "cases", "boxes", "pallets", "days", "each"]


class Consumption(Timed):
    """An amount of one supply that was used, is on hand, was received or is requested."""

    kind = "consumption"
    heading = "LOGSTAT"
    groups = (("quantity", "uom", "percent", "status", "measure", "hours"), ("item", "supply_class"), TIME)

    item: Name | None = None
    """The item as named, such as JP-8."""
    supply_class: SupplyClass | None = None
    """The class of supply, I to X."""
    measure: Literal["used", "on_hand", "received", "requested"] | None = None
    """What the amount is an amount of."""
    quantity: Amount | None = None
    """How much."""
    uom: Uom | None = Field(None, title="Unit of measure")
    """What the quantity counts; days are days of supply."""
    percent: Annotated[Amount, Field(le=100)] | None = None
    """A level from 0 to 100."""
    status: Literal["green", "amber", "red", "black"] | None = None
    """The colour, where one was said."""
    hours: Annotated[Amount, Field(gt=0)] | None = None
    """The period that a used amount covers."""
    remarks: Text | None = None
    """Anything else."""

    def supply(self) -> str | None:
        """The item, else its class."""
        return self.item or (self.supply_class and f"class {self.supply_class}")

    def amount(self) -> str | None:
        """The quantity, level and colour, as far as they were given."""
        quantity = None if self.quantity is None else phrase(number(self.quantity), self.uom)
        percent = None if self.percent is None else f"{number(self.percent)}%"
        return phrase(quantity, percent, self.status, separator=", ") or None

    def missing(self) -> list[str]:
        needs = {
            "unit": self.unit,
            "item": self.supply(),
            "measure": self.measure,
            "quantity": self.amount(),
            "uom": self.uom or not self.quantity,
        }
        return [name for name, value in needs.items() if not value]

    def warnings(self) -> Iterator[str]:
        if self.quantity == 0 and self.percent:
            yield f"the quantity is 0, but the level is {number(self.percent)}%"
        if self.hours and self.measure != "used":
            yield "a period is given, but only a used amount covers one"

    def likeness(self) -> tuple[object, ...] | None:
        supply = self.supply()
        if not (self.unit and supply):
            return None
        spelling = "".join(filter(str.isalnum, supply.casefold())).removesuffix("s")
        return self._unit_key(), spelling, self.measure, self.amount(), self.time

    def summary(self) -> str:
        period = self.hours and f"in {counted(self.hours, 'hour')}"
        return phrase(self.supply() or "supply not named", self.amount(), self.measure and words(self.measure), period)

    def rows(self, lettering: Lettering) -> Rows:
        supply_class = self.supply_class and f"{self.supply_class} ({CLASS_NAMES[self.supply_class]})"
        return [
            ("Unit", self.unit),
            *(given(("Class", supply_class), ("Item", self.item)) or [("Item", None)]),
            (words(self.measure or "amount").capitalize(), self.amount()),
            *given(
                ("Period", counted(self.hours, "hour") if self.hours else None),
                ("As of", self.when()),
                ("Remarks", self.remarks),
            ),
        ]
