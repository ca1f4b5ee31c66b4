"""The picture, and the stream of its changes."""

from collections.abc import AsyncIterable
from contextlib import aclosing
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from beacon.core.server import wakeups
from beacon.field.api.context import Limit, ThisNode
from beacon.field.log import picture
from beacon.field.log.picture import Changes, State
from beacon.field.node import Node

router = APIRouter(tags=["picture"])


@router.get("/state")
def get_state(node: ThisNode, limit: Limit = 200, at: datetime | None = None) -> State:
    """The picture now, or what this node knew at a past time."""
    return node.state(limit, at)


@router.get("/state/stream", response_class=EventSourceResponse, responses={200: {"model": State | Changes}})
async def stream_state(
    request: Request, node: ThisNode, limit: Limit = 200, last_event_id: Annotated[str, Header()] = ""
) -> AsyncIterable[ServerSentEvent]:
    """A `snapshot` event (State), then a `change` event (Changes) as each commits. Resumes from `Last-Event-ID`."""
    seq = int(last_event_id) if last_event_id.isdecimal() and len(last_event_id) < 19 else None
    async with aclosing(wakeups(request, node.log.pulse.listen)) as commits:
        async for _ in commits:
            news = await run_in_threadpool(_news, node, seq, limit)
            if news.seq != seq or isinstance(news, State):
                seq = news.seq
                name = "snapshot" if isinstance(news, State) else "change"
                yield ServerSentEvent(raw_data=news.model_dump_json(), event=name, id=str(seq))


def _news(node: Node, seq: int | None, limit: int) -> State | Changes:
    return (None if seq is None else picture.changes(node.log, seq)) or node.state(limit)
