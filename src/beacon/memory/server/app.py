"""The HTTP server: `/mcp` and Live Memory's routes, all behind one guard."""

import secrets
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from beacon.core.errors import BeaconError, InvalidInput, describe
from beacon.core.text import without_surrogates
from beacon.core.web import new_app
from beacon.memory.memory import Memory
from beacon.memory.server.tools import create_server

Body = TypeVar("Body", bound=BaseModel)


class Notice(BaseModel):
    """A hook's word that files were used. Relative paths start at `cwd`."""

    cwd: str
    kind: Literal["read", "edited", "changed"] = "changed"
    paths: list[str] = []
    contents: dict[str, Any] = {}
    """A path here is to be shown to the model. Its text is taken from the disk, whatever is given for it."""


class Clearing(BaseModel):
    """Which memories to forget."""

    cwd: str | None = None
    all: bool = False


def create_app(memory: Memory) -> FastAPI:
    """The application. Whoever makes it starts and closes the memory."""
    server = create_server(memory)
    # Our guard stands in front of every route, where the SDK's would cover its own alone.
    unguarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    mcp = server.streamable_http_app(json_response=True, stateless_http=True, transport_security=unguarded)
    app = new_app(title="beacon memory", openapi_url=None, lifespan=lambda app: server.session_manager.run())
    app.router.routes += mcp.routes
    if token := memory.settings.memory_token:
        app.add_middleware(_Token, token=token.get_secret_value())

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "uptimeSeconds": memory.uptime_s}

    @app.get("/stats")
    async def stats(cwd: str = "") -> JSONResponse:
        return await _reply(lambda: memory.stats(cwd))

    @app.post("/notify")
    async def notify(request: Request) -> JSONResponse:
        body = await request.body()

        def apply() -> dict[str, Any]:
            notice = _parse(body, Notice)
            return {"ok": True, "applied": memory.notify(notice.cwd, notice.kind, notice.paths, notice.contents)}

        return await _reply(apply)

    @app.post("/clear")
    async def clear(request: Request) -> JSONResponse:
        body = await request.body()

        def apply() -> dict[str, Any]:
            clearing = _parse(body, Clearing)
            if not (clearing.all or clearing.cwd):
                raise InvalidInput('say what to clear: {"cwd": "/path"} or {"all": true}')
            return {"ok": True, **memory.clear(None if clearing.all else clearing.cwd)}

        return await _reply(apply)

    @app.post("/reload")
    async def reload() -> JSONResponse:
        def apply() -> dict[str, Any]:
            memory.reload()
            return {"ok": True, "config": memory.config()}

        return await _reply(apply, failure=500)

    return app


def _parse(body: bytes, model: type[Body]) -> Body:
    """Whatever the content type says, since `curl -d` and hooks often give none."""
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        raise InvalidInput(describe(error.errors())) from None


async def _reply(work: Callable[[], dict[str, Any]], failure: int = 400) -> JSONResponse:
    try:
        return JSONResponse(await run_in_threadpool(work))
    except BeaconError as error:
        return _refusal(str(error), error.status if error.status >= 500 else failure)


def _refusal(reason: str, status: int) -> JSONResponse:
    return JSONResponse({"ok": False, "error": without_surrogates(reason)}, status)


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
