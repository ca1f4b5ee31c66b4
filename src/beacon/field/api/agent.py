"""The queue with its controls, retries, and the trace."""

from collections.abc import AsyncIterable
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from beacon.field.agent.agent import AgentStatus
from beacon.field.agent.jobs import Job
from beacon.field.agent.queue import Switch
from beacon.field.agent.trace import KEPT, Step
from beacon.field.api.context import Limit, MayDecide, Operator, ThisNode
from beacon.field.api.feed import Source
from beacon.field.api.reports import Message
from beacon.field.intake.desk import Reply
from beacon.field.node import Node

router = APIRouter(tags=["agent"])


@router.post("/agent/enqueue")
def enqueue(message: Message, node: ThisNode, by: Operator, may_decide: MayDecide) -> Job:
    """Store a message, to be read in its turn. 429 while 64 wait. `/reports/{uuid}` tells what became of it."""
    return node.enqueue(message.text, id=message.id, sender=message.sender, at=message.at, by=by, may_decide=may_decide)


@router.post("/agent/retry/{uuid}")
def retry(uuid: str, node: ThisNode, by: Operator) -> Reply:
    """Have a message that failed, or that waits, read now."""
    return node.agent.retry(uuid, by, node.auto_confirm)


@router.get("/agent/status")
def get_agent_status(node: ThisNode) -> AgentStatus:
    """How the queue and the model stand."""
    return node.agent.status()


@router.post("/agent/start")
def start_queue(node: ThisNode) -> AgentStatus:
    """Read the waiting messages, and clear an `ERROR` state."""
    return _switched(node, "on")


@router.post("/agent/pause")
def pause_queue(node: ThisNode) -> AgentStatus:
    """Take no further message from the queue until it is resumed."""
    return _switched(node, "paused")


@router.post("/agent/resume")
def resume_queue(node: ThisNode) -> AgentStatus:
    """Go on after a pause."""
    return _switched(node, "on")


@router.post("/agent/stop")
def stop_queue(node: ThisNode) -> AgentStatus:
    """Turn the queue off. Waiting messages are kept, and `/agent/run` still works."""
    return _switched(node, "off")


@router.get("/agent/reasoning")
def get_reasoning(node: ThisNode, limit: Limit = KEPT, after: str = "") -> list[Step]:
    """The last 500 steps at most, oldest first; with `after`, those that follow the step of that id."""
    return node.agent.trace.steps(limit, after)


@router.get("/agent/reasoning/stream", response_class=EventSourceResponse, responses={200: {"model": Step}})
async def stream_reasoning(
    request: Request, last_event_id: Annotated[str, Header()] = ""
) -> AsyncIterable[ServerSentEvent]:
    """A `step` event for each of the last steps, then for each new one. Resumes from `Last-Event-ID`."""
    async with aclosing(_FRAMES.follow(request, last_event_id)) as frames:
        async for frame in frames:
            yield frame


def _frames(node: Node, after: str) -> tuple[str, list[ServerSentEvent]]:
    steps = node.agent.trace.steps(KEPT, after)
    frames = [ServerSentEvent(raw_data=step.model_dump_json(), event="step", id=step.id) for step in steps]
    return steps[-1].id if steps else after, frames


# Another process's notes do not move the log, so they are looked for.
_FRAMES = Source(_frames, timed=True)


def _switched(node: Node, position: Switch) -> AgentStatus:
    node.agent.queue.switch(position)
    return node.agent.status()
