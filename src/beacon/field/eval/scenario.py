"""The format of scenarios: YAML files in `scenarios/`, one for each category."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict

from beacon.field.forms import Fields
from beacon.field.log.payloads import Stage

SCENARIOS = Path(__file__).parent / "scenarios"


class _Strict(BaseModel):
    """A misspelt expectation must fail, not go unchecked."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Expected(_Strict):
    """What one record must be like. Whatever is not named is free."""

    number: int | None = None
    """Which record of the scenario it is, counted from 1 in order of creation."""
    kind: str | None = None
    status: str | None = None
    stage: str | None = None
    fields: Fields = {}
    """A null value means that the field must be absent."""
    proposal: Fields | None = None
    """Fields of the proposal that it must have."""
    warning: str | None = None
    """Words that one of its warnings must hold."""


class Step(_Strict):
    """One action, then what must hold. A record is named by its number."""

    after_minutes: float = 1
    say: str | None = None
    sender: str | None = None
    confirm: int | None = None
    reject: int | None = None
    merge: int | None = None
    stage: tuple[int, Stage] | None = None
    edit: tuple[int, Fields] | None = None

    refused: str | None = None
    """Words of the error that the action must end in."""
    records: list[Expected] | None = None
    """All the records that the action returns, in any order."""
    response: list[str] = []
    """Words that the reply must hold."""
    rubric: str | None = None
    """What a good free-text answer says, for the optional judge."""
    counts: dict[str, int] = {}
    """Totals of the state, and also `inbox` and `triggers` (entries on the trigger lane)."""


class Scenario(_Strict):
    """Steps on a new node whose clock starts at 12:00 UTC on 9 March 2026."""

    name: str
    category: str
    settings: dict[str, Any] = {}
    roster: dict[str, list[str]] = {}
    steps: list[Step]


def load_scenarios() -> list[Scenario]:
    """Every scenario."""
    return [
        Scenario(category=path.stem, **entry)
        for path in sorted(SCENARIOS.glob("*.yaml"))
        for entry in yaml.safe_load(path.read_bytes())
    ]
