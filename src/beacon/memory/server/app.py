"""The HTTP server: `/mcp` and Live Memory's routes, all behind one guard."""

import secrets
from typing import Any, Literal

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import BaseModel
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from beacon.core.errors import BeaconError, InvalidInput, describe
from beacon.core.text import without_surrogates
from beacon.core.web import new_app
from beacon.memory.memory import Memory
from beacon.memory.reports import Camel, Cleared, Config, Stats
from beacon.memory.server.tools import create_server


class Notice(BaseModel):
    """A hook's word that files were used. Relative paths start at `cwd`."""

    cwd: str
    kind: Literal["read", "edited", "changed"] | None = None
    paths: list[str] | None = None
    contents: dict[str, Any] | None = None
    """A path here is to be shown to the model. Its text is taken from the disk, whatever is given for it."""


class Clearing(BaseModel):
    """Which memories to forget."""

    cwd: str | None = None
    all: bool | None = None


class Health(Camel):
    status: Literal["ok"]
    uptime_seconds: int


class _Done(BaseModel):
    ok: Literal[True] = True


class Applied(_Done):
    applied: int


class Forgotten(Cleared, _Done):
    pass


class Reloaded(_Done):
    config: Config


def create_app(memory: Memory) -> FastAPI:
    """The application. Whoever makes it starts and closes the memory."""
    server, token = create_server(memory), memory.settings.memory_token
    # Our guard stands in front of every route, where the SDK's would cover its own alone.
    unguarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    mcp = server.streamable_http_app(json_response=True, stateless_http=True, transport_security=unguarded)
    app = new_app(
        title="beacon memory",
        malformed_status=400,
        middleware=[*([Middleware(_Token, token.get_secret_value())] if token else []), Middleware(_AlwaysJson)],
        lifespan=lambda app: server.session_manager.run(),
    )
    app.router.routes += mcp.routes
    app.include_router(_routes(memory))

    @app.exception_handler(BeaconError)
    async def refused(request: Request, error: BeaconError) -> JSONResponse:
        return _refusal(str(error), error.status if error.status == 413 or error.status >= 500 else 400)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return _refusal(describe(error.errors()), 400)

    @app.exception_handler(400)
    async def undecodable(request: Request, error: Exception) -> JSONResponse:
        return _refusal("the body is not JSON in UTF-8", 400)

    return app


def _routes(memory: Memory) -> APIRouter:
    router = APIRouter()

    @router.get("/health")
    async def health() -> Health:
        """Whether the server is up."""
        return Health(status="ok", uptime_seconds=memory.uptime_s)

    @router.get("/stats")
    def stats(cwd: str) -> Stats:
        """What a workspace remembers, and what that has cost."""
        return memory.stats(cwd)

    @router.post("/notify")
    def notify(notice: Notice) -> Applied:
        """Note files that the calling agent used, and count those that mattered."""
        kind = notice.kind or "changed"
        return Applied(applied=memory.notify(notice.cwd, kind, notice.paths or (), notice.contents or ()))

    @router.post("/clear")
    def clear(clearing: Clearing) -> Forgotten:
        """Forget what was learned. Indexes and settings stay."""
        if not (clearing.all or clearing.cwd):
            raise InvalidInput('say what to clear: {"cwd": "/path"} or {"all": true}')
        return Forgotten(**dict(memory.clear(None if clearing.all else clearing.cwd)))

    @router.post("/reload")
    def reload() -> Reloaded:
        """Read the settings again. If they are bad the answer is 500, and the old ones stay."""
        try:
            memory.reload()
        except BeaconError as error:
            raise BeaconError(str(error)) from None
        return Reloaded(config=memory.config())

    return router


def _refusal(reason: str, status: int) -> JSONResponse:
    """Live Memory's clients read `error`, and Beacon's `detail`."""
    reason = without_surrogates(reason)
    return JSONResponse({"ok": False, "error": reason, "detail": reason}, status)


class _AlwaysJson:
    """`curl -d` and hooks name another type of content, or none. The guard has kept foreign pages out."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            MutableHeaders(scope=scope)["content-type"] = "application/json"
        await self._app(scope, receive, send)


class _Token:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._expected = f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan" and scope["path"] != "/health":
            given = Headers(scope=scope).get("authorization", "").encode("latin-1")
            if not secrets.compare_digest(given, self._expected):
                app = _refusal("send `Authorization: Bearer` with the server's BEACON_MEMORY_TOKEN", 401)
        await app(scope, receive, send)
