"""The links to TAK and Foundry."""

from typing import Annotated

from fastapi import APIRouter
from fastapi import Body as InBody

from beacon.field.api.context import Body, ThisNode
from beacon.field.links.aip.service import Entities
from beacon.field.links.link import LinkName, LinkStatus
from beacon.field.links.tak.service import TakStatus

router = APIRouter(tags=["links"])


class Choice(Body):
    """Which of the set-aside records."""

    record: str | None = None
    """Its id. Default: all."""


Chosen = Annotated[Choice, InBody(default_factory=Choice)]


@router.get("/links")
def get_links(node: ThisNode) -> list[LinkStatus]:
    """Each link's state, backlog and set-aside records."""
    return [link.status() for link in node.links.values()]


@router.post("/links/{name}/retry")
def retry_set_aside(name: LinkName, node: ThisNode, choice: Chosen) -> LinkStatus:
    """Send set-aside records again."""
    node.links[name].deliveries.retry(choice.record)
    return node.links[name].status()


@router.post("/links/{name}/dismiss")
def dismiss_set_aside(name: LinkName, node: ThisNode, choice: Chosen) -> LinkStatus:
    """Give up on set-aside records, until they change."""
    node.links[name].deliveries.dismiss(choice.record)
    return node.links[name].status()


@router.get("/tak/status")
def get_tak_status(node: ThisNode) -> TakStatus:
    """The TAK link, and the positions that it has heard."""
    return node.tak.picture()


@router.get("/aip/status")
def get_aip_status(node: ThisNode) -> LinkStatus:
    """The Foundry link."""
    return node.aip.status()


@router.get("/aip/entities")
def get_aip_entities(node: ThisNode) -> Entities:
    """Foundry's units, orders and bases. While the link is down, the last that were read, with their age."""
    return node.aip.entities()
