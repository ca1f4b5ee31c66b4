"""A small fictional road network, and short ways to report on it.

      Route Iron (north)
    +-------------------+
    |                   |
Larch ---Route Copper--- Pecan ---Mill Lane (one-way)--> Mill
    |                   |
    +-------------------+
      Route Zinc (far south)
"""

import json
from datetime import timedelta

from beacon.field.grids import grid_at

LARCH, PECAN, MILL = (44.0, 33.0), (44.1, 33.0), (44.13, 33.0)


def line(coordinates, **tags):
    return {"type": "Feature", "properties": tags, "geometry": {"type": "LineString", "coordinates": coordinates}}


def place(name, position):
    return {"type": "Feature", "properties": {"name": name}, "geometry": {"type": "Point", "coordinates": position}}


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


FEATURES = (
    line([LARCH, (44.05, 33.0), PECAN], name="Route Copper", ref="B12", highway="primary", maxspeed="60"),
    line([LARCH, (44.0, 33.02), (44.1, 33.02), PECAN], name="Route Iron", highway="secondary", maxspeed="60"),
    line([LARCH, (44.0, 32.96), (44.1, 32.96), PECAN], name="Route Zinc", highway="tertiary", maxspeed="60"),
    line([PECAN, MILL], name="Mill Lane", highway="track", oneway="yes"),
    place("Camp Larch", LARCH),
    place("LSA Pecan", PECAN),
    place("The Mill", MILL),
    place("Alder Bridge", (44.03, 33.0)),
)
VALLEY = collection(*FEATURES)


def grid(lon, lat, digits=10):
    return grid_at(lat, lon, digits)


def ago(node, **delta):
    return node.log.clock() - timedelta(**delta)


def event(node, type, hours_ago=0, **fields):
    return node.enter("event", {"type": type, **fields}, at=ago(node, hours=hours_ago))


def supply(node, hours_ago, measure, quantity=None, **fields):
    """A report of Bravo's diesel in gallons, unless the fields say otherwise."""
    usual = {"unit": "Bravo Co", "item": "diesel", "uom": None if quantity is None else "gal"}
    fields = usual | {"measure": measure, "quantity": quantity} | fields
    return node.enter("consumption", fields, at=ago(node, hours=hours_ago))
