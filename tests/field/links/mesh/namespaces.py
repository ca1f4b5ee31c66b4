"""A private network of Linux namespaces on one bridge. It needs no root, and vanishes with its processes."""

import shutil
import subprocess
from contextlib import ExitStack, contextmanager


def unavailable():
    """Why namespaces cannot be made here, if they cannot."""
    if missing := [tool for tool in ("unshare", "nsenter", "ip", "nft", "tc") if not shutil.which(tool)]:
        return f"{', '.join(missing)} not on PATH"
    refusal = subprocess.run(["unshare", "--map-root-user", "--net", "true"], capture_output=True, text=True)
    return refusal.stderr.strip() if refusal.returncode else None


class Namespace:
    """Held open by a `cat` that ends when its pipe closes."""

    def __init__(self, closing, launcher, address=None):
        command = [*launcher, "sh", "-c", "echo && exec cat"]
        holder = closing.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert holder.stdout.readline(), "the namespace could not be made"
        self.pid, self.address = holder.pid, address
        self.enter = ["nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]

    def run(self, script):
        done = subprocess.run([*self.enter, "sh", "-ec", script], stdout=subprocess.PIPE, text=True, check=True)
        return done.stdout

    def lose(self, percent):
        """Drop this share of the IP packets that arrive."""
        self.run(
            "nft add table ip lossy; nft 'add chain ip lossy in { type filter hook input priority 0; }';"
            f"nft add rule ip lossy in iifname eth0 numgen random mod 100 lt {percent} drop"
        )

    def throttle(self, bits_per_second):
        self.run(f"tc qdisc add dev eth0 root tbf rate {bits_per_second}bit burst 1300 limit 16000")

    def bytes_on_the_wire(self):
        """Sent and received, with Ethernet headers."""
        counters = self.run("grep eth0 /proc/net/dev").partition(":")[2].split()
        return int(counters[0]) + int(counters[8])


@contextmanager
def private_network(size):
    """Hosts at 10.66.0.1 and up, with no way out."""
    with ExitStack() as closing:
        switch = Namespace(closing, ["unshare", "--map-root-user", "--net"])
        switch.run("ip link add lan type bridge mcast_snooping 0; ip link set lan addrgenmode none; ip link set lan up")
        hosts = [Namespace(closing, [*switch.enter, "unshare", "--net"], f"10.66.0.{i + 1}") for i in range(size)]
        for i, host in enumerate(hosts):
            switch.run(
                f"ip link add port{i} type veth peer name eth0 netns {host.pid};"
                f"ip link set port{i} addrgenmode none master lan; ip link set port{i} up"
            )
            host.run(
                f"ip link set eth0 addrgenmode none; ip address add {host.address}/24 dev eth0;"
                "ip link set eth0 up; ip link set lo up"
            )
        yield hosts
