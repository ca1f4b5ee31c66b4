from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from beacon.air.api import create_app
from beacon.air.assistant import Assistant
from beacon.air.language.gazetteer import Gazetteer
from beacon.air.settings import Settings
from beacon.cli import main
from tests.air.open_meteo import OpenMeteo
from tests.scripted_model import ScriptedModel

OTHERS_VARIABLES = "MODEL GROQ_API_KEY GEMINI_API_KEY OLLAMA_BASE_URL OLLAMA_MODEL API_HOST API_PORT".split()


@pytest.fixture(scope="session")
def gazetteer():
    return Gazetteer()


@pytest.fixture(autouse=True)
def meteo(home, monkeypatch):
    """No test can reach the live service, or a model of the developer's."""
    with OpenMeteo() as meteo:
        for name in OTHERS_VARIABLES:
            monkeypatch.delenv(name, raising=False)
        for name, value in meteo.environment.items():
            monkeypatch.setenv(name, value)
        yield meteo


class App:
    """The routes, called in this process."""

    def __init__(self, http):
        self.http = http

    def post(self, route, status=200, **body):
        response = self.http.post(f"/api/{route}", json=body)
        assert response.status_code == status, response.text
        return response.json()

    def get(self, route):
        return self.http.get(f"/api/{route}").raise_for_status().json()

    def run(self, city="Chennai", status=200):
        return self.post("run", status, city=city)

    def chat(self, message, status=200):
        return self.post("chat", status, message=message)

    def save(self, **preferences):
        return self.post("settings", **{"language": "English"} | preferences)


@pytest.fixture
def start(meteo, clock, gazetteer, monkeypatch):
    monkeypatch.setattr("beacon.air.assistant.Gazetteer", lambda: gazetteer)  # Loaded once for all tests.
    with ExitStack() as stack:

        def start(**settings):
            assistant = stack.enter_context(Assistant(Settings.load(**settings), lambda: clock().timestamp()))
            return App(stack.enter_context(TestClient(create_app(assistant), base_url="http://127.0.0.1")))

        yield start


@pytest.fixture
def app(start):
    app = start()
    app.save()
    return app


@pytest.fixture
def model(app):
    """A model whose key has just been saved on the settings page."""
    with ScriptedModel() as model:
        app.save(provider="openai", model="scripted", api_key="sk-secret", base_url=model.url)
        yield model


@pytest.fixture
def air(capsys):
    def air(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(["air", *arguments])
        return ending.value.code, capsys.readouterr().out

    return air
