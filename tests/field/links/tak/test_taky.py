"""Through a real TAK server, to and from a real pytak client."""

import asyncio
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import fromstring

import httpx2
import pytest

from tests.field.links.tak.far_side import CASEVAC, CHAT, DELETE, casevac, chat, position, texts_of
from tests.support import GRID, REPORT, eventually, free_port, serving

pytestmark = pytest.mark.outside


@pytest.fixture(autouse=True)
def programs():
    """The folder of taky's own environment."""
    if not (found := shutil.which("taky")):
        pytest.skip("taky is not on PATH")
    return Path(found).resolve().parent


@contextmanager
def taky(folder, port):
    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(["taky", "-c", "taky.conf"], cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(listening, timeout=60)
            yield
        finally:
            process.kill()


class User:
    """pytak's own workers, on a thread."""

    def __init__(self, port, uid="ANDROID-1"):
        import pytak

        self._uid = uid
        self._events = []
        self._loop = asyncio.new_event_loop()
        self._tool = pytak.CLITool({"COT_URL": f"tcp://127.0.0.1:{port}"})
        self._loop.run_until_complete(self._tool.setup())
        self._tasks = [self._loop.create_task(worker.run()) for worker in self._tool.tasks]
        self._tasks.append(self._loop.create_task(self._collect()))
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[asyncio.wait(self._tasks)])

    def __enter__(self):
        self._thread.start()
        self.send(position(self._uid))
        return self

    def __exit__(self, *exception):
        for task in self._tasks:
            self._loop.call_soon_threadsafe(task.cancel)
        self._thread.join()
        self._loop.close()

    def send(self, event):
        self._loop.call_soon_threadsafe(self._tool.tx_queue.put_nowait, event.encode())

    def wait_for(self, kind, text):
        def found():
            return [e for e in self._events if e.get("type") == kind and any(text in each for each in texts_of(e))]

        return eventually(found, timeout=60)[-1]

    async def _collect(self):
        while True:
            self._events.append(fromstring(await self._tool.rx_queue.get()))


def test_a_medevac_goes_both_ways_also_across_a_restart(tmp_path):
    port = free_port()
    (tmp_path / "taky.conf").write_text(
        f"[taky]\nbind_ip=127.0.0.1\nredis=false\nroot_dir=.\n[cot_server]\nport={port}"
    )
    settings = {"BEACON_TAK_URL": f"tcp://127.0.0.1:{port}"}
    with serving(env=settings) as server, httpx2.Client(base_url=server.url, timeout=60) as http:

        def confirmed(text):
            uuid = http.post("/agent/run", json={"text": text}).json()["records"][0]["event_uuid"]
            return http.post(f"/agent/confirm/{uuid}").json()["event_uuid"]

        def pending(count):
            return eventually(lambda: len(found := http.get("/state").json()["pending"]) == count and found, timeout=60)

        with taky(tmp_path, port), User(port) as user:
            gateway = user.wait_for("a-f-G-U-C", "Beacon").get("uid")
            first = confirmed(REPORT)
            assert user.wait_for(CASEVAC, first).find("detail/_medevac_").get("urgent") == "2"
            user.send(casevac(mists='<zMist title="A" i="chest"/><zMist title="B" i="leg"/>'))
            assert pending(1)[0]["fields"]["injuries"] == "A: chest; B: leg"
            user.send(chat("Bravo Co has 450 gallons of JP-8 on hand", room_id=gateway))
            user.wait_for(CHAT, "Logged for Bravo Co")
            assert [each["callsign"] for each in http.get("/tak/status").json()["positions"]] == ["Viper 6"]

        eventually(lambda: http.get("/health").json()["links"]["tak"]["state"] == "down")
        second = confirmed("Otter 2 at 38SMB30014002, 1 wounded, priority")
        with taky(tmp_path, port):
            with User(port) as user:
                user.wait_for(CASEVAC, second)
                user.wait_for(CASEVAC, first)  # The server forgot it.
                user.send(casevac())
                user.send(casevac("casevac-2", lat=33.4))
                pending(2)
                http.post(f"/records/{first}/retract")
                user.wait_for(DELETE, first)
            with User(port, "ANDROID-2") as latecomer:  # taky goes on showing a deleted event to whoever joins.
                latecomer.wait_for(DELETE, first)


def test_the_servers_own_data_package_connects_two_pools_over_tls(tmp_path, programs, make_node):
    def takyctl(*arguments):
        subprocess.run([programs / "takyctl", *arguments], cwd=tmp_path, check=True, capture_output=True)

    port, site = free_port(), tmp_path / "site"
    takyctl("setup", "--host", "tak.example", "--bind-ip", "127.0.0.1", "--public-ip", "127.0.0.1", "site")
    (site / "taky.conf").write_text((site / "taky.conf").read_text().replace("8089", str(port)))
    takyctl("-c", "site/taky.conf", "build_client", "beacon")
    north, south = (make_node(name, mesh_id=name, tak_package=tmp_path / "beacon.zip") for name in ("north", "south"))
    with taky(site, port):
        north.start()
        south.start()
        north.confirm(north.request_medevac(grid=GRID, urgent=2).event_uuid)
        assert eventually(south.pending, timeout=60)[0].fields["urgent"] == 2
