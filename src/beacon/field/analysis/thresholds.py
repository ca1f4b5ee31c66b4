"""Where a colour changes and a warning starts. Every node shares these."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import ConfigDict, Field, ValidationError

from beacon.core.errors import InvalidInput, describe
from beacon.field.log.records import View
from beacon.field.log.registers import Registers
from beacon.field.log.store import Log

Percent = Annotated[float, Field(ge=0, le=100)]
Duration = Annotated[float, Field(ge=0, le=100_000)]
Metres = Annotated[float, Field(ge=0, le=100_000)]


class Thresholds(View):
    """The limits that forecasts, routes and insights work to."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    amber_hours: Duration = 48
    """A supply with fewer hours left is amber."""
    red_hours: Duration = 24
    """A supply with fewer hours left is red."""
    amber_percent: Percent = 60
    """A level below this is amber."""
    red_percent: Percent = 30
    """A level below this is red."""
    supply_horizon_hours: Duration = 24
    """A supply that runs out within this time raises an insight."""
    medevac_warning_minutes: Duration = 20
    """A MEDEVAC this close to its limit raises an insight."""
    decision_wait_minutes: Duration = 10
    """A request that has waited longer for a decision gets a warning."""
    silence_hours: Duration = 6
    """A unit not heard of for this long has gone silent."""
    hazard_hours: Duration = 24
    """How long a threat, or a report of civilians, counts as recent."""
    ied_radius_m: Metres = 500
    """How far routes keep from an IED."""
    contact_radius_m: Metres = 500
    """How far routes keep from direct or indirect fire."""
    cbrn_radius_m: Metres = 1000
    """How far routes keep from a CBRN report."""
    avoid_radius_m: Metres = 300
    """How far a route keeps from a place or grid that it is asked to avoid."""
    pickup_threat_m: Metres = 1500
    """A pickup site this close to a recent threat raises an insight."""


class SharedThresholds:
    """Each threshold is a register of its own, so that two nodes can change different ones at once."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._registers = Registers(log, "thresholds", float)

    def current(self) -> Thresholds:
        """The thresholds now. A name or a value that this release does not allow is passed over."""
        stored = self._registers.all()
        try:
            return Thresholds.model_validate(stored)
        except ValidationError as error:
            faults = {fault["loc"][0] for fault in error.errors()}
        return Thresholds.model_validate({name: value for name, value in stored.items() if name not in faults})

    def change(self, values: Mapping[str, Any], by: str | None = None) -> Thresholds:
        """Set some of them; `None` brings back a default. One bad value changes nothing."""
        if unknown := values.keys() - Thresholds.model_fields.keys():
            raise InvalidInput(f"no threshold is named {min(unknown)!r}: use {', '.join(Thresholds.model_fields)}")
        with self._log.write():
            merged = self.current().model_dump() | dict(values)
            try:
                new = Thresholds.model_validate({name: value for name, value in merged.items() if value is not None})
            except ValidationError as error:
                raise InvalidInput(describe(error.errors())) from None
            if new.red_hours > new.amber_hours or new.red_percent > new.amber_percent:
                raise InvalidInput("red must start below amber, in hours and in percent")
            for name, value in values.items():
                self._registers.set(name, None if value is None else getattr(new, name), by)
        return new
