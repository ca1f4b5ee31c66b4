"""Serving the pages that Vite has built."""

from collections.abc import Collection
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import Receive, Scope, Send

from beacon.core.errors import NotFound

# Named here because Windows takes types from its registry, where scripts are often plain text.
_TYPES = {
    ".js": "application/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


class _Compressed(FileResponse):
    """A quarter of the size, for a phone on a thin link."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await GZipMiddleware(super().__call__, compresslevel=4)(scope, receive, send)


def page_routes(folder: Path, beside: Collection[str], connect: str = "'self'") -> APIRouter:
    """Routes for the page at `/`, the files named to lie `beside` it, and its assets. It may call only `connect`."""
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; worker-src 'self'; "
        f"manifest-src 'self'; connect-src {connect}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    headers = {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}
    router = APIRouter(include_in_schema=False)

    def send(path: Path, caching: str) -> FileResponse:
        return _Compressed(path, headers=headers | {"Cache-Control": caching}, media_type=_TYPES.get(path.suffix))

    def add(route: str, path: Path) -> None:
        @router.api_route(route, methods=["GET", "HEAD"])
        def get_file() -> FileResponse:
            if not path.exists():
                raise NotFound("the pages have not been built: run `make install` in the checkout")
            return send(path, "no-cache")

    add("/", folder / "index.html")
    for name in beside:
        add(f"/{name}", folder / name)

    @router.get("/assets/{name}")
    def get_asset(name: str) -> FileResponse:
        """A script, style sheet or image. Its name holds its hash, so it never changes."""
        path = next((path for path in folder.glob("assets/*") if path.name == name), None)
        if path is None:
            raise NotFound(f"the pages have no file {name!r}: reload the page")
        return send(path, "public, max-age=31536000, immutable")

    return router
