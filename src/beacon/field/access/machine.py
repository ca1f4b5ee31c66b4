"""What this machine is called on its networks."""

import socket

import ifaddr


def own_addresses() -> list[str]:
    """The address of each interface, IPv4 first."""
    ips = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    return [ip for ip in ips if isinstance(ip, str)] + [ip[0] for ip in ips if not isinstance(ip, str)]


def own_names() -> list[str]:
    """Every name and address under which a browser may reach this machine."""
    name = socket.gethostname()
    short = name.partition(".")[0]
    names = ("localhost", name, short, f"{short}.local", socket.getfqdn(), "127.0.0.1", *own_addresses())
    return list(dict.fromkeys(each.lower() for each in names))
