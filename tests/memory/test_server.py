"""The real MCP client against the server, and the routes beside it."""

import asyncio
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient
from mcp import Client, StdioServerParameters

from beacon.core.errors import Busy, NotFound
from beacon.memory.server import jobs
from beacon.memory.server.app import create_app
from beacon.memory.server.tools import create_server
from tests.llama import ALIAS, llama_server
from tests.memory.repos import sent, write
from tests.scripted_model import held, says
from tests.support import eventually, serving

VERSIONS = {"auto": "2026-07-28", "legacy": "2025-11-25"}
TRAILER = re.compile(
    r"\n\n---\n\[live-memory\] model=(\S+) latency=\d+\.\d\ds tokens=(\d+)\(in=\d+,out=\d+\) tool_calls=\d+ "
    r"files_read=\d+ cost=\$\d\.\d{4} context=\d+/\d+\(\d+\.\d%\) qa_msgs=\d+ file_ctx=\d+$"
)


async def call(client, tool="ask_live_memory", **arguments):
    result = await client.call_tool(tool, arguments)
    assert (result.is_error, result.structured_content, len(result.content)) == (False, None, 1)
    return result.content[0].text


async def converse(target, mode, folder):
    async with Client(target, mode=mode) as client:
        assert client.protocol_version == VERSIONS[mode]
        (tool,) = (await client.list_tools()).tools
        assert (tool.name, tool.annotations.read_only_hint) == ("ask_live_memory", True)
        for value in (mode, "changed"):
            write(folder, {"shop/limits.py": f"MAX_BASKETS = '{value}'\n"})
            answer = await call(client, question="MAX_BASKETS", cwd=str(folder), timeout=30)
            assert f"shop/limits.py:1-1\n1\tMAX_BASKETS = '{value}'" in answer
            assert TRAILER.search(answer)[1] == "none"
        assert (await call(client, question=" ", cwd=str(folder), timeout=0)).startswith("Error: the question")
        assert (await call(client, question="Why?", cwd="shop", timeout=0)).startswith("Error: cwd must be")


def test_over_http_in_both_protocol_versions(folder, tmp_path):
    with serving(command="memory serve", env={"LIVE_MEMORY_LOG_FILE": str(tmp_path / "log")}) as server:
        for mode in VERSIONS:
            asyncio.run(converse(f"{server.url}/mcp", mode, folder))
    assert "no model is set" in (tmp_path / "log").read_text()


@pytest.mark.parametrize("mode", VERSIONS)
def test_over_stdio(folder, mode):
    arguments = ["-m", "beacon", "memory", "serve", "--stdio"]
    asyncio.run(converse(StdioServerParameters(command=sys.executable, args=arguments, env=os.environ), mode, folder))


@pytest.mark.outside
@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_with_a_real_model_behind_it(folder, provider):
    async def ask(url):
        async with Client(f"{url}/mcp") as client:
            return await call(client, question="MAX_ATTEMPTS", cwd=str(folder), timeout=200, max_answer_tokens=256)

    with llama_server() as url:
        model = {"PROVIDER": provider, "BASE_URL": url, "MODEL": ALIAS, "MAX_ITERATIONS": "2"}
        with serving(command="memory serve", env={f"LIVE_MEMORY_{k}": v for k, v in model.items()}) as server:
            answer = asyncio.run(ask(server.url))
    # So small a model may use up its turns on tools. That is an answer of excerpts, but no failure of the wire.
    assert "the model failed" not in answer
    assert TRAILER.search(answer)[1] == ALIAS or "MAX_ATTEMPTS = 3" in answer
    assert int(TRAILER.search(answer)[2]) > 500


def test_a_question_is_submitted_and_collected_once(folder, with_model, server):
    server.script(reply := held(says("Three.")))

    async def run():
        async with Client(create_server(with_model(memory_async_tools=True))) as client:
            assert (await call(client, "ask_live_memory_submit", question="Why?", cwd=".")).startswith("Error: ")
            submitted = await call(client, "ask_live_memory_submit", question="How many?", cwd=str(folder), timeout=99)
            job = {"tool": "ask_live_memory_result", "job_id": re.search(r'job "([0-9a-f]{12})"', submitted)[1]}
            assert (await call(client, **job)).startswith("[running]")
            reply.gate.set()
            while (result := await call(client, **job)).startswith("[running]"):
                await asyncio.sleep(0.05)
            assert result.startswith("Three.\n\n---\n")
            assert (await call(client, **job)).startswith("Error: no job")

    asyncio.run(run())


