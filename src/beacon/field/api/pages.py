"""The dashboard's files, and what its map needs from the node."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from beacon.core.errors import NotFound, UnusableFile
from beacon.core.pages import page_routes
from beacon.field.api.context import ThisNode
from beacon.field.grids import parse_grid
from beacon.field.log.records import View

STATIC = Path(__file__).parent / "static"

_PMTILES_V3 = b"PMTiles\x03"

router = APIRouter(tags=["pages"])
router.include_router(page_routes(STATIC, ["offline.js"]))


class MapSetup(View):
    """Where the map opens, and whether it has tiles."""

    centre: tuple[float, float] | None
    """Latitude and longitude of the area of work, if one is set."""
    basemap: bool
    """Whether `/map/basemap.pmtiles` has tiles."""
    problem: str | None
    """Why the basemap that is set cannot be used."""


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
