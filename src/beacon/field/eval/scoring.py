"""Whether the records that were read are the ones that a message is labelled with."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from beacon.field.forms import Fields
from beacon.field.forms.medevac import NATIONALITY, PATIENT_TYPE, PRECEDENCE
from beacon.field.names import name_key

_LOCATION = {"grid", "partial_grid", "lat", "lon"}
_NAMES = {"unit", "callsign", "item", "route", "from", "to", "avoid"}
_ZERO_IS_ABSENT = {"patients", "count", "danger_close", *PRECEDENCE, *PATIENT_TYPE, *NATIONALITY}
# Besides names, these are the fields that must be absent unless the label has them.
_CLOSED: Mapping[str, set[str]] = {
    "medevac": _LOCATION
    | {"patients", *PRECEDENCE, *PATIENT_TYPE, *NATIONALITY, "frequency", "equipment", "security", "marking", "cbrn"},
    "consumption": {"supply_class", "measure", "quantity", "uom", "percent", "status", "hours"},
    "event": _LOCATION | {"type", "time", "count"},
    "fires": _LOCATION | {"mission", "control", "danger_close"},
    "reroute": set(),
    "forecast": {"supply_class"},
    "query": {"about"},
}
_SENDS_HELP_ASTRAY = _LOCATION | {"patients", "frequency", *PRECEDENCE}
_NO_PART_OF_A_NAME = {"route", "rte", "msr", "asr", "point", "decimal"}
_SPARE_WORDS = 3


class Label(BaseModel):
    """One record that a message should give. A value can be `{"any": [...]}`."""

    kind: str
    fields: Fields = {}
    may: Fields = {}
    """These can be absent, and must be equal if they are there."""
    optional: bool = False


@dataclass(frozen=True)
class Fault:
    """One way in which a reading differs from its label. Without `field` it concerns a whole record."""

    what: Literal["missed", "wrong", "invented"]
    kind: str
    field: str | None
    detail: str

    @property
    def critical(self) -> bool:
        """Whether it would send help to the wrong place, the wrong help or none, or invent a call for fire."""
        if self.field is None:
            return (self.what, self.kind) in {("missed", "medevac"), ("invented", "fires")}
        return self.what != "missed" and self.kind in ("medevac", "fires") and self.field in _SENDS_HELP_ASTRAY

    def __str__(self) -> str:
        return f"{self.what} {self.kind}{f'.{self.field}' if self.field else ''}: {self.detail}"


def faults(labels: Sequence[Label], records: Sequence[tuple[str, Fields]]) -> list[Fault]:
    """All that is wrong with one message's records, each given as its kind and fields. None means that it passes."""
    differences = {
        (i, j): list(_differences(label, fields))
        for i, label in enumerate(labels)
        for j, (kind, fields) in enumerate(records)
        if kind == label.kind
    }

    def fit(pair: tuple[int, int]) -> tuple[bool, bool, int]:
        label, count = labels[pair[0]], len(differences[pair])
        return count > 0, label.optional, 2 * count - len(label.fields)

    free_labels, free_records, found = dict(enumerate(labels)), dict(enumerate(records)), []
    for i, j in sorted(differences, key=fit):
        if i in free_labels and j in free_records:
            del free_labels[i], free_records[j]
            found += differences[i, j]
    found += [
        Fault("missed", label.kind, None, str(label.fields)) for label in free_labels.values() if not label.optional
    ]
    return found + [Fault("invented", kind, None, str(fields)) for kind, fields in free_records.values()]


def matches(name: str, value: Any, wanted: Any) -> bool:
    """Whether a field's value is the labelled one. Names may differ in spelling and have a few more words."""
    if isinstance(wanted, dict):
        return any(matches(name, value, option) for option in wanted["any"])
    if name in _NAMES:
        return any(_names_it(one, wanted) for one in (value if isinstance(value, list) else [value]))
    if isinstance(value, list) and isinstance(wanted, list):
        return sorted(value) == sorted(wanted)
    if isinstance(value, int | float) and isinstance(wanted, int | float):
        return math.isclose(value, wanted, rel_tol=0, abs_tol=5e-4 if name in ("lat", "lon") else 1e-6)
    return bool(value == wanted)


def _differences(label: Label, fields: Fields) -> Iterator[Fault]:
    got, needed = _present(fields), _present(label.fields)
    allowed = label.may | needed
    for name, wanted in allowed.items():
        if name in got and not matches(name, got[name], wanted):
            yield Fault("wrong", label.kind, name, f"{got[name]!r}, not {wanted!r}")
        elif name not in got and name in needed:
            yield Fault("missed", label.kind, name, repr(wanted))
    for name in sorted(got.keys() & _CLOSED[label.kind] - allowed.keys()):
        if not (name == "grid" and "lat" in allowed):
            yield Fault("invented", label.kind, name, repr(got[name]))


def _present(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value or (value == 0 and name not in _ZERO_IS_ABSENT)}


def _names_it(value: object, wanted: object) -> bool:
    words, needed = _words(value), _words(wanted)
    return f" {' '.join(needed)} " in f" {' '.join(words)} " and len(words) - len(needed) <= _SPARE_WORDS


def _words(name: object) -> list[str]:
    words = (word for word in name_key(str(name)).split() if word not in _NO_PART_OF_A_NAME)
    return [word.removesuffix("s") if len(word) > 3 else word for word in words]
