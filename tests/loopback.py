"""An HTTP server on loopback: the base of the stand-ins for other people's services."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Loopback:
    """Listens at `url` until its `with` ends.

    A subclass's `answer(request)` returns the status, the body and the headers. Bytes are sent as they are, an
    iterator's as they come, and anything else as JSON.
    """

    def __init__(self, port=0):
        self._server = ThreadingHTTPServer(("127.0.0.1", port), Request)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()


class Request(BaseHTTPRequestHandler):
    """It has `command`, `path`, `headers`, the path's `route` and `query`, and the `data` that was sent."""

    @cached_property
    def body(self):
        """The data, read as JSON."""
        return json.loads(self.data or "null")

    def do_GET(self):
        address = urlsplit(self.path)
        self.route, self.query = address.path, dict(parse_qsl(address.query))
        self.data = self.rfile.read(int(self.headers["content-length"] or 0))
        status, body, headers = self.server.owner.answer(self)
        if not isinstance(body, Iterator):
            data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
            body, headers = [data], {"content-length": len(data), **headers}
        with suppress(ConnectionError):  # The client has given up on a slow reply.
            self.send_response(status)
            for name, value in {"content-type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines(body)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *arguments):
        pass


class Trickle(Loopback):
    """Begins each reply at once, and never ends it."""

    def answer(self, request):
        return 200, drops(every_s=0.01), {"content-length": 1_000_000}


def drops(every_s):
    """A body without end."""
    while True:
        yield b" "
        time.sleep(every_s)
