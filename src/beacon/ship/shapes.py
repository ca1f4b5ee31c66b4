"""Checking JSON from outside against a type."""

from collections.abc import Hashable
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")

ISSUE_NUMBER = "[0-9]{1,9}"
"""The pattern of an issue's number in text."""


def shaped(value: object, shape: type[T]) -> T:
    """The value as that type, or a `ValidationError`."""
    checked: T = _adapter(cast(Hashable, shape)).validate_python(value)
    return checked


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
