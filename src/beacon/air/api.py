"""The routes of the contract, and the app's pages."""

from pathlib import Path

from fastapi import APIRouter, FastAPI

from beacon.air import contract
from beacon.air.assistant import Assistant
from beacon.air.places import Unplaced
from beacon.air.preferences import Change, ModelTrial, SavedReply, Shown
from beacon.core.errors import NotFound
from beacon.core.pages import page_routes
from beacon.core.web import new_app

STATIC = Path(__file__).parent / "static"
BESIDE_THE_PAGE = ("sw.js", "manifest.webmanifest", "icon.svg", "icon-192.png", "icon-512.png")


def create_app(assistant: Assistant) -> FastAPI:
    """The whole server."""
    settings = assistant.settings
    app = new_app(title="Beacon Air", hosts=settings.air_hosts, origins=settings.air_origins, malformed_status=400)
    app.include_router(_asking(assistant), prefix="/api")
    app.include_router(_choosing(assistant), prefix="/api")
    # The page may call any backend that its user names.
    app.include_router(page_routes(STATIC, BESIDE_THE_PAGE, connect="'self' http: https:"))
    return app


def _asking(assistant: Assistant) -> APIRouter:
    router = APIRouter()

    @router.post("/run")
    def run(body: contract.RunRequest) -> contract.Report:
        """The report for a city."""
        return assistant.run(body.city)

    @router.post("/chat")
    def chat(body: contract.ChatRequest) -> contract.ChatReply:
        """The reply to any message."""
        return assistant.chat(body.message)

    @router.post("/nudge")
    def nudge() -> contract.Nudge | contract.Skipped:
        """The report for the saved city, or why there is none."""
        return assistant.nudge()

    @router.get("/health")
    def health() -> contract.Health:
        """Which model writes, if any."""
        return assistant.health()

    return router


def _choosing(assistant: Assistant) -> APIRouter:
    router = APIRouter()

    @router.get("/settings")
    def get_settings() -> Shown:
        """The preferences, without the key."""
        return assistant.preferences.load().shown()

    @router.post("/settings")
    def save_settings(body: Change) -> SavedReply:
        """Replace the preferences. An omitted key is kept if the same provider and URL are named."""
        return SavedReply(ok=True, preferences=assistant.preferences.replace(body).shown())

    @router.post("/test-llm")
    def test_llm(body: ModelTrial) -> contract.ModelWorks | contract.ModelFails:
        """Try a model, and save nothing."""
        return assistant.try_model(body)

    @router.post("/geocode")
    def geocode(body: contract.RunRequest) -> contract.Located:
        """Where a city is."""
        try:
            return assistant.locate(body.city)
        except Unplaced as error:
            raise NotFound(str(error)) from None

    @router.get("/personalities")
    def personalities() -> list[contract.Personality]:
        """The voices to choose from."""
        return assistant.personalities()

    return router
