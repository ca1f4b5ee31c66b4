"""Roads, routes, and what would follow from a change."""

from fastapi import APIRouter, UploadFile

from beacon.field.analysis.routes.layers import HazardLayer, RoadLayer, hazard_layer, road_layer
from beacon.field.analysis.routes.roads import RoadsStatus
from beacon.field.analysis.whatif import Assumptions, Comparison, Journey
from beacon.field.api.context import ThisNode
from beacon.field.forms.reroute import Plan

router = APIRouter(tags=["routes"])


@router.post("/routes")
def plan_route(journey: Journey, node: ThisNode) -> Plan:
    """The quickest open route and its alternatives. With none, `reason` says why. Nothing is stored."""
    return node.analysis.planner.plan(journey.from_, journey.to, journey.avoided())


@router.post("/whatif")
def what_if(assumed: Assumptions, node: ThisNode) -> Comparison:
    """Forecasts and routes before and after changes that are only assumed. Nothing is stored."""
    return node.analysis.what_if(assumed)


@router.get("/roads")
def get_roads(node: ThisNode) -> RoadLayer:
    """The roads and places as GeoJSON. They change only with the `digest` of `/roads/status`."""
    return road_layer(node.analysis.roads.network())


@router.post("/roads")
def import_roads(file: UploadFile, node: ThisNode) -> RoadsStatus:
    """Replace this node's road network with that of a GeoJSON file."""
    return node.analysis.roads.import_geojson(file.file.read(), file.filename or "the file")


@router.get("/roads/status")
def get_roads_status(node: ThisNode) -> RoadsStatus:
    """What is loaded."""
    return node.analysis.roads.status()


@router.get("/roads/hazards")
def get_hazards(node: ThisNode) -> HazardLayer:
    """The blocked roads and the ground around recent threats, as GeoJSON."""
    with node.log.database.read():
        return hazard_layer(node.analysis.planner.closures(), node.analysis.roads.network())
