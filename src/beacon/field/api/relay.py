"""The server of `beacon mesh relay`: a small chat API, with no records and no dashboard."""

import asyncio
from collections.abc import Collection
from contextlib import aclosing, suppress

from fastapi import APIRouter, FastAPI, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from fastapi.websockets import WebSocketState
from pydantic import Field, ValidationError

from beacon.core.errors import BeaconError, Forbidden, describe
from beacon.field.access.operators import Caller
from beacon.field.api import mesh
from beacon.field.api.context import Body, Operator, ThisCaller, ThisNode
from beacon.field.api.feed import Source
from beacon.field.api.gate import gated_app, lacking
from beacon.field.api.health import VERSION
from beacon.field.links.mesh.views import ChatMessage
from beacon.field.node import Node

router = APIRouter(tags=["relay"])
router.get("/status")(mesh.mesh_status)
router.get("/peers")(mesh.mesh_peers)
router.get("/messages")(mesh.mesh_messages)


class ForAll(Body):
    """Something to say to every node."""

    text: str


class ForOne(ForAll):
    """Something to say to one node."""

    to: str = Field(min_length=1)
    """Its name or node id."""


@router.post("/broadcast")
def broadcast(line: ForAll, node: ThisNode, by: Operator) -> ChatMessage:
    """Say something to every node."""
    return node.mesh.say(line.text, by=by)


@router.post("/send")
def send(line: ForOne, node: ThisNode, by: Operator) -> ChatMessage:
    """Say something to one node. All nodes store and relay it, so it is not private."""
    return node.mesh.say(line.text, line.to, by)


@router.websocket("/ws")
async def chat(socket: WebSocket, node: ThisNode, caller: ThisCaller, after: mesh.After | None = None) -> None:
    """Each new line as JSON, from `after` if that is given. Send `{text, to?}` to say something."""
    seq = await run_in_threadpool(node.log.head) if after is None else after
    await socket.accept()
    telling = asyncio.create_task(_tell(socket, seq))
    try:
        await _listen(socket, node, caller)
    finally:
        telling.cancel()


async def _tell(socket: WebSocket, seq: int) -> None:
    with suppress(WebSocketDisconnect):
        try:
            async with aclosing(_LINES.follow(socket, seq)) as lines:
                async for line in lines:
                    await socket.send_text(line)
        except BeaconError as error:
            await socket.send_json({"detail": str(error)})
        finally:
            if socket.client_state is WebSocketState.CONNECTED:
                await socket.close()


def _lines(node: Node, seq: int) -> tuple[int, list[str]]:
    messages = node.mesh.chat.messages(seq, -1)
    return max((one.seq for one in messages), default=seq), [one.model_dump_json() for one in messages]


_LINES = Source(_lines)


async def _listen(socket: WebSocket, node: Node, caller: Caller) -> None:
    while (received := await socket.receive())["type"] == "websocket.receive" and socket.state.still_admitted():
        try:
            if not caller.may("reporter"):
                raise Forbidden(lacking(caller, "reporter"))
            line = mesh.ChatLine.model_validate_json(received.get("text") or received.get("bytes") or "")
            await run_in_threadpool(node.mesh.say, line.text, line.to, caller.name)
        except ValidationError as error:
            await socket.send_json({"detail": describe(error.errors())})
        except BeaconError as error:
            await socket.send_json({"detail": str(error)})


def create_relay(node: Node, hosts: Collection[str] = ()) -> FastAPI:
    """The routes of a relay. The caller starts and closes the node."""
    summary = "A headless node of the mesh, with chat."
    app = gated_app(node, hosts, title="Beacon relay", version=VERSION, summary=summary)
    app.include_router(router)
    return app
