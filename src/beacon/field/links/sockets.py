"""What the mesh and TAK both need of a socket."""

import socket


def share_port(listener: socket.socket) -> None:
    """Let other programs hear a multicast group on the same port."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    if hasattr(socket, "SO_REUSEPORT"):
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
