"""A real file system that fills up: a small tmpfs, in a mount namespace of its own."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from beacon import StorageError
from beacon.field.agent import agent
from tests.support import BEACON, REPORT, beacon, eventually, serving, sse_events


@pytest.fixture
def disk(tmp_path):
    """What runs a command in the namespace, the disk's path in there, and its path from here."""
    folder = tmp_path / "disk"
    folder.mkdir()
    script = 'mount -t tmpfs -o size=8m tmpfs "$0" && echo mounted && cat'
    command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this machine allows no mount namespace")
        enter = ["nsenter", "--target", str(holder.pid), "--user", "--mount", "--preserve-credentials"]
        yield enter, folder, Path(f"/proc/{holder.pid}/root{folder}")


def fill(folder, leaving=0):
    with suppress(OSError), (folder / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))
    os.truncate(folder / "ballast", (folder / "ballast").stat().st_size - leaving)


@pytest.mark.outside
@pytest.mark.parametrize("leaving", [0, 80_000], ids=["no room", "room for the message and not its records"])
def test_a_full_disk_is_named_and_all_goes_on_when_space_returns(disk, leaving):
    enter, inside, outside = disk
    there = {"env": {"BEACON_HOME": str(inside)}, "program": [*enter, *BEACON]}
    with serving(**there) as server, httpx2.Client(base_url=server.url, timeout=60) as http:
        (first,) = http.post("/agent/run", json={"text": REPORT}).json()["records"]
        fill(outside, leaving)

        message = {"text": "Alpha Co at 38SMB20003000, 1 wounded urgent", "id": "2"}
        refused = http.post("/agent/run", json=message)
        assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (503, True)
        assert "disk is full" in http.get("/health").json()["database"]["detail"]
        assert http.get("/state").json()["counts"]["pending"] == 1
        with http.stream("GET", "/state/stream") as stream:
            assert next(sse_events(stream))[0] == "snapshot"
        for command in (["ask", REPORT], ["backup", inside / "copy.db"]):
            result = beacon(*command, **there)
            assert (result.returncode, result.stderr.count("\n"), "disk is full" in result.stderr) == (1, 1, True)

        (outside / "ballast").unlink()
        if leaving:  # Even if nobody sends it again.
            eventually(lambda: http.get("/state").json()["counts"]["pending"] == 2)
        assert http.post("/agent/run", json=message).status_code == 200
        assert http.post(f"/agent/confirm/{first['event_uuid']}").status_code == 200
        assert http.get("/health").json()["database"]["state"] == "ok"
        assert [record["fields"]["unit"] for record in http.get("/state").json()["pending"]] == ["Alpha Co"]
    assert beacon("verify", **there).returncode == 0


def test_a_running_node_reads_a_message_that_was_stored_and_left(node, monkeypatch):
    monkeypatch.setattr(agent, "ORPHANED_AFTER_S", 0.1)
    node.start()
    node.desk.receive(REPORT)
    assert eventually(node.pending)[0].fields["patients"] == 2


def test_a_queued_message_that_met_a_full_disk_is_read_when_space_returns(node, monkeypatch):
    refused = []

    def full(*arguments, **options):
        refused.append(True)
        raise StorageError("the disk is full")

    node.enqueue(REPORT)
    with monkeypatch.context() as patch:
        patch.setattr(node.log, "append", full)
        node.start()
        eventually(lambda: len(refused) >= 3)
    assert eventually(node.pending)[0].fields["patients"] == 2
