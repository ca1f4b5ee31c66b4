"""Models in Google's Firestore."""

import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any, Self

from beacon.arena.observations import new_id
from beacon.arena.storage.adapter import StorageAdapter, Write
from beacon.core.errors import Conflict, StorageError
from beacon.core.extras import require
from beacon.core.files import MAX_BYTES

if TYPE_CHECKING:
    from google.cloud.firestore import AsyncClient, AsyncDocumentReference

# A document holds at most 1 MiB.
PART_BYTES = 900_000
TIMEOUT_S = 30.0

_READS = 3


class FirestoreAdapter(StorageAdapter):
    """A model is a head document, and under it the compressed JSON in parts. One commit writes them all."""

    def __init__(self, client: "AsyncClient", collection: str = "arena") -> None:
        super().__init__()
        self._client = client
        self._collection = client.collection(collection)
        self._limits: dict[str, Any] = {"timeout": TIMEOUT_S, "retry": None}

    @classmethod
    def connect(cls, project: str | None = None) -> Self:
        """With Google's default credentials, or with none to the emulator that `FIRESTORE_EMULATOR_HOST` names."""
        require("firestore", "Firestore", "google.cloud.firestore")
        from google.cloud.firestore import AsyncClient

        with _explained():
            return cls(AsyncClient(project))

    def _place_of(self, key: str) -> str:
        return f"{self._collection.id}/{key} in Firestore"

    async def _keys(self) -> list[str]:
        with _explained():
            return [document.id async for document in self._collection.list_documents(**self._limits)]

    async def _read(self, key: str) -> bytes | None:
        with _explained():
            for _ in range(_READS):
                head = await self._collection.document(key).get(**self._limits)
                if not head.exists:
                    return None
                parts = [await part.get(**self._limits) for part in self._parts(key, head.to_dict())]
                if all(part.exists for part in parts):  # Else a write came in between, and removed them.
                    try:
                        return zlib.decompressobj().decompress(b"".join(part.get("data") for part in parts), MAX_BYTES)
                    except (zlib.error, KeyError, TypeError):
                        break
        raise StorageError(f"{self._place_of(key)} is damaged: restore it from an export")

    @asynccontextmanager
    async def _writing(self, key: str) -> AsyncIterator[Write]:
        document = self._collection.document(key)
        with _explained():
            head = await document.get(**self._limits)

        async def write(data: bytes | None) -> None:
            batch = self._client.batch()
            unchanged = self._client.write_option(last_update_time=head.update_time)
            if data is None:
                batch.delete(document, unchanged)
            else:
                packed = zlib.compress(data)
                starts = range(0, len(packed), PART_BYTES)
                fields = {"format": 1, "revision": new_id(), "parts": len(starts)}
                if head.exists:
                    batch.update(document, fields, unchanged)
                else:
                    batch.create(document, fields)
                for part, start in zip(self._parts(key, fields), starts, strict=True):
                    batch.set(part, {"data": packed[start : start + PART_BYTES]})
            for part in self._parts(key, head.to_dict()):
                batch.delete(part)
            with _explained():
                await batch.commit(**self._limits)

        yield write

    def _parts(self, key: str, head: dict[str, Any] | None) -> list["AsyncDocumentReference"]:
        if head is None:
            return []
        if head.get("format") != 1:
            raise StorageError(f"{self._place_of(key)} is from a newer release or another program: upgrade Beacon")
        parts = self._collection.document(key).collection("parts")
        return [parts.document(f"{head['revision']}-{number}") for number in range(head["parts"])]


@contextmanager
def _explained() -> Iterator[None]:
    from google.api_core import exceptions
    from google.auth.exceptions import GoogleAuthError

    try:
        yield
    except (exceptions.AlreadyExists, exceptions.FailedPrecondition):
        raise Conflict("someone else changed this profile meanwhile, so nothing was saved: try again") from None
    except (exceptions.GoogleAPIError, GoogleAuthError, OSError) as error:
        raise StorageError(f"Firestore failed ({error}): check the project, credentials and connection") from error
