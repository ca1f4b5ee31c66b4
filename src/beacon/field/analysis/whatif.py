"""Forecasts and routes under changes that are only assumed. Nothing here writes."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from beacon.field.analysis.supply.forecast import HOUR, LONGEST_HOURS, Forecast
from beacon.field.analysis.supply.measures import factors
from beacon.field.analysis.supply.requests import SupplyRequest
from beacon.field.analysis.thresholds import Thresholds
from beacon.field.forms.base import Name, SupplyClass
from beacon.field.forms.reroute import Plan
from beacon.field.log.records import View

Hours = Annotated[float, Field(ge=0, le=10_000)]


class _Given(BaseModel):
    # A misspelt assumption that was passed over would look like one that changes nothing.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, validate_by_name=True)


class Journey(_Given):
    """Where from and where to: names or grids."""

    from_: Name = Field(alias="from")
    to: Name
    avoid: Name | Annotated[list[Name], Field(max_length=50)] | None = None
    """Roads, places or grids to keep clear of."""

    def avoided(self) -> list[str]:
        """`avoid` as a list."""
        return [self.avoid] if isinstance(self.avoid, str) else self.avoid or []


class Assumptions(_Given):
    """Changes to assume. Those about supply hold for every supply that `unit`, `supply_class` and `item` leave."""

    close: list[Name] = Field([], max_length=50)
    """Roads, places or grids that close."""
    routes: list[Journey] = Field([], max_length=5)
    """The journeys to compare. Default: the latest pending and confirmed route requests."""
    unit: Name | None = None
    supply_class: SupplyClass | None = None
    item: Name | None = None
    use_factor: float = Field(1, ge=0.01, le=100)
    """1.5 if use rises by half, counted from each supply's last report."""
    resupply_in_hours: Hours | None = None
    """When the resupply is due, from now. Default: now, if it is assumed to be late."""
    resupply_late_hours: Hours = 0
    resupply_quantity: float | None = Field(None, gt=0, le=1e12)
    """In the forecast's unit of measure. Default: what the unit has requested and not received."""

    @model_validator(mode="after")
    def _one_supply(self) -> Self:
        if self.resupply_quantity and not (self.item or self.supply_class):
            raise ValueError("resupply_quantity needs an item or a supply_class")
        return self

    @property
    def has_resupply(self) -> bool:
        """Whether anything is assumed about one."""
        return bool(self.resupply_in_hours is not None or self.resupply_late_hours or self.resupply_quantity)


class Projection(Forecast):
    """A forecast that counts on an assumed resupply, if that comes in time."""

    resupply_at: datetime | None = None
    resupply_quantity: float | None = None
    hours_without: float | None = None
    """How long before the resupply it runs out; 0 if it holds out."""


class Move(Plan):
    """The routes for one journey."""

    start: str
    end: str
    unit: str | None = None
    event_uuid: str | None = None
    """The request that it comes from."""


class Outcome(View):
    """Forecasts and routes. The lists before and after are in the same order."""

    forecasts: list[Projection]
    routes: list[Move]


class Comparison(View):
    """As things are, with any resupply on time; and under the assumptions."""

    before: Outcome
    after: Outcome
    warnings: list[str]


def projections(
    forecast: Forecast, requests: Sequence[SupplyRequest], assumed: Assumptions, now: datetime, thresholds: Thresholds
) -> tuple[Projection, Projection]:
    """One supply before and after."""
    due = now + (assumed.resupply_in_hours or 0) * HOUR if assumed.has_resupply else None
    late = due and due + assumed.resupply_late_hours * HOUR
    quantity = (assumed.resupply_quantity or _outstanding(forecast, requests)) if due else None
    before = _projected(forecast, 1, due, quantity).at(now, thresholds)
    return before, _projected(forecast, assumed.use_factor, late, quantity).at(now, thresholds)


def _outstanding(forecast: Forecast, requests: Sequence[SupplyRequest]) -> float | None:
    to_uom = factors(forecast.uom)
    own = [request for request in requests if request.key == forecast.key]
    return sum((one.outstanding or 0) * to_uom.get(one.uom or forecast.uom, 0) for one in own) or None


def _projected(forecast: Forecast, factor: float, resupply_at: datetime | None, quantity: float | None) -> Projection:
    rate = forecast.rate_per_hour and forecast.rate_per_hour * factor
    values: dict[str, Any] = dict(forecast, rate_per_hour=rate, resupply_at=resupply_at, resupply_quantity=quantity)
    if forecast.as_of is None or forecast.hours_left is None:
        return Projection(**values)
    stretch = 1 / factor
    if resupply_at:
        short = (resupply_at - forecast.as_of) / HOUR - forecast.hours_left * stretch
        values["hours_without"] = round(max(0.0, short), 2)
        if short < 0 and quantity and forecast.on_hand:
            stretch *= 1 + quantity / forecast.on_hand
    for name in ("hours_left", "low", "high"):
        values[name] = round(min(values[name] * stretch, LONGEST_HOURS), 2)
    if stretch != 1:
        values["runs_out_at"] = (forecast.as_of + values["hours_left"] * HOUR).replace(microsecond=0)
    return Projection(**values)
