"""Roads and hazards as GeoJSON, for a map."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from beacon.field.analysis.routes.hazards import Closure
from beacon.field.forms.reroute import LineString
from beacon.field.grids import EARTH_RADIUS_M
from beacon.field.log.records import View

if TYPE_CHECKING:
    from beacon.field.analysis.routes.network import Network

CIRCLE_POINTS = 48

Position = tuple[float, float]


class PointShape(View):
    """A longitude and a latitude."""

    type: Literal["Point"] = "Point"
    coordinates: Position


class Lines(View):
    """Several lines."""

    type: Literal["MultiLineString"] = "MultiLineString"
    coordinates: list[list[Position]]


class Area(View):
    """One ring."""

    type: Literal["Polygon"] = "Polygon"
    coordinates: list[list[Position]]


class RoadTags(View):
    """A place has only a name."""

    name: str | None
    ref: str | None = None
    highway: str | None = None
    maxspeed: float | None = None
    """In km/h: as stated, else usual for the kind of road."""
    oneway: bool | None = None


class RoadFeature(View):
    """A road or a place."""

    type: Literal["Feature"] = "Feature"
    geometry: LineString | PointShape
    properties: RoadTags


class RoadLayer(View):
    """The road network. It can be imported again as it is."""

    type: Literal["FeatureCollection"] = "FeatureCollection"
    features: list[RoadFeature]


class HazardTags(View):
    """Why something is closed."""

    type: str
    """That of the event: `route_blocked`, `ied`, `contact`, `indirect_fire` or `cbrn`."""
    what: str
    why: str
    event_uuid: str | None
    at: datetime | None
    radius_m: float | None


class HazardFeature(View):
    """A closed road, the ground around a threat or a block, or null for what is not on the map."""

    type: Literal["Feature"] = "Feature"
    geometry: Lines | Area | None
    properties: HazardTags


class HazardLayer(View):
    """All that routes avoid now."""

    type: Literal["FeatureCollection"] = "FeatureCollection"
    features: list[HazardFeature]


def road_layer(network: "Network | None") -> RoadLayer:
    """The roads and places; none if no network is loaded."""
    if network is None:
        return RoadLayer(features=[])
    roads = [
        RoadFeature(
            geometry=LineString(coordinates=line),
            properties=RoadTags(
                name=way.name or None,
                ref=way.ref or None,
                highway=way.highway or None,
                maxspeed=way.kmh,
                oneway=way.oneway,
            ),
        )
        for way, line in network.lines()
    ]
    places = [
        RoadFeature(geometry=PointShape(coordinates=(lon, lat)), properties=RoadTags(name=name))
        for name, (lat, lon) in network.places
    ]
    return RoadLayer(features=roads + places)


def hazard_layer(closures: Iterable[Closure], network: "Network | None") -> HazardLayer:
    """A feature for each closure."""
    return HazardLayer(
        features=[
            HazardFeature(
                geometry=_shape(closure, network),
                properties=HazardTags(
                    type=closure.type,
                    what=closure.what,
                    why=closure.why,
                    event_uuid=closure.source,
                    at=closure.at,
                    radius_m=round(closure.radius_m) or None,
                ),
            )
            for closure in closures
        ]
    )


def _shape(closure: Closure, network: "Network | None") -> Lines | Area | None:
    if closure.centre is None:
        return (
            Lines(coordinates=[line for _, line in network.lines(closure.ways)]) if network and closure.ways else None
        )
    (lat, lon), reach = closure.centre, math.degrees(closure.radius_m / EARTH_RADIUS_M)
    wide = reach / max(math.cos(math.radians(lat)), 0.01)
    turns = (math.tau * step / CIRCLE_POINTS for step in range(CIRCLE_POINTS))
    ring = [(round(lon + wide * math.cos(turn), 6), round(lat + reach * math.sin(turn), 6)) for turn in turns]
    return Area(coordinates=[[*ring, ring[0]]])
