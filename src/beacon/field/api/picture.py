"""The picture, and the stream of its changes."""

from collections.abc import AsyncIterable
from contextlib import aclosing
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Header, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from beacon.field.api.cards import Held, lacking
from beacon.field.api.context import Limit, ThisNode
from beacon.field.api.feed import Source
from beacon.field.log.picture import Changes, State, state_as_json
from beacon.field.node import Node

router = APIRouter(tags=["picture"])


@router.get("/state", response_model=State)
def get_state(node: ThisNode, limit: Limit = 200, at: datetime | None = None) -> State | Response:
    """The picture now, or what this node knew at a past time."""
    if at:
        return node.state(limit, at)
    with node.log.database.read():
        return Response(state_as_json(node.log, limit, node.pending(limit)), media_type="application/json")


@router.get("/state/stream", response_class=EventSourceResponse, responses={200: {"model": State | Changes}})
async def stream_state(
    request: Request, limit: Limit = 200, last_event_id: Annotated[str, Header()] = ""
) -> AsyncIterable[ServerSentEvent]:
    """A `snapshot` event (State), then `change` events (Changes) as they commit. Resumes from `Last-Event-ID`.

    A pending card comes again whenever its warnings change, under the same `seq` if only the clock has moved.
    """
    seq = int(last_event_id) if last_event_id.isdecimal() and len(last_event_id) < 19 else None
    async with aclosing(_FRAMES.follow(request, Held(limit, seq))) as frames:
        async for frame in frames:
            yield frame


def _frames(node: Node, held: Held) -> tuple[Held, list[ServerSentEvent]]:
    held, news = lacking(node, held)
    if news is None:
        return held, []
    name = "snapshot" if isinstance(news, State) else "change"
    return held, [ServerSentEvent(raw_data=news.model_dump_json(), event=name, id=str(news.seq))]


_FRAMES = Source(_frames, timed=True)
