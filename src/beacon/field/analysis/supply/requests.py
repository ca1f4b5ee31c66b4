"""Matching what a unit asked for with what it later received."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from beacon.field.analysis.supply.burndown import Line
from beacon.field.analysis.supply.measures import factors
from beacon.field.analysis.supply.series import Series
from beacon.field.log.records import View

RequestStatus = Literal["open", "part_filled", "filled"]
FILLED_SHARE = 0.99
"""1,890 litres fill a request for 500 gallons."""


class SupplyRequest(View):
    """A request for supply, and how much of it has come."""

    event_uuid: str
    key: str
    """That of the unit's forecast for this supply."""
    unit: str
    supply_class: str | None
    item: str | None
    requested_at: datetime
    quantity: float | None
    uom: str | None
    received: float
    """In the request's `uom`."""
    outstanding: float | None
    status: RequestStatus
    warnings: list[str]
    sources: list[str]
    """The request and the deliveries that count towards it."""


@dataclass
class _Delivery:
    line: Line
    share_left: float = 1.0


def match_requests(series: Series, requests: Sequence[Line], deliveries: Sequence[Line]) -> list[SupplyRequest]:
    """Each delivery goes to the oldest earlier request that still lacks something. Both lists are oldest first."""
    stock = [_Delivery(line) for line in deliveries]
    return [
        _filled(series, request, [one for one in stock if one.share_left > 1e-9 and one.line.at > request.at])
        for request in requests
    ]


def _filled(series: Series, request: Line, deliveries: list[_Delivery]) -> SupplyRequest:
    wanted, uom = request.form.quantity, request.form.uom
    received, sources, warnings = 0.0, [], []
    for delivery in deliveries:
        form = delivery.line.form
        sources.append(delivery.line.uuid)
        if not wanted:
            break  # No amount was named, so any delivery answers it.
        factor = factors(uom or form.uom, series.ratios).get(form.uom or uom)
        if factor and form.quantity:
            taken = min(wanted - received, form.quantity * factor * delivery.share_left)
            delivery.share_left -= taken / (form.quantity * factor)
            received += taken
        elif form.quantity == 0:
            sources.pop()
        else:
            warnings.append(f"a delivery of {form.amount() or 'an unstated amount'} cannot be counted in {uom}")
        if received >= wanted * FILLED_SHARE:
            break
    filled = bool(sources) and received >= (wanted or 0) * FILLED_SHARE
    return SupplyRequest(
        event_uuid=request.uuid,
        key=series.key,
        unit=series.unit,
        supply_class=series.supply_class,
        item=request.form.item or series.item,
        requested_at=request.at,
        quantity=wanted,
        uom=uom,
        received=round(received, 3),
        outstanding=0 if filled else wanted and round(wanted - received, 3),
        status="filled" if filled else "part_filled" if sources else "open",
        warnings=warnings,
        sources=[request.uuid, *sources],
    )
