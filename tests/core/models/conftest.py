from contextlib import ExitStack

import pytest

from beacon.core.models.model import Model
from beacon.core.models.settings import ModelSettings
from tests.scripted_model import ScriptedModel


@pytest.fixture
def server():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def make_model():
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Model(ModelSettings.load(**settings)))
