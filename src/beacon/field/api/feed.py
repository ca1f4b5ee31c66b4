"""What every stream runs on: news is worked out in rounds, and once for all the clients that stand at one place."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from starlette.requests import HTTPConnection

from beacon.field.node import Node

C = TypeVar("C", bound=Hashable)
T = TypeVar("T")

Listen = Callable[[Callable[[], None]], Callable[[], None]]
"""Registers a callback, and returns what removes it."""

TICK_S = 0.5
# A commit after a quiet spell goes out at once. Those of a burst share frames, which cost more with each client.
PAUSE_S = 0.02
PAUSE_PER_CLIENT_S = 0.004
LONGEST_PAUSE_S = 0.5


@dataclass(frozen=True)
class Source(Generic[C, T]):
    """One kind of stream. A cursor says what a client holds."""

    news: Callable[[Node, C], tuple[C, Sequence[T]]]
    """The next cursor, and what brings a client there."""
    listen: Callable[[Node], Listen] = lambda node: node.log.pulse.listen
    timed: bool = False
    """Whether the passing of time alone can make news."""

    async def follow(self, connection: HTTPConnection, cursor: C) -> AsyncGenerator[T]:
        """All news from a cursor on, until the server stops or the caller's token is revoked."""
        feeds = connection.app.state.feeds
        feed = feeds[self] = feeds.get(self) or _Feed(self, connection)
        client = _Client[C, T](cursor, connection.state.still_admitted)
        feed.clients.add(client)
        try:
            while (items := await feed.next_for(client)) is not None:
                for item in items:
                    yield item
        finally:
            feed.clients.remove(client)
            if not feed.clients:
                feeds.pop(self).close()


@dataclass(eq=False)
class _Client(Generic[C, T]):
    cursor: C
    still_admitted: Callable[[], bool]
    waiting: asyncio.Future[Sequence[T] | None] | None = None
    is_behind: bool = True


class _Feed(Generic[C, T]):
    """A client that is slow to take a frame misses rounds and catches up in one step, so nothing queues for it."""

    def __init__(self, source: Source[C, T], connection: HTTPConnection) -> None:
        self.clients: set[_Client[C, T]] = set()
        self._source = source
        self._node: Node = connection.app.state.node
        self._server = getattr(connection.app.state, "server", None)
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()
        self._has_changed = False
        self._stop_listening = source.listen(self._node)(self._notice)
        self._rounds = asyncio.create_task(self._run())

    def next_for(self, client: _Client[C, T]) -> asyncio.Future[Sequence[T] | None]:
        """Its next frames, or `None` at the end of its stream."""
        client.waiting = self._loop.create_future()
        if client.is_behind:
            self._woken.set()
        return client.waiting

    def close(self) -> None:
        self._stop_listening()
        self._rounds.cancel()

    def _notice(self) -> None:
        if not self._has_changed:
            self._has_changed = True
            self._loop.call_soon_threadsafe(self._woken.set)

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_S):
                    await self._woken.wait()
            self._woken.clear()
            changed, self._has_changed = self._has_changed, False
            for client in self.clients:
                client.is_behind |= changed or self._source.timed
            if await self._round():
                await asyncio.sleep(min(PAUSE_S + PAUSE_PER_CLIENT_S * len(self.clients), LONGEST_PAUSE_S))

    async def _round(self) -> bool:
        """Serve the clients that are ready, and say whether any had news."""
        ready = {client: client.waiting for client in self.clients if client.waiting and not client.waiting.done()}
        outcomes: Sequence[Sequence[T] | Exception | None]
        try:
            # Not on the routes' threads, which may all be taken.
            outcomes = await asyncio.to_thread(self._advance, list(ready))
        except Exception as error:  # noqa: BLE001 - it ends each stream, and the server reports it
            outcomes = [error] * len(ready)
        for waiting, outcome in zip(ready.values(), outcomes, strict=True):
            if waiting.done():
                continue
            if isinstance(outcome, Exception):
                waiting.set_exception(outcome)
            elif outcome is None or outcome:
                waiting.set_result(outcome)
        return any(outcomes)

    def _advance(self, clients: list[_Client[C, T]]) -> list[Sequence[T] | None]:
        """One view of the log serves the whole round, so that clients which came apart end up at one cursor."""
        if self._server and self._server.should_exit:
            return [None] * len(clients)
        with self._node.log.database.read():
            admitted = {check: check() for check in {client.still_admitted for client in clients}}
            cursors = {client.cursor for client in clients if client.is_behind and admitted[client.still_admitted]}
            news = {cursor: self._source.news(self._node, cursor) for cursor in cursors}
        outcomes: list[Sequence[T] | None] = []
        for client in clients:
            client.cursor, items = news.get(client.cursor, (client.cursor, ()))
            client.is_behind = False
            outcomes.append(items if admitted[client.still_admitted] else None)
        return outcomes
