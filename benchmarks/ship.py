"""What `beacon ship` itself costs: `python -m benchmarks.ship [--issues N] [--forge gitea|github]`."""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from beacon.core.console import say_table
from tests.ship.gitea_server import running_gitea
from tests.ship.github_server import GitHubServer
from tests.ship.world import World


def cpu_s() -> float:
    """Of the processes that have ended, which leaves the forge out."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(world: World, count: int) -> list[tuple[str, str]]:
    """Agents, tests and reviewer take no time, so all of it is overhead. No agent may end before all have begun."""
    world.configure(max_concurrent=count)
    numbers = [world.issue(f"worker: gate $BEACON_ISSUE; echo {n} >file-{n}") for n in range(count)]
    began, cpu_before = time.perf_counter(), cpu_s()
    with world.spawn("start", "--until-idle", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        for number in numbers:
            world.at_gate(number)
        all_running_s = time.perf_counter() - began
        for number in numbers:
            world.open_gate(number)
        process.wait()
    wall_s, used_s = time.perf_counter() - began, cpu_s() - cpu_before
    return [
        ("issues merged", f"{len(world.files())} of {count}"),
        (f"start to {count} agents at once", f"{all_running_s:.1f} s"),
        ("start to exit", f"{wall_s:.1f} s"),
        ("for each issue, with the forge's time", f"{wall_s / count:.2f} s"),
        ("for each issue, CPU of Beacon and its git", f"{used_s / count:.2f} s"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--issues", type=int, default=20)
    parser.add_argument("--forge", choices=("gitea", "github"), default="gitea", help="github is the tests' stand-in")
    options, gitea = parser.parse_args(), shutil.which("gitea")
    if options.forge == "gitea" and not gitea:
        sys.exit("gitea is not on PATH")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with running_gitea(gitea) if options.forge == "gitea" else GitHubServer(folder / "forge") as server:
            say_table(measure(World(server, folder), options.issues))


if __name__ == "__main__":
    main()
