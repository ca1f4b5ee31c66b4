"""Failures that a user can act on. Each message names the cause, and the remedy where there is one."""

from collections.abc import Iterable, Mapping
from typing import Any

MOST_DESCRIBED = 10


class BeaconError(Exception):
    """The root of the family. `status` is the HTTP status that a server answers with."""

    status = 500


class Forbidden(BeaconError):
    """The caller may not do this."""

    status = 403


class NotFound(BeaconError):
    """Nothing has this id or name."""

    status = 404


class Conflict(BeaconError):
    """The request is stale, contradicts an earlier one, or lacks what it needs."""

    status = 409


class TooLarge(BeaconError):
    """The input is over a documented limit."""

    status = 413


class UnusableFile(BeaconError):
    """A file cannot be read as what it should be."""

    status = 415


class InvalidInput(BeaconError):
    """An argument or setting is malformed."""

    status = 422


class Busy(BeaconError):
    """Too much is waiting already. The same request may succeed later."""

    status = 429


class StorageError(BeaconError):
    """Stored data is locked, read-only, corrupt, too new or out of space."""

    status = 503


def describe(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's validation errors as one line, which stays short however much was wrong."""
    lines = []
    for error in errors:
        where = ".".join(str(part) for part in error["loc"])
        what = "no such field" if error["type"] == "extra_forbidden" else error["msg"].removeprefix("Value error, ")
        lines.append(f"{where:.100}: {what:.400}" if where else f"{what:.400}")
    more = len(lines) - MOST_DESCRIBED
    return "; ".join(lines[:MOST_DESCRIBED]) + (f"; and {more:,} more" if more > 0 else "")
