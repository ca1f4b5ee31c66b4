"""Who may call what. The gate stands before routing, so a route that nobody thought about is closed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from re import Pattern
from typing import Any

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.routing import compile_path
from starlette.types import ASGIApp, Receive, Scope, Send

from beacon.core.errors import StorageError
from beacon.core.web import new_app, problem
from beacon.field.access.operators import Caller, Operators, Role
from beacon.field.node import Node

EXCEPTIONS: Mapping[str, Role | None] = {
    # Open: the health check, and the page that signs in, which holds no data.
    "GET /health": None,
    "GET /": None,
    "GET /offline.js": None,
    "GET /assets/{name}": None,
    # These store nothing about the picture.
    "POST /session": "viewer",
    "DELETE /session": "viewer",
    "POST /agent/read": "viewer",
    "POST /routes": "viewer",
    "POST /whatif": "viewer",
    "POST /rag/query": "viewer",
    "POST /voice/transcribe": "viewer",
    # Reports and chat; the last two are a relay's.
    "POST /agent/run": "reporter",
    "POST /agent/enqueue": "reporter",
    "POST /records": "reporter",
    "POST /mesh/messages": "reporter",
    "POST /send": "reporter",
    "POST /broadcast": "reporter",
}
"""Any other route needs a viewer if it is a GET, and otherwise an operator."""

NO_TOKEN = "sign in, or send `Authorization: Bearer TOKEN` with a token that is not revoked"


def role_needed(method: str, path: str) -> Role | None:
    """The least role for a request; `None` if anyone may make it."""
    method = "GET" if method == "HEAD" else method
    default: Role = "viewer" if method == "GET" else "operator"
    return next((role for pattern, role in _patterns(method) if pattern.fullmatch(path)), default)


def lacking(caller: Caller, needed: Role) -> str:
    """Why a caller is refused."""
    return f"this needs the role {needed}, and {caller.name} has the role {caller.role}"


def bearer(connection: HTTPConnection) -> str | None:
    """The token in a request's `Authorization`."""
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers share cookies between ports, and two nodes on one machine must not sign each other out."""
    _, colon, port = connection.headers.get("host", "").rpartition(":")
    return f"beacon_session_{port}" if colon and port.isdecimal() else "beacon_session"


def gated_app(node: Node, hosts: Collection[str], **options: Any) -> FastAPI:
    """An application for a node, with the gate before all that is added to it."""
    app = new_app(hosts=hosts, middleware=[Middleware(_Gate, node.operators)], **options)
    app.state.node = node
    app.state.feeds = {}
    plain_schema = app.openapi
    app.openapi = lambda: _with_roles(plain_schema())  # type: ignore[method-assign]
    return app


@dataclass(frozen=True)
class _Admission:
    """Called, it says whether a token still stands for its caller. Equal ones need only one look-up."""

    operators: Operators
    token: str | None = field(repr=False)
    caller: Caller | None

    def __call__(self) -> bool:
        return self.operators.identify(self.token) == self.caller


class _Gate:
    def __init__(self, app: ASGIApp, operators: Operators) -> None:
        self._app = app
        self._operators = operators

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(HTTPConnection(scope))
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        """The look-up runs on the event loop: it takes less than a hand-over to a thread, and no writer blocks it."""
        needed = role_needed(connection.scope.get("method", "GET"), connection.scope["path"])
        token = bearer(connection) or connection.cookies.get(cookie_name(connection))
        try:
            caller = self._operators.identify(token)
        except StorageError as error:
            if needed:
                return problem(error.status, str(error))
            caller = None
        connection.state.caller = caller
        connection.state.still_admitted = _Admission(self._operators, token, caller)
        if needed is None:
            return None
        if caller is None:
            response = problem(401, NO_TOKEN)
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        return None if caller.may(needed) else problem(403, lacking(caller, needed))


@lru_cache(maxsize=8)
def _patterns(method: str) -> list[tuple[Pattern[str], Role | None]]:
    routes = ((route.split(), role) for route, role in EXCEPTIONS.items())
    return [(compile_path(path)[0], role) for (verb, path), role in routes if verb == method]


def _with_roles(schema: dict[str, Any]) -> dict[str, Any]:
    schema.setdefault("components", {})["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            if role := role_needed(method.upper(), path):
                operation["security"] = [{"token": [role]}]
    return schema
