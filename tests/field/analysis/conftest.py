import pytest

from tests.field.analysis.valley import VALLEY


@pytest.fixture
def mapped(node):
    """The node, with the valley's roads."""
    node.analysis.roads.import_geojson(VALLEY)
    return node
