"""What a forge or Discord answers: read as far as a limit, and used only once it has the shape that was expected."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json

from beacon.core.errors import BeaconError, TooLarge, describe
from beacon.core.network import gathered
from beacon.ship.shapes import shaped

T = TypeVar("T")

MAX_BYTES = 32 << 20


class Unreachable(BeaconError):
    """The service is down, out of reach or talking nonsense. The same request may work later."""

    status = 503


@dataclass(frozen=True)
class Reply:
    """`body` is bytes if it is not JSON. `next_page` is the address in the `Link` header."""

    request: str
    status: int
    body: Any
    next_page: str | None = None

    def read(self, shape: type[T], key: str | None = None) -> T:
        """The body, or its part under `key`. A proxy's page must not pass for an empty list."""
        body = self.body.get(key, self.body) if key and isinstance(self.body, dict) else self.body
        try:
            return shaped(body, shape)
        except ValidationError as error:
            fault = "it is not JSON" if isinstance(body, bytes) else describe(error.errors()[:1])
            raise Unreachable(f"the answer to {self.request} cannot be used ({fault}): check the address") from None


async def reply_of(response: Any, pieces: AsyncIterator[bytes] | None = None) -> Reply:
    """Read and close a streamed response of httpx or of httpx2, which are alike. A wrapper may give its `pieces`."""
    request = f"{response.request.method} {response.request.url.copy_with(query=None)}"
    try:
        data = await gathered(pieces or response.aiter_bytes(), f"the answer to {request}", MAX_BYTES)
    except TooLarge as error:
        raise Unreachable(str(error)) from None
    finally:
        await response.aclose()
    try:
        body = from_json(data)
    except ValueError:
        body = data
    return Reply(request, response.status_code, body, response.links.get("next", {}).get("url"))
