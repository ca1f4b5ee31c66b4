"""Clients of a field server. They use `http.client`, since they share the cores with what they measure."""

import http.client
import json
import random
import re
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from beacon.field.eval.messages import load_messages

_EVENT_ID = re.compile(rb"\nid: (\d+)\n")


@cache
def corpus_texts() -> list[str]:
    """Every message of the eval corpus: all kinds of report, questions and chatter."""
    return [message.text for message in load_messages()]


def messages(seed: int) -> Iterator[dict[str, str]]:
    """Bodies for `/agent/run` without end, each with an id of its own."""
    texts, dice = corpus_texts(), random.Random(seed)
    for number in count():
        yield {"text": dice.choice(texts), "id": f"{seed}-{number}", "sender": f"Station {dice.randrange(40)}"}


class Client:
    """One connection that is kept open."""

    def __init__(self, url: str) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)

    def call(self, path: str, body: object = None, also: int = 200) -> bytes:
        """GET, or POST if there is a body. Any status but 200 and `also` is an error."""
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self._connection.request(method, path, data, {"Content-Type": "application/json"})
        response = self._connection.getresponse()
        content = response.read()
        if response.status not in (200, also):
            raise RuntimeError(f"{method} {path} answered {response.status}: {content[:200]!r}")
        return content

    def json(self, path: str, body: object = None) -> Any:
        """As `call`, decoded."""
        return json.loads(self.call(path, body))


class Watcher:
    """An open `/state/stream`, read as fast as it comes."""

    def __init__(self, url: str) -> None:
        self.arrivals: list[tuple[int, float]] = []
        """The `seq` of each frame, and the `perf_counter` at which it came."""
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc)
        self._connection.request("GET", "/state/stream")
        self._thread = threading.Thread(target=self._read, args=[self._connection.getresponse()], daemon=True)
        self._thread.start()

    @property
    def seq(self) -> int | None:
        """How far it has been told."""
        return self.arrivals[-1][0] if self.arrivals else None

    def close(self) -> None:
        """Hang up."""
        with suppress(OSError):
            self._connection.sock.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._connection.close()

    def _read(self, response: http.client.HTTPResponse) -> None:
        tail = b""
        with suppress(OSError, http.client.HTTPException):
            while data := response.read1(1 << 20):
                tail = tail[-32:] + data[-64:]  # A frame ends with its id.
                if (ids := _EVENT_ID.findall(tail)) and int(ids[-1]) != self.seq:
                    self.arrivals.append((int(ids[-1]), time.perf_counter()))
