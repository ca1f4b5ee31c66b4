"""The real `beacon ship start` takes 20 issues to their merges, with real git. No agent may end before all 20 have
begun. Agents, tests and reviewer do next to nothing, so all the time is overhead. The forge shares the machine: once it
is Gitea, if that is on `PATH`, and once the tests' stand-in for GitHub, with no pause between writes. On GitHub itself
that pause adds about 7 s an issue, by count.
"""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from beacon.core.console import note
from benchmarks.figures import Figure
from tests.ship.gitea_server import running_gitea
from tests.ship.github_server import GitHubServer
from tests.ship.world import World

ISSUES = 20


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, GitHubServer(Path(folder, "forge")) as server:
        yield from _measure("GitHub stand-in", World(server, Path(folder)))
    if not (gitea := shutil.which("gitea")):
        return note("Gitea is not on PATH, so its figures are left out.")
    with tempfile.TemporaryDirectory() as folder, running_gitea(gitea) as server:
        yield from _measure("Gitea", World(server, Path(folder)))
    return None


def _measure(forge: str, world: World) -> Iterator[Figure]:
    world.configure(max_concurrent=ISSUES)
    numbers = [world.issue(f"worker: gate $BEACON_ISSUE; echo {n} >file-{n}") for n in range(ISSUES)]
    began = time.perf_counter()
    with world.spawn("start", "--until-idle", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        for number in numbers:
            world.at_gate(number)
        all_running_s = time.perf_counter() - began
        for number in numbers:
            world.open_gate(number)
        _, _, usage = os.wait4(process.pid, 0)  # Of Beacon and its children alone: the stand-in runs git too.
    wall_s = time.perf_counter() - began
    yield Figure(f"{forge}: issues merged", len(world.files()), at_least=ISSUES)
    yield Figure(f"{forge}: from the start to {ISSUES} agents at once", all_running_s, "s")
    cpu_s = usage.ru_utime + usage.ru_stime
    yield Figure(f"{forge}: an issue's own overhead, as CPU of Beacon and its git", cpu_s / ISSUES, "s", at_most=2)
    yield Figure(f"{forge}: an issue's wall time, with the forge's work", wall_s / ISSUES, "s")
