"""The drives that compete, and the share of influence that each holds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AliasChoices, BaseModel, Field, ValidationError

from beacon.arena.observations import tidied
from beacon.core.errors import InvalidInput, NotFound, TooLarge, UnusableFile, describe
from beacon.core.files import read_text
from beacon.core.parsing import parse_json, parse_yaml
from beacon.core.text import listed

MAX_TENDENCIES = 100
MAX_FILE_BYTES = 1 << 20


class Tendency(StrEnum):
    """A tendency's name. The seven drives are members, and any other name works as well: `Tendency("play")`."""

    SURVIVAL = "survival"
    STATUS = "status"
    MEANING = "meaning"
    CONNECTION = "connection"
    AUTONOMY = "autonomy"
    COMFORT = "comfort"
    CURIOSITY = "curiosity"

    @classmethod
    def _missing_(cls, value: object) -> "Tendency":
        name = tidied(str(value)).casefold()
        if not re.fullmatch(r"\w[\w '-]{0,59}", name):
            raise ValueError(f"{value!r} cannot name a tendency: use up to 60 letters, digits, spaces and hyphens")
        if name != value:
            return cls(name)
        stranger = str.__new__(cls, name)
        stranger._name_, stranger._value_ = name.upper(), name
        return stranger


Name = Annotated[str, AfterValidator(Tendency)]
Line = Annotated[str, AfterValidator(tidied)]
Share = Annotated[float, Field(ge=0, le=1)]
Allocations = dict[str, Share]


class Agent(BaseModel):
    """A tendency at the table."""

    tendency: Name = Field(validation_alias=AliasChoices("tendency", "name"))
    allocation: Share = 0.0
    """Its share of the influence. One that joins with none is given an even share."""
    prior: Share | None = None
    """The allocation that it started with."""
    description: Line = ""
    claim: Line = ""
    """What it argues, once the user or a language model has said."""
    template: Line = ""
    """What it argues until then."""
    cues: list[Line] = []
    """Subjects that bear on the claim, by which the local judge tells what is relevant."""
    stakes_placed: int = 0
    stakes_validated: int = 0
    """Its stakes that agree with the label of their observation."""

    @property
    def argues(self) -> str:
        """Its claim, or else its template."""
        return self.claim or self.template


def completed(agent: Agent) -> Agent:
    """With what is known of the drive of that name, where the agent says nothing."""
    known = _drives().get(agent.tendency, {})
    fallback = {"template": f"This person is driven by {agent.description or agent.tendency}."}
    gaps = {name: value for name, value in (fallback | known).items() if not getattr(agent, name, True)}
    return agent.model_copy(update=gaps | {"allocation": agent.allocation}, deep=True)


class AgentSet:
    """The tendencies of one model, whose allocations sum to 1. With no argument, the seven drives."""

    def __init__(self, agents: Iterable[Agent] | None = None, calibrated: bool = False) -> None:
        given = list(map(Agent.model_validate, _drives().values()) if agents is None else agents)
        _require_seats(len(given))
        self.agents = {agent.tendency: completed(agent) for agent in given}
        self.calibrated = calibrated
        """Whether evidence has moved the allocations."""
        if len(self.agents) < max(len(given), 2):
            raise InvalidInput("a debate needs two tendencies or more, each with a name of its own")
        for agent in self:
            if not agent.allocation and agent.prior is None:
                agent.allocation = 1 / len(self)
        self.normalize()
        for agent in self:
            agent.prior = agent.allocation if agent.prior is None else agent.prior

    @classmethod
    def with_defaults(cls) -> Self:
        """The seven drives."""
        return cls()

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """A set from YAML or JSON: a list of tendencies, or a mapping from each name to its claim or its fields."""
        parse = parse_json if Path(path).suffix.lower() == ".json" else parse_yaml  # YAML takes no tabs.
        data = parse(read_text(Path(path), MAX_FILE_BYTES), str(path))
        try:
            return cls(map(Agent.model_validate, _entries(data)))
        except ValidationError as error:
            fault = describe(error.errors())
        except InvalidInput as error:
            fault = str(error)
        raise UnusableFile(
            f"{path} is not a set of tendencies, such as `- {{name: play, claim: She loves games}}`: {fault}"
        )

    def __len__(self) -> int:
        return len(self.agents)

    def __iter__(self) -> Iterator[Agent]:
        return iter(self.agents.values())

    def __contains__(self, tendency: object) -> bool:
        return tendency in self.agents

    @property
    def allocations(self) -> Allocations:
        """Each tendency's share."""
        return {agent.tendency: agent.allocation for agent in self}

    def all(self) -> list[Agent]:
        """Every agent."""
        return list(self)

    def get(self, tendency: str) -> Agent:
        """The agent of one tendency."""
        if agent := self.agents.get(tendency.casefold()):
            return agent
        raise NotFound(f"there is no tendency {str(tendency)!r}: choose from {listed(list(self.agents), 'or')}")

    def add(self, agent: Agent) -> None:
        """Seat another tendency. The others make room in proportion."""
        if agent.tendency in self:
            raise InvalidInput(f"there is a tendency {agent.tendency} already")
        _require_seats(len(self) + 1)
        share = agent.allocation or 1 / (len(self) + 1)
        for other in self:
            other.allocation *= 1 - share
            other.prior = (other.prior or 0) * (1 - share)
        self.agents[agent.tendency] = completed(agent.model_copy(update={"allocation": share, "prior": share}))

    def remove(self, tendency: str) -> None:
        """Take a tendency away. The others share its allocation in proportion."""
        agent = self.get(tendency)
        if len(self) == 2:
            raise InvalidInput("a debate needs two tendencies or more: add another first")
        del self.agents[agent.tendency]
        if left := sum(other.prior or 0 for other in self):
            for other in self:
                other.prior = (other.prior or 0) / left
        self.normalize()

    def allocate(self, allocations: Mapping[str, float]) -> None:
        """Take on the outcome of a debate."""
        for agent in self:
            agent.allocation = allocations[agent.tendency]
        self.calibrated = True

    def reset(self) -> None:
        """Go back to the allocations from before any debate."""
        for agent in self:
            agent.allocation = agent.prior or 0
        self.calibrated = False
        self.normalize()

    def normalize(self) -> None:
        """Scale the allocations to a sum of 1."""
        total = sum(self.allocations.values())
        if abs(total - 1) > 1e-12:  # Else each load and save would wear at the last digits.
            for agent in self:
                agent.allocation = agent.allocation / total if total else 1 / len(self)


def _require_seats(count: int) -> None:
    if count > MAX_TENDENCIES:
        raise TooLarge(f"that is more than the limit of {MAX_TENDENCIES} tendencies")


@cache
def _drives() -> Mapping[str, dict[str, Any]]:
    text = (files(__package__) / "data/drives.yaml").read_text(encoding="utf-8")
    return {entry["name"]: entry for entry in parse_yaml(text, "drives.yaml")}


def _entries(data: object) -> list[object]:
    if isinstance(data, dict):
        data = data.get("tendencies", data)
    if isinstance(data, dict):
        return [{"name": name} | (it if isinstance(it, dict) else {"claim": it or ""}) for name, it in data.items()]
    return [{"name": entry} if isinstance(entry, str) else entry for entry in data] if isinstance(data, list) else []
