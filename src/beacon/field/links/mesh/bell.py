"""Waking a thread that waits on sockets."""

import socket
from contextlib import suppress


class Bell:
    """Any thread may ring it; `socket` is then readable until `silence`."""

    def __init__(self) -> None:
        self.socket, self._button = socket.socketpair()
        self.socket.setblocking(False)
        self._button.setblocking(False)

    def ring(self) -> None:
        """Never blocks, and does nothing once closed."""
        with suppress(OSError):
            self._button.send(b"!")

    def silence(self) -> bool:
        """Whether it had rung."""
        try:
            return bool(self.socket.recv(65536))
        except BlockingIOError:
            return False

    def close(self) -> None:
        """Close both ends."""
        self._button.close()
        self.socket.close()
