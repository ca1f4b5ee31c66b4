"""A JSON file for each model."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import filelock

from beacon.arena.storage.adapter import StorageAdapter, Write
from beacon.core.errors import Conflict, StorageError
from beacon.core.files import read_text, write_private

LOCK_TIMEOUT_S = 30.0


class JSONAdapter(StorageAdapter):
    """Files in one folder, readable by their owner alone."""

    def __init__(self, folder: Path | str) -> None:
        super().__init__()
        self.folder = Path(folder)

    def _place_of(self, key: str) -> str:
        return str(self._path(key))

    async def _keys(self) -> list[str]:
        return [path.stem for path in self.folder.glob("*.json")]

    async def _read(self, key: str) -> bytes | None:
        path = self._path(key)
        return (await asyncio.to_thread(read_text, path)).encode() if path.exists() else None

    @asynccontextmanager
    async def _writing(self, key: str) -> AsyncIterator[Write]:
        path = self._path(key)

        async def write(data: bytes | None) -> None:
            await asyncio.to_thread(path.unlink if data is None else lambda: write_private(path, data))

        async with AsyncExitStack() as held:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                await held.enter_async_context(filelock.AsyncFileLock(f"{path}.lock", timeout=LOCK_TIMEOUT_S))
            except filelock.Timeout:
                raise Conflict(f"another command is changing {path}: try again when it has ended") from None
            except OSError as error:
                raise StorageError(f"cannot write in {self.folder}: {error.strerror}") from None
            yield write

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json"
