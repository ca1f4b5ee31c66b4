"""A real server whose model never answers. No limit of time is set, so whatever waits on the model waits for ever."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
import pytest

from beacon.core.errors import Busy
from beacon.field import Node
from beacon.field.agent.agent import MOST_REPEATS
from beacon.field.agent.engine import MOST_AT_ONCE
from beacon.field.voice import transcriber
from tests.field.links.tak.far_side import FarSide, chat
from tests.field.voice.recordings import SPOKEN
from tests.scripted_model import Reply, ScriptedModel, dripping, held
from tests.support import REPORT, eventually, serving, sse_events

CROWD = 60
UNREADABLE = "Lorem ipsum dolor sit amet"
BUSY = f"the model is busy with {MOST_AT_ONCE} other messages"
STOPPED = "Beacon stopped before the model had answered"


@contextmanager
def hung(fault):
    with ScriptedModel() as model:
        model.script(*(fault() for _ in range(2 * CROWD)))
        yield model


def settled(futures, all_but):
    eventually(lambda: sum(not future.done() for future in futures) == all_but, timeout=60)
    return [future.result() for future in futures if future.done()]


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "stop"), [(held, signal.SIGTERM), (dripping, signal.SIGINT)])
def test_a_crowd_that_waits_for_the_model_holds_up_nothing(tmp_path, capfd, fault, stop):
    database = tmp_path / "field.db"
    with (
        hung(fault) as model,
        ThreadPoolExecutor(2 * CROWD) as pool,
        serving("--db", database, env={"BEACON_BASE_URL": model.url, "BEACON_AGENT_TIMEOUT_S": "0"}) as server,
        httpx2.Client(base_url=server.url, timeout=60, limits=httpx2.Limits(max_connections=None)) as http,
    ):

        def send(id):
            return pool.submit(http.post, "/agent/run", json={"text": UNREADABLE, "id": str(id)})

        crowd = [send(number) for number in range(CROWD)]
        assert all(BUSY in reply.json()["warnings"][0] for reply in settled(crowd, all_but=MOST_AT_ONCE))
        waiting = [number for number, future in enumerate(crowd) if not future.done()]
        repeats = [send(waiting[0]) for _ in range(CROWD)]
        assert {reply.status_code for reply in settled(repeats, all_but=MOST_REPEATS)} == {429}

        with http.stream("GET", "/state/stream") as stream:
            events = sse_events(stream)
            assert next(events)[0] == "snapshot"
            (record,) = http.post("/agent/run", json={"text": REPORT}).json()["records"]
            assert http.post(f"/agent/confirm/{record['event_uuid']}").json()["status"] == "confirmed"
            assert any(change["counts"]["medevacs"] for _, _, change in events)
        for text in (UNREADABLE, UNREADABLE, "Alpha Co has 300 gallons of diesel left"):
            http.post("/agent/enqueue", json={"text": text})
        eventually(lambda: http.get("/state").json()["counts"]["consumption"])
        assert http.get("/agent/status").json()["queue_depth"] == 1
        assert [http.get(path).status_code for path in ("/health", "/forecast", "/insights")] == [200] * 3

        # Had the server waited for these, it would have cancelled them in the end, with a 500 and a traceback each.
        last = [future for future in (*crowd, *repeats) if not future.done()]
        server.process.send_signal(stop)
        assert server.process.wait(60) == 0
        assert [(f.result().status_code, STOPPED in f.result().text) for f in last] == [(200, True)] * len(last)
    assert "Traceback" not in capfd.readouterr().err
    with Node(database) as node:
        states = [job.state for job in node.agent.status().jobs]
    assert states == ["waiting"] + ["error"] * (CROWD + 1)


def test_tak_chat_that_waits_for_the_model_holds_up_no_other(make_node):
    with hung(held) as model, FarSide() as far:
        node = make_node(tak_url=far.url, base_url=model.url, agent_timeout_s=0)
        node.start()
        far.wait_for("a-f-G-U-C")
        far.send(chat(UNREADABLE, "m1"), chat(REPORT, "m2"))
        far.wait_for("b-t-f", "I read back MEDEVAC")
        assert [job.text for job in node.agent.jobs.listed("processing")] == [UNREADABLE]


def test_recordings_that_wait_for_a_speech_server_are_few(make_node):
    class Hung(ScriptedModel):
        def reply_to(self, path, body):
            return self.replies[0]

    with ThreadPoolExecutor(CROWD) as pool, Hung() as speech:
        speech.script(held(Reply({"text": REPORT})))
        voice = make_node(voice_backend="server", voice_url=speech.url).voice
        crowd = [pool.submit(voice.transcribe, SPOKEN.read_bytes()) for _ in range(CROWD)]
        eventually(lambda: len(speech.headers) == transcriber.MOST_AT_ONCE, timeout=60)
        eventually(lambda: sum(not future.done() for future in crowd) == transcriber.MOST_AT_ONCE)
        assert {type(future.exception()) for future in crowd if future.done()} == {Busy}
    assert [future.result().text for future in crowd if not future.exception()] == [REPORT] * transcriber.MOST_AT_ONCE
