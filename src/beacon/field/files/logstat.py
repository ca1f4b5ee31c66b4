"""One row of a LOGSTAT sheet as supply records: one for each item and measure."""

import re
from collections.abc import Iterator
from typing import cast

from beacon.field.files.amounts import Amount, Amounts, Measure, colour_named, measure_named, require_measure, whole
from beacon.field.files.columns import MEASURES, Column, Role, class_named, words_of
from beacon.field.files.contents import Job, Unreadable, quoted
from beacon.field.files.headers import Header
from beacon.field.files.tables import DITTO, Cell, Row, says_nothing
from beacon.field.forms import Consumption, Fields, fill
from beacon.field.forms.base import phrase

Labels = dict[Role, Cell]
"""A row's cells other than its amounts. An empty one is absent."""

_HOURS = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:h|hrs?|hours?)?", re.IGNORECASE)
_BRACKETED = re.compile(r"(.+?) ?\(([^()]+)\)")


def forms_in(
    row: Row, header: Header, labels: Labels, unit: str | None, amounts: Amounts, job: Job
) -> Iterator[Consumption]:
    """A level's quantity, percentage and colour make one record. Days of supply beside a quantity make another."""
    if unit is None:
        raise Unreadable("it names no unit: fill it in, or give --unit")
    records: dict[tuple[object, ...], Fields] = {}
    for column in header.amounts:
        cell = row.cell(column.index)
        if says_nothing(cell):
            if re.search(r"[\w?]", str(cell)):
                job.note(f"No amount is taken from {quoted(cell)}", row.where)
            continue
        try:
            fields = _supply(column, labels, job) | _measured(cell, column, labels, amounts, job)
        except Unreadable as error:
            raise Unreadable(f"column {quoted(column.name)}: {error}") from None
        key = (
            fields["item"],
            fields["supply_class"],
            fields["measure"],
            fields.get("hours"),
            fields.get("uom") == "days",
        )
        records[key] = fields | records.get(key, {})
    found = [fields for fields in records.values() if (fields["measure"], fields.get("quantity")) != ("requested", 0)]
    for fields in _with_colour(found, labels, row, job):
        remarks = phrase(labels.get("remarks"), fields.get("remarks"), separator="; ") or None
        yield cast(Consumption, fill("consumption", fields | {"unit": unit, "remarks": remarks}))


def _supply(column: Column | None, labels: Labels, job: Job) -> Fields:
    item = _item(labels, job)[0] or (column.item if column else None)
    stated = labels.get("class")
    supply_class = class_named(f"{stated:g}" if isinstance(stated, float) else str(stated or ""))
    supply_class = supply_class or (column.supply_class if column else None)
    if stated and not supply_class and not item:
        item = str(stated)  # "Fuel", under the name of a class.
    if item and item.casefold().startswith("cl") and (named := class_named(item)):
        item, supply_class = None, named
    if not (item or supply_class):
        raise Unreadable("the row names no item")
    return {"item": item, "supply_class": supply_class or (item and job.vocabulary.supply_class(item))}


def _item(labels: Labels, job: Job) -> tuple[str | None, Measure | None]:
    """The item, and the unit of measure in "Diesel (gal)"."""
    name = " ".join(str(labels.get("item", "")).split())
    bracketed = _BRACKETED.fullmatch(name)
    if bracketed and not re.search(r"\d", bracketed[2]) and (measure := measure_named(bracketed[2], job.vocabulary)):
        return bracketed[1], measure
    return name or None, None


def _measured(cell: Cell, column: Column, labels: Labels, amounts: Amounts, job: Job) -> Fields:
    if cell == DITTO:
        raise Unreadable("it repeats or is merged with the cell above: give each row its own amount")
    amount, kind = amounts.read(cell), _kind(column, labels, job)
    fields: Fields = {"measure": kind}
    if kind == "used" and (hours := column.hours or _hours(labels)):
        fields["hours"] = whole(hours)
    if amount.value is None:
        return fields | {"status": amount.colour}
    measure = _measure(amount, column, labels, job)
    if measure is None:
        return fields | {"quantity": whole(amount.value)}
    if measure.uom == "%":
        if 0 < amount.value < 1 and not amount.measure:
            raise Unreadable(f"{amount.value:g} could be {amount.value:g}% or {amount.value:.0%}: write the % sign")
        return fields | {"percent": whole(amount.value)}
    remarks = measure.counted_in and f"counted in {measure.counted_in}"
    return fields | {"quantity": whole(amount.value * measure.factor), "uom": measure.uom, "remarks": remarks}


def _kind(column: Column, labels: Labels, job: Job) -> str:
    if "measure" not in labels or (column.role != "quantity" and words_of(column.name) not in ("%", "percent")):
        if column.role == "quantity":
            job.note("A column that names no measure is taken as on hand", quoted(column.name))
        return "on_hand" if column.role == "quantity" else column.role
    words = words_of(str(labels["measure"]))
    for kind, names in MEASURES.items():
        if re.fullmatch(names, words):
            return kind
    raise Unreadable(f"{quoted(labels['measure'])} is not one of on hand, used, received and requested")


def _measure(amount: Amount, column: Column, labels: Labels, job: Job) -> Measure | None:
    """What the cell says holds; then a column of levels; then the row, which its column must not contradict."""
    if amount.measure:
        return amount.measure
    if column.measure and column.measure.uom in ("%", "days"):
        return column.measure
    of_row = require_measure(str(labels["uom"]), job.vocabulary) if "uom" in labels else _item(labels, job)[1]
    if of_row and column.measure and (of_row.uom, of_row.factor) != (column.measure.uom, column.measure.factor):
        raise Unreadable(f"the header says {column.measure.uom}, but the row says {of_row.uom}")
    return of_row or column.measure


def _hours(labels: Labels) -> float | None:
    if "hours" not in labels:
        return None
    if match := _HOURS.fullmatch(str(labels["hours"])):
        return float(match[1].replace(",", "."))
    raise Unreadable(f"its period, {quoted(labels['hours'])}, is not a number of hours")


def _with_colour(records: list[Fields], labels: Labels, row: Row, job: Job) -> list[Fields]:
    """A row's colour goes with its level, or stands for one."""
    said = str(labels.get("colour", ""))
    colour = colour_named(said)
    if colour is None or len({(fields["item"], fields["supply_class"]) for fields in records}) > 1:
        if said:
            job.note("A status is passed over unless it is one item's green, amber, red or black", row.where)
        return records
    if level := next((fields for fields in records if fields["measure"] == "on_hand"), None):
        level.setdefault("status", colour)
        return records
    supply = {name: records[0][name] for name in ("item", "supply_class")} if records else _supply(None, labels, job)
    return [*records, supply | {"measure": "on_hand", "status": colour}]
