"""Which action each kind of record goes through, with which parameters, and which objects are read."""

import tomllib
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from beacon.core.errors import UnusableFile, describe
from beacon.core.files import read_text
from beacon.core.parsing import parse_toml
from beacon.field.forms import FORMS, Form, Medevac, Reroute
from beacon.field.forms.reroute import Route
from beacon.field.lettering import Lettering
from beacon.field.links.deliveries import Delivery
from beacon.field.log.records import Record

SentKind = Literal["medevac", "consumption", "event", "reroute"]
EntityKind = Literal["unit", "order", "base"]

WITHDRAWN = "withdrawn"
_FIELD = "fields."
_AS_IN_RECORD = {"version", "stage", "summary", "sender", "reported_at", "due_at", "decided_by", "decided_at"}


def _of_route(value: Callable[[Route], object]) -> Callable[[Record, Form], object]:
    return lambda _, form: value(best) if isinstance(form, Reroute) and (best := form.best()) else None


_WORKED_OUT: Mapping[str, Callable[[Record, Form], object]] = {
    "latitude": lambda record, _: record.point and record.point[0],
    "longitude": lambda record, _: record.point and record.point[1],
    "geopoint": lambda record, _: record.point and f"{record.point[0]},{record.point[1]}",
    "precedence": lambda _, form: form.precedence() if isinstance(form, Medevac) else None,
    "patients": lambda _, form: form.total() if isinstance(form, Medevac) else None,
    "roads": _of_route(lambda route: route.roads),
    "km": _of_route(lambda route: route.km),
    "minutes": _of_route(lambda route: route.minutes),
    "geometry": _of_route(lambda route: route.geometry.model_dump(mode="json")),
}
VALUES = ("id", "status", "exercise", "form", *sorted(_AS_IN_RECORD), *_WORKED_OUT)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Action(_Table):
    """One create-or-modify action."""

    action: str = Field(min_length=1)
    parameters: dict[str, str]
    send: bool = True

    def arguments(self, delivery: Delivery, exercise: bool, lettering: Lettering) -> dict[str, Any]:
        """Every parameter, null where there is no value, so that an update clears what no longer holds."""
        record = delivery.record
        values = {"id": delivery.uuid, "status": record.status if record else WITHDRAWN, "exercise": exercise}
        if record:
            form = record.form()
            values |= record.model_dump(mode="json", include=_AS_IN_RECORD) | {"form": form.printed(lettering)}
            values |= {name: value(record, form) for name, value in _WORKED_OUT.items()}
            values |= {_FIELD + name: value for name, value in record.fields.items()}
        return {parameter: values.get(source) for parameter, source in self.parameters.items()}


class EntityType(_Table):
    """One type of object for the map."""

    object_type: str = Field(min_length=1)
    name: str | None = None
    location: str | tuple[str, str] | None = None
    """A property that holds a point or a grid, or the two that hold latitude and longitude."""
    read: bool = True


class Ontology(_Table):
    """A mapping file, laid over the shipped one."""

    format: Literal[1]
    actions: dict[SentKind, Action]
    entities: dict[EntityKind, EntityType]

    @classmethod
    def load(cls, path: Path | None) -> Self:
        """The shipped mapping, with what the file at `path` changes."""
        tables = tomllib.loads(shipped())
        try:
            own = parse_toml(read_text(path.expanduser()), str(path)) if path else {}
            return cls.model_validate(_laid_over(tables, own, depth=2))
        except ValidationError as error:
            raise UnusableFile(f"{path}: {describe(error.errors())}; `beacon links mapping` prints a model") from None

    @model_validator(mode="after")
    def _known_values(self) -> Self:
        for kind, action in self.actions.items():
            fields = {_FIELD + (field.alias or name) for name, field in FORMS[kind].model_fields.items()}
            sources = set(action.parameters.values())
            if unknown := sources - {*VALUES, *fields}:
                raise ValueError(f"actions.{kind} has no value {min(unknown)!r}")
            if not sources >= {"id", "status"}:
                raise ValueError(f"actions.{kind} needs parameters for id and status, or nothing could be withdrawn")
        return self


def shipped() -> str:
    """The text of the default mapping."""
    return (files("beacon.field.links.aip") / "mapping.toml").read_text(encoding="utf-8")


def _laid_over(under: Any, over: Any, depth: int) -> Any:
    if depth < 0 or not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _laid_over(under.get(key), value, depth - 1) for key, value in over.items()}
