"""The exercise as its file tells it."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from importlib.resources import files
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

Act = Literal["confirmed", "handled", "dispatched", "picked_up", "delivered"]


def _offset(text: str) -> timedelta:
    hours, minutes = text.split(":")
    return timedelta(hours=int(hours), minutes=int(minutes))


Offset = Annotated[timedelta, BeforeValidator(_offset)]
"""A time since the exercise began, written `HH:MM`."""


class Message(BaseModel):
    """What one sender says, and what the scripted role later does with it."""

    model_config = ConfigDict(extra="forbid")

    at: Offset
    sender: str
    text: str
    then: dict[Offset, Act] = {}


@dataclass(frozen=True)
class Cue:
    """One step of the playback: a message arrives or, given an `act`, is acted on."""

    at: timedelta
    id: str
    message: Message
    act: Act | None = None


class Script(BaseModel):
    """The story. It holds words only: every record is read from them as they are played."""

    model_config = ConfigDict(extra="forbid")

    title: str
    situation: str
    role: str
    opens_at: Offset
    ends_at: Offset
    roster: dict[str, list[str]]
    messages: list[Message]

    @classmethod
    def load(cls) -> Self:
        """The script in the package."""
        import yaml

        return cls.model_validate(yaml.safe_load(_packaged("script.yaml")))

    @staticmethod
    def roads() -> bytes:
        """The valley's roads and places, as GeoJSON."""
        return _packaged("roads.geojson")

    @cached_property
    def cues(self) -> list[Cue]:
        """Every step, in order."""
        cues = [
            Cue(at, f"exercise-{number}", message, act)
            for number, message in enumerate(self.messages, 1)
            for at, act in [(message.at, None), *message.then.items()]
        ]
        return sorted(cues, key=lambda cue: cue.at)

    @model_validator(mode="after")
    def _leaves_decisions_to_the_user(self) -> Self:
        if any(cue.act == "confirmed" and cue.at > self.opens_at for cue in self.cues):
            raise ValueError("once the exercise has opened, only a person confirms")
        return self


def _packaged(name: str) -> bytes:
    return (files("beacon.field.demo") / name).read_bytes()
