"""The routes of the contract, and the app's pages."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, FastAPI

from beacon.air import contract
from beacon.air.assistant import Assistant
from beacon.air.meteo import MOST_CALLERS
from beacon.air.places import Unplaced
from beacon.air.preferences import Change, ModelTrial, SavedReply, Shown
from beacon.core.errors import Busy, NotFound
from beacon.core.pages import page_routes
from beacon.core.web import new_app

STATIC = Path(__file__).parent / "static"
BESIDE_THE_PAGE = ("sw.js", "manifest.webmanifest", "icon.svg", "icon-192.png", "icon-512.png")

T = TypeVar("T")


def create_app(assistant: Assistant) -> FastAPI:
    """The whole server."""
    settings, waiting = assistant.settings, _Waiting()
    app = new_app(title="Beacon Air", hosts=settings.air_hosts, origins=settings.air_origins, malformed_status=400)
    app.include_router(_asking(assistant, waiting), prefix="/api")
    app.include_router(_choosing(assistant, waiting), prefix="/api")
    # The page may call any backend that its user names.
    app.include_router(page_routes(STATIC, BESIDE_THE_PAGE, connect="'self' http: https:"))
    return app


class _Waiting:
    """Threads for the routes that wait on a model or on Open-Meteo, so that neither can take the server's own."""

    def __init__(self) -> None:
        self._threads = CapacityLimiter(MOST_CALLERS)
        self._count = 0

    async def __call__(self, work: Callable[[], T]) -> T:
        if self._count >= MOST_CALLERS:
            raise Busy(f"{MOST_CALLERS} requests are waiting for the model or for Open-Meteo: try again later")
        self._count += 1
        try:
            return await to_thread.run_sync(work, limiter=self._threads)
        finally:
            self._count -= 1


def _asking(assistant: Assistant, waiting: _Waiting) -> APIRouter:
    router = APIRouter()

    @router.post("/run")
    async def run(body: contract.RunRequest) -> contract.Report:
        """The report for a city."""
        return await waiting(lambda: assistant.run(body.city))

    @router.post("/chat")
    async def chat(body: contract.ChatRequest) -> contract.ChatReply:
        """The reply to any message."""
        return await waiting(lambda: assistant.chat(body.message))

    @router.post("/nudge")
    async def nudge() -> contract.Nudge | contract.Skipped:
        """The report for the saved city, or why there is none."""
        return await waiting(assistant.nudge)

    @router.get("/health")
    def health() -> contract.Health:
        """Which model writes, if any."""
        return assistant.health()

    return router


def _choosing(assistant: Assistant, waiting: _Waiting) -> APIRouter:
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
    async def test_llm(body: ModelTrial) -> contract.ModelWorks | contract.ModelFails:
        """Try a model, and save nothing."""
        return await waiting(lambda: assistant.try_model(body))

    @router.post("/geocode")
    async def geocode(body: contract.RunRequest) -> contract.Located:
        """Where a city is."""
        try:
            return await waiting(lambda: assistant.locate(body.city))
        except Unplaced as error:
            raise NotFound(str(error)) from None

    @router.get("/personalities")
    def personalities() -> list[contract.Personality]:
        """The voices to choose from."""
        return assistant.personalities()

    return router
