import pytest

from tests.field.cli.conftest import cli  # noqa: F401 - a fixture
from tests.field.links.mesh.network import KEY


@pytest.fixture
def key(monkeypatch):
    monkeypatch.setenv("BEACON_MESH_KEY", KEY)
    return KEY
