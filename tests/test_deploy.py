"""The systemd unit, and the page on a laptop with no network."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from beacon.field import Node
from tests.field.links.mesh.namespaces import Namespace, unavailable
from tests.installs import copy_of_tree, environment, run
from tests.manual import ROOT, blocks
from tests.support import REPORT, serving

UNIT = (ROOT / "deploy" / "beacon.service").read_text()
PROGRAMS, STATE = "/opt/beacon", "/var/lib/beacon"
THIS_INSTALL = str(Path(sys.executable).parents[1])


def directive(name):
    return re.search(rf"^{name}=(.*)", UNIT, re.M)[1]


def test_the_units_command_serves_and_stops_cleanly_with_a_stream_open(tmp_path):
    program, *arguments = shlex.split(directive("ExecStart").replace(PROGRAMS, THIS_INSTALL))
    name, home = directive("Environment").split("=")
    assert home == STATE == f"/var/lib/{directive('StateDirectory')}"
    with serving(program=[program], command=" ".join(arguments), env={name: str(tmp_path)}) as server:
        httpx2.post(f"{server.url}/agent/run", json={"text": REPORT}, timeout=60).raise_for_status()
        with httpx2.stream("GET", f"{server.url}/state/stream", timeout=60):
            server.process.terminate()
            assert server.process.wait(int(directive("TimeoutStopSec"))) == 0
    assert not (tmp_path / "field.db-wal").exists(), "the database was not closed"
    with Node(home=tmp_path) as node:
        assert len(node.pending()) == 1


@pytest.mark.outside
def test_systemd_finds_the_unit_sound_and_confined(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed")
    unit = tmp_path / "beacon.service"
    unit.write_text(UNIT.replace(PROGRAMS, THIS_INSTALL))
    verdict = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (verdict.returncode, unit.name in verdict.stderr) == (0, False), verdict.stderr
    run("systemd-analyze", "security", "--offline=true", "--threshold=25", unit, cwd=tmp_path)


@pytest.fixture
def cut_off():
    """The start of a command line that runs where there is only loopback."""
    if reason := unavailable():
        pytest.skip(reason)
    with ExitStack() as closing:
        namespace = Namespace(closing, ["unshare", "--map-root-user", "--net"])
        namespace.run("ip link set lo up")
        assert namespace.run("ip route") == ""
        yield namespace.enter


@pytest.mark.outside
@pytest.mark.timeout(1800)
def test_a_kit_sets_up_a_laptop_with_no_network(cut_off, tmp_path):
    laptop = tmp_path / "laptop"
    laptop.mkdir()
    pack, install, upgrade = (block for block in blocks("offline.md", "sh") if "sudo" not in block)
    checkout = copy_of_tree(tmp_path / "checkout")
    run("bash", "-ec", pack, cwd=checkout, env=environment(PATH=f"{sys.base_prefix}/bin:{os.environ['PATH']}"))
    kit = Path(shutil.move(checkout / "kit", laptop / "kit"))
    shutil.rmtree(checkout)
    (kit / "map.pmtiles").write_bytes(b"PMTiles\x03")
    shutil.copy(ROOT / "src/beacon/field/demo/roads.geojson", kit)
    (kit / "manuals").mkdir()
    (kit / "manuals" / "sop.md").write_text("# Generators\n\nRefuel the generator every six hours.\n")

    # No cache, and no folder of wheels that this machine's pip may know.
    path = f"{sys.base_prefix}/bin{os.pathsep}{os.defpath}"
    bare = {"HOME": str(laptop), "PATH": path, "PIP_CONFIG_FILE": os.devnull}

    def command(script):
        moved = script.replace(PROGRAMS, str(laptop / "programs")).replace(STATE, str(laptop / "state"))
        return [shutil.which(cut_off[0]), *cut_off[1:], "bash", "-ec", moved]

    def typed(script):
        return run(*command(f". ~/.profile\n{script}"), cwd=laptop, env=bare)

    (laptop / ".profile").touch()
    assert re.search(r"^ok +voice", typed(install), re.M)
    service = command(f"{directive('Environment')} exec {directive('ExecStart')}")
    with subprocess.Popen(service, env=bare, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "http://127.0.0.1:8888" in server.stdout.readline()
            fetch = "python -c \"import httpx2; print(httpx2.get('http://127.0.0.1:8888{}', timeout=60).text)\""
            assert "/assets/" in typed(fetch.format("/"))
            assert json.loads(typed(fetch.format("/map")))["basemap"]
            typed(f"beacon ask --audio {ROOT / 'tests/field/voice/report.webm'}")
            assert json.loads(typed(fetch.format("/state")))["counts"]["pending"] == 1
            assert json.loads(typed(fetch.format("/rag/status")))["method"] == "words+embeddings"
            assert "six hours" in typed("beacon docs search 'how often do we refuel the generator'")
        finally:
            server.terminate()
    assert "OK:" in typed(upgrade)
