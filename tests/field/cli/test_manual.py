"""The examples of the README and of the operator's guide."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from tests.field.links.mesh.namespaces import private_network, unavailable
from tests.manual import blocks, commands
from tests.support import eventually, serving

LAPTOPS = ("On the hill", "At the patrol", "At headquarters")
JOINING = [block for block in blocks("operating.md", "sh") if "beacon mesh" in block or block.startswith("#")]


def follow(cli, steps):
    """Run a page's commands. `ID` is that of the request which awaits a decision, and is returned."""
    uuid = None
    for arguments in steps:
        if "ID" in arguments and uuid is None:
            (uuid,) = (record["event_uuid"] for record in cli("pending", "--json").json)
        assert cli(*(uuid if argument == "ID" else argument for argument in arguments)).failure is None, arguments
    return uuid


def test_the_readme_leads_to_a_real_node(cli):
    *steps, serve = commands("../README.md")
    uuid = follow(cli, steps)
    with serving(command=" ".join(serve)) as server:
        state = httpx2.get(f"{server.url}/state", timeout=60).json()
    assert (state["exercise"], [record["event_uuid"] for record in state["medevacs"]]) == (False, [uuid])


def test_the_operators_guide_runs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = "".join(block for block in blocks("operating.md", "sh") if block not in JOINING).splitlines()
    record = cli("show", follow(cli, [shlex.split(line)[1:] for line in lines]), "--json").json
    assert (record["stage"], record["missing"]) == ("dispatched", ["security"])
    (example,) = blocks("operating.md", "python")
    exec(example)


@pytest.mark.outside
def test_the_walk_through_joins_three_laptops(tmp_path):
    """Each is a network namespace with a home of its own."""
    if reason := unavailable():
        pytest.skip(reason)
    keygen, *starts, steps = JOINING
    with private_network(3) as hosts, ExitStack() as closing:

        def shell(laptop, script):
            host = hosts[LAPTOPS.index(laptop)]
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            return subprocess.Popen(
                [*host.enter, "bash", "-ec", script.replace("192.168.1.10", hosts[0].address)],
                cwd=tmp_path,
                env=os.environ | {"PATH": path, "BEACON_HOME": str(tmp_path / laptop)},
                stdout=subprocess.PIPE,
                text=True,
            )

        def typed(laptop, script):
            with shell(laptop, script) as process:
                printed = process.stdout.read()
            assert process.returncode == 0, script
            return printed

        def result(laptop, command):
            return json.loads(typed(laptop, f"beacon {command} --json"))

        hill, patrol, hq = LAPTOPS
        typed(hq, keygen)
        for laptop, start in zip(LAPTOPS, starts, strict=True):
            assert start.startswith(f"# {laptop}")
            *preparing, serve = start.splitlines()
            server = closing.enter_context(shell(laptop, "\n".join([*preparing, f"exec {serve}"])))
            closing.callback(server.terminate)
            assert any(" is at http" in line for line in server.stdout)

        scripts = dict(re.findall(r"^# (.+)\n([^#]+)", steps, re.M))
        typed(patrol, scripts[patrol])
        (request,) = eventually(lambda: result(hq, "pending"), timeout=60)
        typed(hq, scripts[hq].replace("ID", request["event_uuid"][:8]))
        eventually(lambda: result(patrol, "state")["medevacs"], timeout=60)
        assert "2 peers heard" in typed(hill, scripts[hill])
        eventually(lambda: len({result(laptop, "mesh status")["log_digest"] for laptop in LAPTOPS}) == 1, timeout=60)
