"""The examples of the README and of the operator's guide."""

import httpx2

from tests.manual import blocks, commands
from tests.support import serving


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
    record = cli("show", follow(cli, commands("operating.md")), "--json").json
    assert (record["stage"], record["missing"]) == ("dispatched", ["security"])
    (example,) = blocks("operating.md", "python")
    exec(example)
