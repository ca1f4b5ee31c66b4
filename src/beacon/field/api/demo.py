"""Steering the scripted exercise."""

from typing import Annotated

from fastapi import APIRouter
from fastapi import Body as InBody

from beacon.field.api.context import Body, Operator, ThisNode
from beacon.field.demo.exercise import ExerciseStatus
from beacon.field.intake.desk import Reply

router = APIRouter(prefix="/demo", tags=["exercise"])


class Pace(Body):
    """How fast to play."""

    speed: float | None = None
    """Exercise seconds in one real second. Default: as before."""


class Injection(Body):
    """A message of the controller's own; without one, the script's next."""

    text: str | None = None
    sender: str | None = None


@router.get("/status")
def demo_status(node: ThisNode) -> ExerciseStatus:
    """Where the playback stands; `unavailable` on a real database."""
    return node.exercise.status()


@router.post("/play")
def demo_play(node: ThisNode, pace: Annotated[Pace, InBody(default_factory=Pace)]) -> ExerciseStatus:
    """Play on, or change the speed. A real database refuses, here and below."""
    return node.exercise.play(pace.speed)


@router.post("/pause")
def demo_pause(node: ThisNode) -> ExerciseStatus:
    """Hold the script and the clock."""
    return node.exercise.pause()


@router.post("/resume")
def demo_resume(node: ThisNode) -> ExerciseStatus:
    """Play on at the same speed."""
    return node.exercise.play()


@router.post("/stop")
def demo_stop(node: ThisNode) -> ExerciseStatus:
    """Hold the script, and let the clock keep real time."""
    return node.exercise.halt()


@router.post("/reset")
def demo_reset(node: ThisNode) -> ExerciseStatus:
    """Empty the database and go back to the opening, paused. Only the database of `beacon demo` allows it."""
    return node.exercise.reset()


@router.post("/inject")
def demo_inject(
    node: ThisNode, by: Operator, injection: Annotated[Injection, InBody(default_factory=Injection)]
) -> Reply:
    """Send a message into the exercise. With no text, the clock moves on to the script's next message."""
    if injection.text is None:
        return node.exercise.skip()
    node.exercise.require_fiction()
    return node.ask(injection.text, sender=injection.sender, by=by, source="inject")
