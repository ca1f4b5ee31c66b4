"""What a step can come to."""

from dataclasses import dataclass

from beacon.ship.state import Stage


@dataclass(frozen=True)
class Move:
    """Go to another state."""

    to: Stage
    reason: str = ""


@dataclass(frozen=True)
class Fail:
    """The attempt has failed. The next is given the reason and the details."""

    reason: str
    details: str = ""


@dataclass(frozen=True)
class Wait:
    """Run the step again later. It is `idle` if nothing is under way that would change its result."""

    reason: str
    idle: bool = False
    at_least_s: float = 0


@dataclass(frozen=True)
class Settled:
    """There is nothing more to do."""


Result = Move | Fail | Wait | Settled
