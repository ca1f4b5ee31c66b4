"""Insights, and what people do about them."""

from collections.abc import AsyncIterable
from contextlib import aclosing

from fastapi import APIRouter, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic_core import to_json

from beacon.field.api.context import Operator, ThisNode
from beacon.field.api.feed import Source
from beacon.field.insights.board import Insight
from beacon.field.node import Node

router = APIRouter(tags=["insights"])


@router.get("/insights")
def get_insights(node: ThisNode, dismissed: bool = False) -> list[Insight]:
    """What is true now: the open ones first, the most severe at the top. `dismissed` adds those."""
    return node.insights.current(dismissed)


@router.get("/insights/stream", response_class=EventSourceResponse, responses={200: {"model": list[Insight]}})
async def stream_insights(request: Request) -> AsyncIterable[ServerSentEvent]:
    """An `insights` event with the whole list: at once, and again whenever it changes."""
    async with aclosing(_FRAMES.follow(request, None)) as frames:
        async for frame in frames:
            yield frame


@router.post("/insights/{uuid}/acknowledge")
def acknowledge_insight(uuid: str, node: ThisNode, by: Operator) -> Insight:
    """Mark an insight as seen, on every node. It opens again if it grows worse or has a new cause."""
    return node.insights.acknowledge(uuid, by)


@router.post("/insights/{uuid}/dismiss")
def dismiss_insight(uuid: str, node: ThisNode, by: Operator) -> Insight:
    """Take an insight off the list, on every node. It comes back if it grows worse or has a new cause."""
    return node.insights.dismiss(uuid, by)


def _frames(node: Node, sent: str | None) -> tuple[str | None, list[ServerSentEvent]]:
    current = to_json(node.insights.current()).decode()
    return current, [] if current == sent else [ServerSentEvent(raw_data=current, event="insights")]


_FRAMES = Source(_frames, listen=lambda node: node.insights.watch.listen)
