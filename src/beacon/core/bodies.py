"""What a request's body must be before any route sees it: of bounded size, and JSON that can be stored and sent on."""

import json
import math
from collections.abc import Callable, Collection
from typing import Any

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from beacon.core.text import without_surrogates

MAX_BODY_BYTES = 1 << 20
MAX_UPLOAD_BYTES = 64 << 20
MAX_DEPTH = 32


class BodyGuard:
    """Only a form that is sent to one of the paths in `uploads` may be large, and only that is not held in memory."""

    def __init__(self, app: ASGIApp, uploads: Collection[str], refusal: Callable[[HTTPException], ASGIApp]) -> None:
        self._app = app
        self._uploads = uploads
        self._refusal = refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        is_form = headers.get("content-type", "").lower().startswith("multipart/form-data")
        try:
            if is_form and scope["path"] in self._uploads:
                receive = _capped(receive, headers, MAX_UPLOAD_BYTES)
            else:
                body = await Request(scope, _capped(receive, headers, MAX_BODY_BYTES)).body()
                receive = _replaying(body and _storable(body), receive)
        except HTTPException as error:
            return await self._refusal(error)(scope, receive, send)
        except ClientDisconnect:
            return None
        return await self._app(scope, receive, send)


def _capped(receive: Receive, headers: Headers, limit: int) -> Receive:
    """FastAPI's `max_body_size` does not name its limit. Uvicorn has refused a `Content-Length` that is no number."""
    too_large = HTTPException(413, f"the request is larger than {limit >> 20} MiB")
    if int(headers.get("content-length", 0)) > limit:
        raise too_large
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large
        return message

    return counting


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


def _storable(body: bytes) -> bytes:
    """Python reads more than JSON and SQLite can hold. What is no JSON at all is for the route to refuse."""
    too_deep = HTTPException(400, f"the body is nested more than {MAX_DEPTH} deep")
    try:
        value = json.loads(body, parse_int=_integer, parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        return body
    if _depth(value) > MAX_DEPTH:
        raise too_deep
    # Half an emoji, as a phone may cut one, must not cost a report.
    text = json.dumps(value, ensure_ascii=False)
    whole = without_surrogates(text)
    return body if whole == text else whole.encode()


def _integer(digits: str) -> int:
    if len(digits) > 20 or not -(2**63) <= int(digits) < 2**63:
        raise HTTPException(400, f"the number {digits:.24} does not fit in 64 bits")
    return int(digits)


def _finite(digits: str) -> float:
    if not math.isfinite(number := float(digits)):
        raise HTTPException(400, f"{digits:.24} is not a finite number")
    return number


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    return depth
