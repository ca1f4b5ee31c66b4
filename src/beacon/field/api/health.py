"""Whether the node is up, and how its parts stand."""

from datetime import datetime
from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter, Request

from beacon.core.errors import StorageError
from beacon.field.api.context import ThisNode
from beacon.field.lettering import Lettering
from beacon.field.log.records import View
from beacon.field.log.store import Mode

VERSION = version("beacon-fieldkit")

router = APIRouter(tags=["health"])


class Part(View):
    """How one part stands."""

    state: str
    detail: str | None = None


class Health(View):
    """The node's state. `status` is about the server alone, which works whatever else is down."""

    status: Literal["ok"] = "ok"
    version: str = VERSION
    node: str
    now: datetime
    timezone: str
    lettering: Lettering
    mode: Mode | None
    """`None` while the database cannot be read."""
    auto_confirm: bool
    engine: str
    database: Part
    model: Part
    mesh: Part
    links: dict[str, Part]


@router.get("/health")
def get_health(request: Request, node: ThisNode) -> Health:
    """200 whatever else is down. Details name files and hosts, so once there are operators they need a token."""

    def part(state: str, detail: str | None = None) -> Part:
        return Part(state=state, detail=detail if request.state.caller else None)

    mode: Mode | None
    try:
        mode, failure = node.log.mode, node.log.database.recent_failure()
    except StorageError as error:
        mode, failure = None, str(error)
    model = node.agent.model_status()
    links = {name: link.condition() for name, link in node.links.items()}
    return Health(
        node=node.settings.node_name,
        now=node.log.clock(),
        timezone=node.settings.timezone,
        lettering=node.settings.lettering,
        mode=mode,
        auto_confirm=node.auto_confirm,
        engine=node.agent.engine,
        database=part("error" if failure else "ok", failure),
        model=part(model.state, model.detail),
        mesh=part(*node.mesh.condition()),
        links={name: part(each.state, each.detail) for name, each in links.items()},
    )
