"""A small JSON server on loopback, for the stand-ins."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Loopback:
    """A subclass's `answer(request)` returns the status, the body and the headers."""

    def __init__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Request)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.route, self.query = address.path, dict(parse_qsl(address.query))
        self.body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "null")
        status, body, headers = self.server.owner.answer(self)
        data = b"" if body is None else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"content-type": "application/json", "content-length": len(data), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *arguments):
        pass
