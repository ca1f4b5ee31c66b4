"""A Pydantic model for each kind of record, with its checks and its printed form."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import ValidationError

from beacon.core.errors import InvalidInput, describe
from beacon.field.forms.base import Fields, Form, Located, Timed
from beacon.field.forms.consumption import Consumption
from beacon.field.forms.event import Event
from beacon.field.forms.fires import Fires
from beacon.field.forms.medevac import Medevac
from beacon.field.forms.questions import Forecast, Query
from beacon.field.forms.reroute import Reroute

__all__ = [
    "FORMS",
    "LIST_FIELDS",
    "QUESTIONS",
    "Consumption",
    "Event",
    "Fields",
    "Fires",
    "Forecast",
    "Form",
    "Kind",
    "Located",
    "Medevac",
    "Query",
    "Reroute",
    "Span",
    "Timed",
    "fill",
    "salvage",
    "with_derived",
]

Kind = Literal["medevac", "fires", "reroute", "consumption", "event"]
"""The kinds that are stored."""

Span = tuple[int, int]
"""`[start, end)` in a message, in code points."""

LIST_FIELDS = ("equipment", "cbrn", "avoid")
"""The fields that can hold several values."""
QUESTIONS = ("forecast", "query")
FORMS: Mapping[str, type[Form]] = {
    form.kind: form for form in (Medevac, Fires, Reroute, Consumption, Event, Forecast, Query)
}
_DERIVED_FROM = {"grid": ("lat", "lon", "partial_grid"), "occurred_at": ("time",)}


def fill(kind: str, fields: Mapping[str, Any]) -> Form:
    """A form from fields that someone can still correct, so any bad value is refused."""
    try:
        return FORMS[kind].model_validate(dict(fields))
    except ValidationError as error:
        raise InvalidInput(describe(error.errors())) from None


def salvage(kind: str, fields: Mapping[str, Any]) -> tuple[Form, list[str]]:
    """A form from whatever is valid, and a warning for each value left out: one bad value never costs a record."""
    try:
        return FORMS[kind].model_validate(dict(fields)), []
    except ValidationError as error:
        faults = {str(fault["loc"][0]): fault | {"loc": ()} for fault in error.errors()}
    form = FORMS[kind].model_validate({name: value for name, value in fields.items() if name not in faults})
    return form, [f"{name} {fields.get(name)!r} was left out: {describe([fault])}" for name, fault in faults.items()]


def with_derived(evidence: Mapping[str, list[Span]], fields: Fields) -> dict[str, list[Span]]:
    """The evidence of these fields, where a derived one rests on the words of those it came from."""
    derived = {
        name: sorted({span for source in sources for span in evidence.get(source, ())})
        for name, sources in _DERIVED_FROM.items()
    }
    return {name: spans for name in fields if (spans := evidence.get(name) or derived.get(name))}
