"""Reading what comes from Foundry's address, which may be a proxy, a sign-in page or a fault."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from beacon.core.errors import TooLarge
from beacon.core.network import bounded
from beacon.core.text import without_surrogates
from beacon.field.forms.base import phrase
from beacon.field.times import utc_now

MAX_BYTES = 16 << 20
MAX_DEPTH = 32
LONGEST_WAIT_S = 300

Json = dict[str, Any]


class Unreadable(Exception):
    """A reply is over a limit."""


def bound(answer: Any, timeout_s: float) -> None:
    """Limit the size and the time of an httpx reply's body. httpx itself limits only the wait for each piece."""
    if answer.headers.get("content-encoding", "identity").lower() not in ("identity", "gzip"):
        raise Unreadable("its reply is packed in a way that was not asked for")
    pieces = bounded(answer.iter_bytes(), "its reply", MAX_BYTES, time.monotonic() + timeout_s)

    def explained() -> Iterator[bytes]:
        try:
            yield from pieces
        except TooLarge as error:
            raise Unreadable(str(error)) from None
        except TimeoutError:
            raise Unreadable(f"no whole answer in {timeout_s:g} s") from None

    answer.iter_bytes = explained


def as_object(body: bytes) -> Json | None:
    """The JSON object in a body, fit to be stored and served."""
    with suppress(ValueError, RecursionError):
        if isinstance(reply := json.loads(body), dict):
            return dict(_tame(reply, MAX_DEPTH))
    return None


def objects(value: object) -> list[Json]:
    """The objects in what should be a list of them."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def retry_after_s(headers: Any) -> float:
    """The pause that a reply asks for. A date counts from the reply's own, since this machine's clock may be wrong."""
    asked, seconds = headers.get("retry-after", ""), 0.0
    with suppress(ValueError, TypeError, OverflowError):
        if asked.isdecimal():
            seconds = float(asked)
        else:
            now = parsedate_to_datetime(headers["date"]) if "date" in headers else utc_now()
            seconds = (parsedate_to_datetime(asked) - now).total_seconds()
    return min(max(seconds, 0), LONGEST_WAIT_S)


def objections(validation: Json) -> list[str]:
    """Why an action was found invalid."""
    criteria = [
        str(each.get("configuredFailureMessage") or "a submission criterion is not met")
        for each in objects(validation.get("submissionCriteria"))
        if each.get("result") == "INVALID"
    ]
    parameters = validation.get("parameters")
    return criteria + [
        phrase(
            f"parameter {name}",
            each.get("required") and "(required)",
            "fails",
            ", ".join(str(constraint.get("type")) for constraint in objects(each.get("evaluatedConstraints"))),
        )
        for name, each in (parameters.items() if isinstance(parameters, dict) else ())
        if isinstance(each, dict) and each.get("result") == "INVALID"
    ]


def _tame(value: Any, depth: int) -> Any:
    """With null for what is nested too deeply or is no number, and with no lone surrogate."""
    match value:
        case str():
            return without_surrogates(value)
        case float() if not math.isfinite(value):
            return None
        case dict():
            return {without_surrogates(key): _tame(each, depth - 1) for key, each in value.items()} if depth else None
        case list():
            return [_tame(each, depth - 1) for each in value] if depth else None
    return value
