import json

import pytest
from hypothesis import given, settings

from beacon.core.errors import UnusableFile
from beacon.field.analysis.routes.layers import hazard_layer, road_layer
from tests.field import mutations
from tests.field.analysis.valley import VALLEY, event, grid
from tests.support import effort

pytestmark = pytest.mark.fuzz


def test_spoilt_roads_change_nothing_or_can_be_driven_and_drawn(mapped):
    roads, planner = mapped.analysis.roads, mapped.analysis.planner
    event(mapped, "route_blocked", route="Route Iron")
    event(mapped, "ied", place="Alder Bridge")
    event(mapped, "route_blocked", grid=grid(44.12, 33.0))

    @settings(max_examples=effort(60, 4000))
    @given(mutations.DICE)
    def spoil(dice):
        value, before = json.loads(VALLEY), roads.status()
        text = json.dumps(mutations.tree(dice, value)) if dice.random() < 0.6 else mutations.text(dice, VALLEY.decode())
        try:
            status = roads.import_geojson(text.encode())
        except UnusableFile:
            assert roads.status() == before
            return
        assert roads.import_geojson(road_layer(roads.network()).model_dump_json().encode()).km == status.km
        views = [status, hazard_layer(planner.closures(), roads.network())]
        for start, end in (("Larch", "Pecan"), ("33.0, 44.0", "The Mill"), ("123456", "Larch")):
            views.append(planner.recommend(start, end, ["B12"]))
        for view in views:
            json.dumps(view.model_dump(), allow_nan=False, ensure_ascii=False, default=str).encode()

    spoil()
