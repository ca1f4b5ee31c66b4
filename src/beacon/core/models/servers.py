"""Finding out which program serves a model, and what it offers. Each has routes of its own for that."""

from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, Literal, Self

import httpx2
from pydantic_core import from_json

from beacon.core.errors import TooLarge
from beacon.core.models.settings import LEMONADE_URL, OPENAI_URL, Endpoint
from beacon.core.models.turns import ModelError
from beacon.core.network import gathered, may_use_proxy

Kind = Literal["lemonade", "ollama", "llama-server", "openai", "other"]

PROBE_TIMEOUT_S = 2.0
MAX_REPLY_BYTES = 4 << 20
USUAL_URLS = (
    LEMONADE_URL,
    "http://127.0.0.1:8000/v1",  # Lemonade before 10.1, and vLLM
    "http://127.0.0.1:11434/v1",  # Ollama
    "http://127.0.0.1:9931/v1",  # llama-server
    "http://127.0.0.1:8080/v1",  # older llama-server
    "http://127.0.0.1:1234/v1",  # LM Studio
)
HOW_TO_WIDEN: Mapping[Kind, str] = {
    "lemonade": "raise BEACON_CTX_SIZE",
    "ollama": "start Ollama with OLLAMA_CONTEXT_LENGTH=32768",
    "llama-server": "start llama-server with --ctx-size 32768",
    "openai": "choose a model with a larger context",
    "other": "give the server a larger context",
}


@dataclass(frozen=True)
class Offer:
    """What a server has."""

    url: str
    kind: Kind
    models: list[str]
    context: int | None
    """The tokens that it really gives the model, where it tells."""


class _Client(httpx2.AsyncClient):
    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        """A reply is read whole, and no further than the limit, however small it was while compressed."""
        options["stream"] = True
        async with aclosing(await super().send(request, **options)) as reply:
            try:
                body = await gathered(reply.aiter_bytes(), f"the reply from {request.url.host}", MAX_REPLY_BYTES)
            except TooLarge as error:
                raise ModelError(f"{error}: check BEACON_BASE_URL") from None
        headers = [pair for pair in reply.headers.raw if pair[0].lower() != b"content-encoding"]
        return httpx2.Response(reply.status_code, headers=headers, content=body, request=request)


def http_client(url: str, **options: Any) -> httpx2.AsyncClient:
    """A client for a model's server."""
    return _Client(trust_env=may_use_proxy(url), **options)


def unreachable(endpoint: Endpoint) -> ModelError:
    """The failure of a connection, with its remedy."""
    server = "Lemonade Server" if endpoint.url == LEMONADE_URL else "the server"
    return ModelError(
        f"the model was not reached at {endpoint.url}: start {server} or correct BEACON_BASE_URL; "
        "`beacon doctor` checks the set-up",
        "connection",
    )


class Server:
    """An OpenAI-compatible server, for as long as an `async with` lasts."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._url = endpoint.url
        self._root = endpoint.url.removesuffix("/v1")
        headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        self._http = http_client(endpoint.url, headers=headers, timeout=PROBE_TIMEOUT_S)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._http.aclose()

    async def kind(self) -> Kind:
        """Which program this is."""
        if self._url == OPENAI_URL:
            return "openai"
        health = await self._get(f"{self._url}/health")
        if health.keys() & {"model_loaded", "all_models_loaded"} or (health and self._url.endswith("/api/v1")):
            return "lemonade"
        if "default_generation_settings" in await self._get(f"{self._root}/props"):
            return "llama-server"
        return "ollama" if "version" in await self._get(f"{self._root}/api/version") else "other"

    async def offer(self) -> Offer:
        """Its models, and the context of the one that is asked for."""
        kind = await self.kind()
        models = _rows(await self._get(f"{self._url}/models"), "data")
        return Offer(self._url, kind, [str(row["id"]) for row in models if "id" in row], await self.context(kind))

    async def load(self, context: int) -> None:
        """Have Lemonade load the model with this context, which it would not give unasked."""
        if (await self.context("lemonade") or 0) >= context:
            return
        name = self._endpoint.model
        try:
            # This can mean a download, so only the caller's own time limit applies.
            reply = await self._http.post(
                f"{self._url}/load", json={"model_name": name, "ctx_size": context}, timeout=None
            )
        except httpx2.HTTPError:
            raise unreachable(self._endpoint) from None
        body = _object(reply)
        if reply.is_error or body.get("status") == "error":
            reason = str(body.get("message") or body.get("error") or f"status {reply.status_code}")[:240]
            raise ModelError(f"Lemonade could not load {name} ({reason}): check BEACON_MODEL and BEACON_CTX_SIZE")

    async def context(self, kind: Kind) -> int | None:
        """The tokens that it gives the model, where it tells."""
        name = self._endpoint.model
        if kind == "llama-server":
            sizes = [_inner(await self._get(f"{self._root}/props"), "default_generation_settings").get("n_ctx")]
        elif kind == "lemonade":
            rows = _rows(await self._get(f"{self._url}/health"), "all_models_loaded")
            sizes = [_inner(row, "recipe_options").get("ctx_size") for row in rows if row.get("model_name") == name]
        elif kind == "ollama":
            rows = _rows(await self._get(f"{self._root}/api/ps"), "models")
            sizes = [row.get("context_length") for row in rows if row.get("name") in (name, f"{name}:latest")]
        else:
            rows = _rows(await self._get(f"{self._url}/models"), "data")
            sizes = [row.get("max_model_len") or row.get("context_length") for row in rows if row.get("id") == name]
        return next((size for size in sizes if isinstance(size, int) and size > 0), None)

    async def _get(self, url: str) -> dict[str, Any]:
        """A route's JSON object; an empty one if the server is there but has no such route."""
        try:
            reply = await self._http.get(url)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise unreachable(self._endpoint) from None
        except httpx2.HTTPError:
            return {}
        return _object(reply) if reply.is_success else {}


def _object(reply: httpx2.Response) -> dict[str, Any]:
    try:
        body = from_json(reply.content)
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _inner(body: dict[str, Any], key: str) -> dict[str, Any]:
    value = body.get(key)
    return value if isinstance(value, dict) else {}


def _rows(body: dict[str, Any], key: str) -> list[dict[str, Any]]:
    rows = body.get(key)
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []
