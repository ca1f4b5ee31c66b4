"""The roster."""

from fastapi import APIRouter

from beacon.field.api.context import Operator, ThisNode
from beacon.field.log.roster import Unit

router = APIRouter(tags=["roster"])


@router.get("/roster")
def get_roster(node: ThisNode) -> list[Unit]:
    """The units and their other names."""
    return node.roster.current().units


@router.put("/roster")
def put_unit(unit: Unit, node: ThisNode, by: Operator) -> Unit:
    """Add a unit, or replace its other names."""
    return node.roster.put(unit.name, unit.aliases, by)


@router.delete("/roster/{name:path}")
def remove_unit(name: str, node: ThisNode, by: Operator) -> Unit:
    """Take a unit off the roster. Its records stay."""
    return node.roster.remove(name, by)
