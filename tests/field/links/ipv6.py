import socket

import pytest


def ipv6_loopback(kind=socket.SOCK_DGRAM):
    """A socket that is bound to ::1. The test is skipped on a machine that has none."""
    try:
        opened = socket.socket(socket.AF_INET6, kind)
        opened.bind(("::1", 0))
    except OSError as error:
        pytest.skip(f"no IPv6 on loopback: {error}")
    return opened
