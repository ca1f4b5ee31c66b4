"""Asking a model, from ordinary code on any thread."""

import json
import math
import threading
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ValidationError

from beacon.core.errors import describe
from beacon.core.models.settings import ANTHROPIC_URL, OPENAI_URL, ModelSettings
from beacon.core.models.turns import Brief, ModelError, Schema, Tool, Turn, Usage, json_in

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal

    from beacon.core.models.servers import Kind
    from beacon.core.models.wire import History, Wire

DEFAULT_TIMEOUT_S = 90.0

T = TypeVar("T")
Reply = TypeVar("Reply", bound=BaseModel)


class Model:
    """The configured model. Making one costs nothing. Every failure is a `ModelError` that names a remedy.

    with Model(ModelSettings.load()) as model:
        grade = model.ask("Grade this answer: ...", Grade)
    """

    def __init__(self, settings: ModelSettings) -> None:
        self.endpoint = settings.endpoint
        self.usage = Usage()
        self.last_error: str | None = None
        """Why the latest request failed, if it did."""
        self._settings = settings
        self._lock = threading.Lock()
        self._building = threading.Lock()
        self._closing = ExitStack()
        self._closed = False
        self._portal: BlockingPortal | None = None
        self._under_way: set[Future[Any]] = set()
        self._wire: Wire | None = None
        self._kind: Kind | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def state(self) -> Literal["untried", "ok", "error"]:
        """How the model stood when it was last asked."""
        if self.last_error:
            return "error"
        return "ok" if self.usage.requests or self._kind not in (None, "other", "openai") else "untried"

    def ask(
        self,
        prompt: str,
        reply: type[Reply],
        instructions: str = "",
        timeout_s: float = DEFAULT_TIMEOUT_S,
        temperature: float | None = None,
    ) -> Reply:
        """A reply of the given type. A model whose first reply does not fit is told why, once."""
        schema = reply.model_json_schema()
        # Some servers take a schema only as a grammar, and some not at all, so the model is shown it too.
        instructions += f"\n\nReply with one JSON object of this schema, and nothing else:\n{json.dumps(schema)}"
        chat = Chat(self, instructions.strip(), timeout_s=timeout_s, schema=schema, temperature=temperature)
        for _ in range(2):
            try:
                return reply.model_validate_json(json_in(chat.send(prompt).text))
            except ValidationError as error:
                fault = describe(error.errors())
                prompt = f"That does not fit the schema ({fault}). Reply with the corrected JSON object alone."
        raise ModelError(f"{self.endpoint} did not reply in the form asked for ({fault}): try a larger model")

    def build(self) -> "Wire":
        """Import the provider's library, which takes seconds. Nothing is sent."""
        with self._building:
            if self._wire is None:
                from beacon.core.models.wire import Wire

                self._wire = Wire(self._settings)
            return self._wire

    def connect(self, timeout_s: float = DEFAULT_TIMEOUT_S) -> "Kind":
        """Find out which server this is, and have Lemonade load the model. After a failure that is done again."""
        if self._kind is None:
            self._kind = self._run(self._meet, timeout_s, timeout_s)
        return self._kind

    def context(self, timeout_s: float = DEFAULT_TIMEOUT_S) -> int | None:
        """The tokens that the server really gives this model, where it tells."""
        from beacon.core.models.servers import Server

        async def look_up() -> int | None:
            async with Server(self.endpoint) as server:
                return await server.context(kind)

        kind = self.connect(timeout_s)
        if self.endpoint.provider != "openai" or kind == "openai":
            return None
        return self._run(look_up, timeout_s, timeout_s)

    def close(self) -> None:
        """End the requests under way, and close the connections."""
        with self._lock:
            portal, self._portal, self._closed = self._portal, None, True
        for future in list(self._under_way):
            future.cancel()
        if portal and self._wire:
            portal.call(self._wire.close)
        self._closing.close()

    async def _meet(self) -> "Kind":
        from beacon.core.models.servers import Server

        if self.endpoint.url in (OPENAI_URL, ANTHROPIC_URL) and not self.endpoint.key:
            variable = f"{self.endpoint.provider.upper()}_API_KEY"
            raise ModelError(f"{self.endpoint.url} needs a key: set BEACON_API_KEY or {variable}", "auth")
        if self.endpoint.provider != "openai":
            return "other"
        async with Server(self.endpoint) as server:
            kind = await server.kind()
            if kind == "lemonade":
                await server.load(self._settings.ctx_size)
        return kind

    def _run(self, work: Callable[[], Awaitable[T]], left_s: float, limit_s: float) -> T:
        """Do something on this model's own event loop, so that it can be cut short. A limit of 0 is none."""
        from anyio import fail_after
        from anyio.from_thread import start_blocking_portal

        async def limited() -> T:
            with fail_after(left_s if limit_s else None):
                return await work()

        stopped = ModelError("Beacon stopped before the model had answered")
        with self._lock:
            if self._closed:
                raise stopped
            self._portal = self._portal or self._closing.enter_context(start_blocking_portal())
            future = self._portal.start_task_soon(limited)
            self._under_way.add(future)
        future.add_done_callback(self._under_way.discard)
        try:
            result = future.result()
        except CancelledError:
            raise stopped from None
        except TimeoutError:
            failure = ModelError(
                f"{self.endpoint} timed out, with no answer in {limit_s:g} s: check the server", "connection"
            )
        except ModelError as error:
            failure = error
        else:
            self.last_error = None
            return result
        self._kind, self.last_error = None, str(failure)
        raise failure

    def _count(self, usage: Usage) -> None:
        with self._lock:
            self.usage += usage


class Chat:
    """One conversation. `timeout_s` limits the time spent waiting for the model over all its turns; 0 is no limit.

    `Brief` explains the other arguments.
    """

    def __init__(
        self,
        model: Model,
        instructions: str,
        tools: Sequence[Tool] = (),
        timeout_s: float = DEFAULT_TIMEOUT_S,
        schema: Schema | None = None,
        temperature: float | None = None,
        *,
        earlier: Sequence[tuple[str, str]] = (),
        max_tokens: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        self.usage = Usage()
        self._model = model
        self._brief = Brief(instructions, tools, schema, temperature, earlier, max_tokens, extra_body or {})
        self._limit_s = timeout_s
        self._left_s = timeout_s or math.inf
        self._history: History = []

    def send(self, said: str | Mapping[str, str]) -> Turn:
        """Send a prompt, or the result of each of the last turn's calls by its id."""
        model, started = self._model, time.monotonic()
        kind = model.connect(self._limit_s)  # First, so that a server that is down is known before the slow import.
        self._left_s -= time.monotonic() - started
        wire, started = model.build(), time.monotonic()
        turn = model._run(lambda: wire.exchange(kind, self._brief, self._history, said), self._left_s, self._limit_s)
        self._left_s -= time.monotonic() - started
        self.usage += turn.usage
        model._count(turn.usage)
        return turn
