"""The dashboard's files, and what its map needs from the node."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import Receive, Scope, Send

from beacon.core.errors import NotFound, UnusableFile
from beacon.field.api.context import ThisNode
from beacon.field.grids import parse_grid
from beacon.field.log.records import View

STATIC = Path(__file__).parent / "static"

POLICY = "; ".join(
    (
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data: blob:",
        "connect-src 'self'",
        "worker-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    )
)
_HEADERS = {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}
# Named here because Windows takes types from its registry, where scripts are often plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".json": "application/json", ".svg": "image/svg+xml"}
_PMTILES_V3 = b"PMTiles\x03"

router = APIRouter(tags=["pages"])


class MapSetup(View):
    """Where the map opens, and whether it has tiles."""

    centre: tuple[float, float] | None
    """Latitude and longitude of the area of work, if one is set."""
    basemap: bool
    """Whether `/map/basemap.pmtiles` has tiles."""
    problem: str | None
    """Why the basemap that is set cannot be used."""


class _Compressed(FileResponse):
    """A quarter of the size, for a phone on a thin link."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await GZipMiddleware(super().__call__, compresslevel=4)(scope, receive, send)


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
def get_page() -> FileResponse:
    """The dashboard."""
    if not (STATIC / "index.html").exists():
        raise NotFound("the dashboard has not been built: run `make install` in the checkout")
    return _file(STATIC / "index.html", "no-cache")


@router.get("/offline.js", include_in_schema=False)
def get_worker() -> FileResponse:
    """The service worker, which must lie beside the page that it keeps."""
    return _file(STATIC / "offline.js", "no-cache")


@router.get("/assets/{name}", include_in_schema=False)
def get_asset(name: str) -> FileResponse:
    """A script, style sheet or image. Its name holds its hash, so it never changes."""
    path = next((path for path in STATIC.glob("assets/*") if path.name == name), None)
    if path is None:
        raise NotFound(f"the dashboard has no file {name!r}: reload the page")
    return _file(path, "public, max-age=31536000, immutable")


@router.get("/map")
def get_map(node: ThisNode) -> MapSetup:
    """How to set the map up."""
    area, basemap = node.settings.area, node.settings.basemap
    problem = _fault(basemap) if basemap else None
    centre = parse_grid(area).point if area else None
    return MapSetup(centre=centre, basemap=bool(basemap and not problem), problem=problem)


@router.get("/map/basemap.pmtiles", response_class=FileResponse)
def get_basemap(node: ThisNode) -> FileResponse:
    """The user's PMTiles file, which the map reads in ranges."""
    basemap = node.settings.basemap
    if basemap is None:
        raise NotFound("there is no basemap: set BEACON_BASEMAP to a PMTiles file")
    if problem := _fault(basemap):
        raise UnusableFile(problem)
    return FileResponse(basemap.expanduser(), media_type="application/vnd.pmtiles")


def _fault(basemap: Path) -> str | None:
    try:
        with basemap.expanduser().open("rb") as file:
            start = file.read(len(_PMTILES_V3))
    except OSError as error:
        return f"the basemap {basemap.name} cannot be read: {error.strerror}"
    return None if start == _PMTILES_V3 else f"the basemap {basemap.name} is not a PMTiles file of version 3"


def _file(path: Path, caching: str) -> FileResponse:
    return _Compressed(path, headers=_HEADERS | {"Cache-Control": caching}, media_type=_TYPES.get(path.suffix))