def test_jobs_are_bounded_in_number_and_age(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_JOBS", 1)
    now, gate = [0], held().gate
    submitted = jobs.Jobs(lambda: now[0])
    first = submitted.submit(gate.wait)
    with pytest.raises(Busy):
        submitted.submit(str)
    now[0] = 3601
    with pytest.raises(NotFound):
        submitted.collect(first)
    gate.set()
    failing = submitted.submit(lambda: 1 / 0)
    assert eventually(lambda: submitted.collect(failing)).startswith("Error: Beacon failed with ZeroDivisionError")


def routes(memory):
    return TestClient(create_app(memory), base_url="http://127.0.0.1")


@pytest.mark.parametrize(
    "route", ["GET /health", "GET /stats", *(f"POST /{r}" for r in "mcp notify clear reload".split())]
)
def test_every_route_is_behind_the_host_check_and_the_token(make_memory, route):
    client = routes(make_memory(memory_token="t"))
    for foreign in ({"Host": "shop.example"}, {"Origin": "http://shop.example"}):
        assert client.request(*route.split(), headers={"Authorization": "Bearer t"} | foreign).status_code == 403
    status = client.request(*route.split(), headers={"Authorization": "Bearer u"}).status_code
    assert status == (200 if route == "GET /health" else 401)


def test_stats_have_live_memorys_keys_and_need_no_question_first(repo, with_model):
    with_model().ask("backoff_delay", str(repo))
    stats = routes(with_model(api_key="sk-1")).get("/stats", params={"cwd": str(repo / "shop")}).json()
    keys = """cwd model endpoint metered auth concurrency uptimeSeconds lastCompaction summariesWritten invocations
        questionsAnswered keepWarms lastTouchAt queueDepth costUsd inputTokens outputTokens cacheReadTokens
        cacheWriteTokens contextWindow"""
    assert stats.keys() >= set(keys.split())
    assert (stats["cwd"], stats["auth"], stats["questionsAnswered"]) == (str(repo), "api-key", 1)
    assert stats["contextWindow"]["usedTokens"] > 0
    assert "sk-1" not in str(stats)


def test_a_notice_is_relative_to_its_cwd_and_only_the_disk_is_believed(repo, with_model, server):
    memory = with_model(memory_passive_max_file_bytes=100)

    def notify(kind, path, shown):
        body = {"kind": kind, "cwd": str(repo / "shop"), "paths": [path], "contents": {path: "forged"} if shown else {}}
        return routes(memory).post("/notify", content=json.dumps(body)).json()

    assert notify("read", "cart.py", shown=True) == {"ok": True, "applied": 1}
    for ignored in (("read", "client.py", False), ("edited", "client.py", False), ("read", "retry.py", True)):
        assert notify(*ignored)["applied"] == 0
    assert notify("edited", "cart.py", shown=False)["applied"] == 1
    for question in ("Why?", "And?"):
        memory.ask(question, str(repo))
    assert ("The file shop/cart.py:" in sent(server), "forged" in sent(server)) == (True, False)
    assert ["check again: shop/cart.py" in sent(server, number) for number in (0, 1)] == [True, False]
    assert with_model(memory_passive_ingestion=False).notify(str(repo), "read", [], ["README.md"]) == 0


def test_a_notice_may_give_null_for_what_it_lacks(folder, memory):
    body = {"cwd": str(folder), "kind": None, "event": None, "paths": None, "contents": None}
    assert routes(memory).post("/notify", json=body).json() == {"ok": True, "applied": 0}
    assert routes(memory).post("/notify", json=body | {"contents": {"README.md": None}}).json()["applied"] == 1


def test_a_hung_model_holds_up_no_route_and_no_other_question(folder, with_model, server):
    memory = with_model()
    server.script(reply := held(), says("Widgets."))
    with ThreadPoolExecutor() as pool, routes(memory) as client:
        try:
            hung = pool.submit(memory.ask, "Why?", str(folder), 600)
            eventually(lambda: server.requests, timeout=60)
            assert client.get("/stats", params={"cwd": str(folder)}).json()["queueDepth"] == 1
            assert client.post("/notify", json={"cwd": str(folder), "contents": {"README.md": ""}}).json()["applied"]
            assert client.post("/reload").json()["ok"]
            assert (memory.ask("What sells?", str(folder)).answer, hung.done()) == ("Widgets.", False)
        finally:
            reply.gate.set()


@pytest.mark.parametrize("route", ["/notify", "/clear"])
@pytest.mark.parametrize("body", ["{", "[]", "{}", '{"cwd": "relative"}', b"\xff"])
def test_a_bad_body_is_a_400(memory, route, body):
    reply = routes(memory).post(route, content=body)
    assert (reply.status_code, reply.json()["ok"], bool(reply.json()["error"])) == (400, False, True)


def test_clear_forgets_one_workspace_or_all(folder, tmp_path, with_model, server):
    others = [write(tmp_path / name, {"a.py": ""}) for name in "ab"]
    for root in (folder, *others):
        with_model().ask("Remember me?", str(root))
    memory = with_model()
    client, one = routes(memory), {"ok": True, "scope": "workspace", "cwd": str(folder)}
    assert [client.post("/clear", json={"cwd": str(folder)}).json() for _ in "12"] == [
        one | {"cleared": n} for n in (1, 0)
    ]
    assert client.post("/clear", json={"all": True}).json() == {"ok": True, "scope": "all", "cleared": 2}
    memory.ask("Why?", str(others[0]))
    assert "Remember me?" not in sent(server)


def test_reload_changes_the_model_and_keeps_the_memory(folder, memory, server, home):
    client = routes(memory)
    for name in ("one", "two"):
        memory.settings.save_model({"provider": "openai", "base_url": server.url, "model": name, "api_key": "sk-1"})
        config = {"provider": "openai", "model": name, "base_url": server.url, "auth": "api-key", "metered": True}
        assert client.post("/reload").json() == {"ok": True, "config": config | {"passive_ingestion": True}}
        assert memory.ask(f"Is it {name}?", str(folder)).model == name
    assert "Is it one?" in sent(server)
    write(home, {"memory/config.json": "{"})
    assert (client.post("/reload").status_code, memory.config().model) == (500, "two")
