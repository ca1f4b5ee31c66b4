import json
from concurrent.futures import ThreadPoolExecutor

import httpx2

from beacon.field import Node
from beacon.field.agent.agent import ABANDONED
from beacon.field.agent.queue import CAPACITY
from tests.scripted_model import calls, held
from tests.support import GRID, REPORT, beacon, eventually, serving

MEDEVAC = calls(("request_medevac", {"grid": GRID, "patients": 2}))


def standing(client):
    status = client.get("/agent/status").json()
    return status["state"], status["queue_depth"]


def test_the_controls_hold_and_release_the_queue(node, client):
    assert standing(client) == ("OFF", 0)
    assert client.post("/agent/start").json()["state"] == "IDLE"
    for control, state, release in (("pause", "PAUSED", "resume"), ("stop", "OFF", "start")):
        client.post(f"/agent/{control}")
        job = client.post("/agent/enqueue", json={"text": REPORT}).json()
        assert client.post("/agent/run", json={"text": "radio check"}).status_code == 200
        assert (job["state"], standing(client)) == ("waiting", (state, 1))
        client.post(f"/agent/{release}")
        eventually(lambda: standing(client) == ("IDLE", 0))
        assert client.get(f"/reports/{job['report_uuid']}").json()["created"]


def test_a_full_queue_refuses_and_stores_nothing(node, client):
    for number in range(CAPACITY):
        node.enqueue("radio check", id=str(number))
    head = node.log.head()
    assert client.post("/agent/enqueue", json={"text": REPORT}).status_code == 429
    assert client.post("/agent/enqueue", json={"text": "radio check", "id": "0"}).status_code == 200
    assert client.post("/agent/enqueue", json={"text": " "}).status_code == 422
    assert (node.log.head(), standing(client)[1]) == (head, CAPACITY)


def test_waiting_messages_survive_a_restart_and_keep_their_order(tmp_path, make_node):
    with Node(tmp_path / "alpha.db") as first:
        uuids = [first.enqueue(REPORT, id=id).report_uuid for id in "abc"]
    node = make_node()
    assert (node.agent.status().queue_depth, node.pending()) == (3, [])
    node.start()
    eventually(lambda: node.agent.status().state == "IDLE")
    assert [step.report_uuid for step in node.agent.trace.steps() if step.kind == "SURFACE"] == uuids
    assert node.enqueue(REPORT, id="a").state == "done"


def test_the_queue_drains_on_after_the_limit(server, with_model):
    server.script(held(), MEDEVAC)
    node = with_model(agent_timeout_s=3)
    hung, _ = node.enqueue(REPORT), node.enqueue(REPORT)
    node.start()
    eventually(lambda: node.agent.status().state == "IDLE")
    (job,) = node.agent.status().jobs
    assert (job.report_uuid, job.state, len(node.pending())) == (hung.report_uuid, "error", 1)
    assert "timed out" in job.error


def test_a_failure_shows_until_the_queue_is_started_again(server, with_model, routes):
    server.script(calls(("request_medevac", "{")))
    client = routes(with_model())
    client.post("/agent/enqueue", json={"text": REPORT})
    client.post("/agent/start")
    eventually(lambda: standing(client) == ("ERROR", 0), timeout=60)
    assert client.post("/agent/start").json()["state"] == "IDLE"


def test_start_up_leaves_alone_what_a_living_process_is_reading(server, with_model, make_node):
    server.script(slow := held(calls(("request_medevac", {"grid": GRID, "patients": 2}))))
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(with_model().ask, REPORT)
        eventually(lambda: server.requests, timeout=60)
        beside = make_node()
        assert ([job.state for job in beside.agent.status().jobs], beside.pending()) == (["processing"], [])
        slow.gate.set()
    assert [record.engine for record in reply.result().records] == ["model"]


def test_closing_keeps_the_message_under_way_and_those_that_wait(tmp_path, server, with_model):
    server.script(held())
    with Node(tmp_path / "alpha.db", engine="model", base_url=server.url) as first:
        first.enqueue(REPORT), first.enqueue(REPORT)
        first.start()
        eventually(lambda: server.requests, timeout=60)
    waiting, failed = with_model().agent.status().jobs
    assert (waiting.state, failed.error) == ("waiting", "Beacon stopped before the model had answered")


def test_after_a_kill_the_message_is_an_error_that_can_be_retried(tmp_path, server, with_model):
    server.script(held(), MEDEVAC)
    database, env = tmp_path / "alpha.db", {"BEACON_ENGINE": "model", "BEACON_BASE_URL": server.url}
    with serving("--db", database, env=env) as running:
        httpx2.post(f"{running.url}/agent/enqueue", json={"text": REPORT}, timeout=60)
        eventually(lambda: server.requests, timeout=60)
        running.process.kill()
    node = with_model()
    assert [(job.state, job.error) for job in node.agent.status().jobs] == [("error", ABANDONED)]
    assert node.catalogue.inbox().count == 1
    (reply,) = json.loads(beacon("retry", "--db", database, "--json", env=env).stdout)
    assert [record["engine"] for record in reply["records"]] == ["model"]
    assert node.agent.status().jobs == []


def test_resetting_a_demo_empties_the_queue_and_the_trace(make_node):
    node = make_node(mode="demo")
    node.enqueue(REPORT)
    node.agent.trace.note("REASONING", "Hmm")
    node.log.erase()
    assert (node.agent.jobs.depth(), node.agent.trace.steps()) == (0, [])


def test_a_message_abandoned_by_the_builtin_engine_is_read_at_start_up(tmp_path, make_node):
    with Node(tmp_path / "alpha.db") as first:
        first.enqueue(REPORT)
        first.agent.jobs.take_next()
    node = make_node()
    (job,) = node.agent.status().jobs
    assert (job.error, len(node.pending())) == (ABANDONED, 1)
    reply = node.agent.retry(job.report_uuid)
    assert (len(reply.records), reply.warnings, node.agent.status().jobs) == (1, [], [])
