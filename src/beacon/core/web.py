"""What every app's server has: checks of Host and Origin, a cap on bodies, and errors as `{"detail": ...}`."""

import ipaddress
from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from beacon.core.errors import BeaconError, describe
from beacon.core.text import without_surrogates

MAX_BODY_BYTES = 1 << 20
MAX_UPLOAD_BYTES = 64 << 20

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Problem(BaseModel):
    """Why a request failed, and what to do about it."""

    detail: str


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def new_app(
    *, hosts: Collection[str] = (), origins: Collection[str] = (), malformed_status: int = 422, **options: Any
) -> FastAPI:
    """A guarded application. It answers to loopback names and to `hosts`, for its own pages and those of `origins`."""
    app = FastAPI(
        # The stock documentation pages load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}},
        generate_unique_id_function=lambda route: route.name,
        **options,
    )
    app.add_middleware(_Guard, hosts=hosts, origins=origins)
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=list(origins), allow_methods=["GET", "POST"])

    @app.exception_handler(BeaconError)
    async def refused(request: Request, error: BeaconError) -> JSONResponse:
        return problem(error.status, str(error))

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        if isinstance(error.body, bytes):
            return problem(malformed_status, "send the body as JSON, with `Content-Type: application/json`")
        return problem(malformed_status, describe(error.errors()))

    @app.exception_handler(HTTPException)
    async def unroutable(request: Request, error: HTTPException) -> JSONResponse:
        # FastAPI answers 400 to a body that it cannot even decode, which is one more malformed request.
        response = problem(malformed_status if error.status_code == 400 else error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> JSONResponse:
        return problem(500, f"Beacon failed with {type(error).__name__}; the server's output has the details")

    return app


def problem(status: int, detail: str) -> JSONResponse:
    """An error reply."""
    return JSONResponse({"detail": without_surrogates(detail)}, status)


class _Guard:
    """Keeps a foreign web page from acting through the operator's browser, and a huge body from filling memory."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], origins: Collection[str]) -> None:
        self._app = app
        self._origins = origins
        self._hosts = {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if refusal := self._refusal(headers, scope.get("method")):
            return await problem(403, refusal)(scope, receive, send)
        limit = MAX_UPLOAD_BYTES if headers.get("content-type", "").startswith("multipart/") else MAX_BODY_BYTES
        too_large = f"the request is larger than {limit >> 20} MiB"
        if int(headers.get("content-length", 0)) > limit:
            return await problem(413, too_large)(scope, receive, send)
        # `?kind=&status=`, as an empty form sends it, asks for nothing.
        scope["query_string"] = b"&".join(pair for pair in scope["query_string"].split(b"&") if pair.partition(b"=")[2])
        received = 0

        async def counting_receive() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        return await self._app(scope, counting_receive, send)

    def _refusal(self, headers: Headers, method: str | None) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        if "@" in host or not (is_loopback(name) or name in self._hosts):
            return f"this server does not answer to the name {host!r}"
        if origin in self._origins:
            return None
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return f"requests from pages of {origin!r} are refused"
        if method not in _SAFE_METHODS and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return "requests from other sites' pages are refused"
        return None
