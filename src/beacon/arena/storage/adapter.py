"""The interface of storage, built on three things that a backend does with bytes."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from urllib.parse import quote, unquote
from weakref import WeakValueDictionary

from beacon.arena.observations import Observation, now
from beacon.arena.tendencies import AgentSet
from beacon.arena.world import WorldModel, checked_json
from beacon.core.errors import InvalidInput, NotFound

Write = Callable[[bytes | None], Awaitable[None]]
"""Replaces a stored model whole, or with `None` deletes it."""

MAX_KEY_LENGTH = 200


def key_of(model_id: str) -> str:
    """An id in a form that is safe as the name of a file or a document."""
    key = re.sub(r"^[._]|\.$", lambda mark: f"%{ord(mark[0]):X}", quote(model_id, safe="", errors="replace"))
    if not model_id.strip() or len(key) > MAX_KEY_LENGTH:
        raise InvalidInput(f"a profile's name must have 1 to {MAX_KEY_LENGTH} characters, once it is percent-encoded")
    return key


def missing(model_id: str) -> NotFound:
    """The failure to find a model."""
    return NotFound(f"there is no profile {model_id!r}: `beacon arena add FILE` makes one, and --name chooses one")


class StorageAdapter(ABC):
    """Models by id. A write is whole or not at all, and never undoes one that it has not seen."""

    def __init__(self) -> None:
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def save_world_model(self, model: WorldModel) -> None:
        """Store a model under its id, in place of any that is there."""
        async with self._turn(model.id) as write:
            await write(await asyncio.to_thread(checked_json, model))

    async def load_world_model(self, model_id: str) -> WorldModel | None:
        """The model with this id, if there is one."""
        key = key_of(model_id)
        if (data := await self._read(key)) is None:
            return None
        model = await asyncio.to_thread(WorldModel.from_json, data, self._place_of(key))
        model.id = model_id
        return model

    async def update_observations(self, model_id: str, observations: Iterable[Observation]) -> None:
        """Add those that the stored model lacks."""
        async with self.editing(model_id) as model:
            model.observations.add_many(observations)

    async def update_agents(self, model_id: str, agents: AgentSet) -> None:
        """Replace the stored model's agents."""
        async with self.editing(model_id) as model:
            model.set_agents(agents)

    async def delete_world_model(self, model_id: str) -> bool:
        """Whether there was one to delete."""
        async with self._turn(model_id) as write:
            if existed := await self._read(key_of(model_id)) is not None:
                await write(None)
        return existed

    async def list_world_models(self) -> list[str]:
        """The ids, in order."""
        return sorted(map(unquote, await self._keys()))

    @asynccontextmanager
    async def editing(self, model_id: str, new: WorldModel | None = None) -> AsyncIterator[WorldModel]:
        """The stored model, or else `new`. It is written when the block ends without an error."""
        async with self._turn(model_id) as write:
            model = await self.load_world_model(model_id) or new
            if model is None:
                raise missing(model_id)
            model.id = model_id
            yield model
            model.updated_at = now()
            await write(await asyncio.to_thread(checked_json, model))

    @asynccontextmanager
    async def _turn(self, model_id: str) -> AsyncIterator[Write]:
        key = key_of(model_id)
        async with self._turns.setdefault(key, asyncio.Lock()), self._writing(key) as write:
            yield write

    @abstractmethod
    def _place_of(self, key: str) -> str:
        """Where a model lies, for messages."""

    @abstractmethod
    async def _keys(self) -> list[str]: ...

    @abstractmethod
    async def _read(self, key: str) -> bytes | None: ...

    @abstractmethod
    def _writing(self, key: str) -> AbstractAsyncContextManager[Write]:
        """Keep other processes' writes out from here on, or else have the write fail."""
