"""What every app's server has: checks of Host and Origin, limits on bodies, and errors as `{"detail": ...}`."""

from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import urlsplit

from anyio import BrokenResourceError
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from beacon.core.bodies import BodyGuard
from beacon.core.errors import BeaconError, describe
from beacon.core.network import is_loopback
from beacon.core.text import without_surrogates

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Problem(BaseModel):
    """Why a request failed, and what to do about it."""

    detail: str


def new_app(
    *,
    hosts: Collection[str] = (),
    origins: Collection[str] = (),
    uploads: Collection[str] = (),
    middleware: Sequence[Middleware] = (),
    malformed_status: int = 422,
    **options: Any,
) -> FastAPI:
    """A guarded application. It answers to loopback names and to `hosts`, for its own pages and those of `origins`.

    `uploads` are the paths that take files. `middleware` runs after those checks, and before a body is read.
    """

    def refusal(error: HTTPException) -> JSONResponse:
        # FastAPI answers 400 to a body that it cannot even decode, which is one more malformed request.
        response = problem(malformed_status if error.status_code == 400 else error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response

    # Given as a model, a problem would be documented in each route's own media type.
    failure = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}}
    app = _App(
        # The stock documentation pages load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        responses={"4XX": failure, "5XX": failure},
        generate_unique_id_function=lambda route: route.name,
        middleware=[Middleware(_Guard, hosts, origins), *middleware, Middleware(BodyGuard, uploads, refusal)],
        **options,
    )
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
        return refusal(error)

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> JSONResponse:
        return problem(500, f"Beacon failed with {type(error).__name__}; the server's output has the details")

    return app


def problem(status: int, detail: str) -> JSONResponse:
    """An error reply."""
    return JSONResponse({"detail": without_surrogates(detail)}, status)


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema.setdefault("components", {}).setdefault("schemas", {})["Problem"] = Problem.model_json_schema()
        return schema


class _Guard:
    """Keeps a foreign web page from acting through the operator's browser."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], origins: Collection[str]) -> None:
        self._app = app
        self._origins = origins
        self._hosts = {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope), scope.get("method")):
            return await problem(403, refusal)(scope, receive, send)
        # `?kind=&status=`, as an empty form sends it, asks for nothing.
        scope["query_string"] = b"&".join(pair for pair in scope["query_string"].split(b"&") if pair.partition(b"=")[2])
        try:
            await self._app(scope, receive, send)
        except* BrokenResourceError:
            pass  # FastAPI's way of saying that a client left a stream while an event was on its way.
        return None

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
