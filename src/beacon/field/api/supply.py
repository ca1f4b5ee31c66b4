"""Supply forecasts and requests, and the sizes and thresholds behind them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from beacon.field.analysis.supply.burndown import Burndown
from beacon.field.analysis.supply.forecast import Forecast
from beacon.field.analysis.supply.matrix import Matrix, matrix
from beacon.field.analysis.supply.requests import RequestStatus, SupplyRequest
from beacon.field.analysis.supply.series import class_named
from beacon.field.analysis.supply.sizes import Capacity, Pack, PackSize, Sizes
from beacon.field.analysis.thresholds import Thresholds
from beacon.field.api.context import Operator, ThisNode

router = APIRouter(tags=["supply"])

Filter = Annotated[str | None, Query(max_length=200)]


async def _which(unit: Filter = None, supply_class: Filter = None, item: Filter = None) -> dict[str, str | None]:
    return {"unit": unit, "supply_class": class_named(supply_class), "item": item}


Which = Annotated[dict[str, str | None], Depends(_which)]


@router.get("/forecast")
def get_forecast(node: ThisNode, which: Which) -> list[Forecast]:
    """How long each supply will last, the worst off first. Any name of a unit or an item finds it."""
    return node.analysis.supply.forecasts(**which)


@router.get("/forecast/history")
def get_burndowns(node: ThisNode, which: Which) -> list[Burndown]:
    """Each forecast with the levels behind it."""
    return node.analysis.supply.burndowns(**which)


@router.get("/forecast/matrix")
def get_matrix(node: ThisNode) -> Matrix:
    """Units against classes of supply."""
    return matrix(node.analysis.supply.forecasts())


@router.get("/supply/requests")
def get_supply_requests(node: ThisNode, which: Which, status: RequestStatus | None = None) -> list[SupplyRequest]:
    """Requested supplies: the open and part-filled ones first, oldest first."""
    return [request for request in node.analysis.supply.requests(**which) if status in (None, request.status)]


@router.get("/supply/sizes")
def get_sizes(node: ThisNode) -> Sizes:
    """The pack sizes and capacities."""
    return node.analysis.supply.sizes.current()


@router.put("/supply/packs")
def put_pack(size: PackSize, node: ThisNode, by: Operator) -> PackSize:
    """Say what one case, box or pallet of an item holds."""
    return node.analysis.supply.sizes.put_pack(size, by)


@router.delete("/supply/packs")
def remove_pack(item: str, pack: Pack, node: ThisNode, by: Operator) -> PackSize:
    """Forget a pack size."""
    return node.analysis.supply.sizes.remove_pack(item, pack, by)


@router.put("/supply/capacities")
def put_capacity(capacity: Capacity, node: ThisNode, by: Operator) -> Capacity:
    """Say how much of an item a unit holds at 100%."""
    return node.analysis.supply.sizes.put_capacity(capacity, by)


@router.delete("/supply/capacities")
def remove_capacity(unit: str, item: str, node: ThisNode, by: Operator) -> Capacity:
    """Forget a capacity."""
    return node.analysis.supply.sizes.remove_capacity(unit, item, by)


@router.get("/thresholds")
def get_thresholds(node: ThisNode) -> Thresholds:
    """Where colours change and warnings start."""
    return node.analysis.thresholds.current()


@router.patch("/thresholds")
def change_thresholds(values: dict[str, float | None], node: ThisNode, by: Operator) -> Thresholds:
    """Set some thresholds, on every node; null brings back a default."""
    return node.analysis.thresholds.change(values, by)
