"""The mesh: its state, its peers, and operator chat."""

from typing import Annotated

from fastapi import APIRouter, Query

from beacon.field.api.context import Body, Limit, Operator, ThisNode
from beacon.field.links.mesh.views import ChatMessage, Holder, MeshStatus, PeerStatus, PingResult
from beacon.field.log.records import Record

router = APIRouter(prefix="/mesh", tags=["mesh"])

After = Annotated[int, Query(ge=0, lt=2**63, description="Only what arrived after this `seq`.")]


class ChatLine(Body):
    """Something to say."""

    text: str
    to: str | None = None
    """A peer's name or node id. Default: everyone."""


@router.get("/status")
def mesh_status(node: ThisNode) -> MeshStatus:
    """How the mesh stands. Equal digests mean equal logs."""
    return node.mesh.status()


@router.get("/peers")
def mesh_peers(node: ThisNode) -> list[PeerStatus]:
    """The nodes that this one has talked to directly, now or earlier."""
    return node.mesh.peers()


@router.post("/enable")
def mesh_enable(node: ThisNode) -> MeshStatus:
    """Start the mesh, now and after restarts. 409 without a key; under `BEACON_MESH=0` it does nothing."""
    return node.mesh.enable()


@router.post("/disable")
def mesh_disable(node: ThisNode) -> MeshStatus:
    """Stop the mesh."""
    return node.mesh.disable()


@router.post("/test/ping")
def mesh_ping(node: ThisNode) -> list[PingResult]:
    """Time a round trip to each peer."""
    return node.mesh.ping()


@router.post("/test/event")
def mesh_test_event(node: ThisNode, by: Operator) -> ChatMessage:
    """Write an event that travels like any other, makes no record, and shows in every node's chat."""
    return node.mesh.chat.test(by)


@router.get("/holders/{uuid}")
def mesh_holders(uuid: str, node: ThisNode) -> list[Holder]:
    """The peers that are known to hold a record."""
    return node.mesh.holders(node.catalogue.record(uuid).event_uuid)


@router.get("/conflicts")
def mesh_conflicts(node: ThisNode, limit: Limit = 200) -> list[Record]:
    """The records on which nodes disagreed, until someone reviews them; newest first."""
    return node.mesh.conflicts(limit)


@router.get("/messages")
def mesh_messages(node: ThisNode, after: After = 0, limit: Limit = 200) -> list[ChatMessage]:
    """The latest chat, oldest first. The state stream names the topic `chat` when there is more."""
    return node.mesh.chat.messages(after, limit)


@router.post("/messages")
def mesh_say(line: ChatLine, node: ThisNode, by: Operator) -> ChatMessage:
    """Say something, in at most 500 characters. It is delivered whenever a link allows."""
    return node.mesh.say(line.text, line.to, by)
