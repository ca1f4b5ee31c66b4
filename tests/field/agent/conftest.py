from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from beacon.field.api.app import create_app
from tests.scripted_model import ScriptedModel


@pytest.fixture
def server():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def with_model(server, make_node):
    """Opens a node on the scripted server."""

    def make(engine="model", **settings):
        return make_node(**{"engine": engine, "base_url": server.url, "model_insights": False, **settings})

    return make


@pytest.fixture
def routes():
    with ExitStack() as stack:
        yield lambda node: stack.enter_context(TestClient(create_app(node), base_url="http://127.0.0.1"))


@pytest.fixture
def reader_finds(monkeypatch):
    """Fixes a node's reading, so that these tests do not depend on what the reader has learned."""
    return lambda node, reading: monkeypatch.setattr(node.desk, "read", lambda text: reading)
