import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from beacon.core.models.model import Chat
from beacon.core.models.turns import ModelError, Tool, Usage
from tests.scripted_model import Reply, calls, completion, fails, held, says
from tests.support import eventually, free_port

LEMONADE = {"/v1/health": {"status": "ok", "all_models_loaded": []}, "/v1/load": {"status": "success"}}
OLLAMA = {"/api/version": {"version": "0.12"}}
LLAMA = {"/props": {"default_generation_settings": {"n_ctx": 4096}}}
NO_THINKING = {"enable_thinking": False, "chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"}
ADD = Tool("add", "Add.", {"type": "object", "properties": {"a": {"type": "integer"}}})


class Grade(BaseModel):
    score: int


@pytest.fixture
def model(server, make_model):
    return make_model(base_url=server.url, model="m")


def hello(model, **options):
    return Chat(model, "Be brief.", **options).send("Hello")


def test_a_typed_reply_is_found_in_a_code_fence_and_counted(server, model):
    server.script(says('Sure:\n```json\n{"score": 4}\n```'))
    assert model.ask("Grade it", Grade) == Grade(score=4)
    assert server.requests[0]["response_format"]["type"] == "json_schema"
    assert model.usage == Usage(requests=1, input_tokens=1000, output_tokens=20)


def test_a_reply_that_does_not_fit_gets_one_second_chance(server, model):
    server.script(says({"score": "good"}), says({"score": 5}), says("{"), says("no"))
    assert model.ask("Grade it", Grade).score == 5
    assert "score" in server.requests[1]["messages"][-1]["content"]
    with pytest.raises(ModelError, match="form asked for"):
        model.ask("Grade it", Grade)


def test_a_temperature_that_is_asked_for_wins(server, model):
    hello(model)
    hello(model, temperature=0.9)
    assert [request["temperature"] for request in server.requests] == [0, 0.9]


def test_it_works_from_inside_an_event_loop(server, model):
    async def main():
        return hello(model).text

    assert asyncio.run(main()) == "Done."


def test_calls_and_results_go_round_and_broken_arguments_are_marked(server, model):
    server.script(calls(("add", {"a": 1}), ("add", '{"a": ')))
    chat = Chat(model, "", [ADD])
    turn = chat.send("Add")
    assert [call.arguments for call in turn.calls] == [{"a": 1}, None]
    assert chat.send({call.id: f"for {call.id}" for call in turn.calls}).text == "Done."
    assert server.results() == ["for call_0", "for call_1"]


@pytest.mark.parametrize(
    ("routes", "switches"),
    [
        (LEMONADE, {"enable_thinking", "chat_template_kwargs"}),
        (OLLAMA, {"reasoning_effort"}),
        (LLAMA, {"chat_template_kwargs"}),
        ({}, set(NO_THINKING)),
    ],
)
def test_thinking_is_off_in_each_dialect_and_the_output_is_capped(server, model, routes, switches):
    server.routes = routes
    hello(model)
    (request,) = server.requests
    assert {key: request[key] for key in NO_THINKING if key in request} == {key: NO_THINKING[key] for key in switches}
    assert (request["max_tokens"], request["temperature"]) == (2048, 0)


@pytest.mark.parametrize(("thinking", "sampling"), [(False, [0.7, 0.8, 20, 0]), (True, [0.6, 0.95, 20, 0])])
def test_qwen_gets_its_own_sampling(server, make_model, thinking, sampling):
    hello(make_model(base_url=server.url, thinking=thinking))
    assert [server.requests[0][key] for key in ("temperature", "top_p", "top_k", "min_p")] == sampling
    assert server.requests[0]["enable_thinking"] is thinking


def test_a_key_that_a_strict_server_refuses_is_not_sent_again(server, model):
    server.script(fails(400, "property 'chat_template_kwargs' is unsupported"))
    hello(model), hello(model)
    assert ["chat_template_kwargs" in request for request in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    "reply", [says("Hi", reasoning_content="Hmm"), says("Hi", reasoning="Hmm"), says("<think>Hmm</think>Hi")]
)
def test_thinking_is_kept_apart_from_the_answer(server, model, reply):
    server.script(reply)
    turn = hello(model)
    assert (turn.thinking, turn.text) == ("Hmm", "Hi")


def test_lemonade_is_asked_once_to_load_the_model_with_its_context(server, model):
    server.routes = LEMONADE
    hello(model), hello(model)
    assert [(path, json.loads(body)) for path, body in server.posts] == [
        ("/v1/load", {"model_name": "m", "ctx_size": 32768})
    ]


@pytest.mark.parametrize(("context", "loads"), [(4096, 1), (65536, 0)])
def test_a_loaded_model_is_loaded_again_only_if_its_context_is_short(server, model, context, loads):
    loaded = {"model_name": "m", "recipe_options": {"ctx_size": context}}
    server.routes = LEMONADE | {"/v1/health": {"all_models_loaded": [loaded]}}
    hello(model)
    assert len(server.posts) == loads


def test_a_failed_load_gives_lemonades_reason(server, model):
    server.routes = LEMONADE | {"/v1/load": {"status": "error", "message": "out of memory"}}
    with pytest.raises(ModelError, match="out of memory"):
        hello(model)


def test_a_prompt_that_ollama_cut_is_a_failure(server, model):
    server.routes = OLLAMA
    server.script(says("Fine", prompt_tokens=100))
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
        Chat(model, "").send("word " * 1000)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (says("The grid is 38S", finish="length"), "cut off"),
        (completion("length", reasoning_content="Hmm"), "cut off"),
        (says("  "), "empty"),
        (completion(), "empty"),
        (says("<think>Hmm</think>"), "empty"),
        (Reply(b'{"choices": ['), "cannot be used"),
        (Reply(b"<html>"), "cannot be used"),
        (Reply({"id": "c", "choices": []}), "empty|cannot be used"),
        (Reply([]), "cannot be used"),
        (fails(401), "BEACON_API_KEY"),
        (fails(404), "BEACON_MODEL"),
        (fails(400, "the request exceeds the available context size"), "larger context"),
    ],
)
def test_an_unusable_reply_is_a_failure_with_its_cause(server, model, reply, cause):
    server.script(reply)
    with pytest.raises(ModelError, match=cause):
        hello(model)
    assert model.last_error
    assert (hello(model).text, model.last_error) == ("Done.", None)


def test_a_429_is_retried_a_bounded_number_of_times(server, model):
    server.script(fails(429), fails(503), says("Third time"), *[fails(429)] * 9)
    assert hello(model).text == "Third time"
    with pytest.raises(ModelError, match="429"):
        hello(model)
    assert len(server.requests) == 6


def test_a_hang_ends_at_the_limit(server, model):
    server.script(held())
    with pytest.raises(ModelError, match="timed out"):
        hello(model, timeout_s=1)


def test_closing_ends_a_request_that_has_no_limit(server, model):
    server.script(held())
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(hello, model, timeout_s=0)
        eventually(lambda: server.requests, timeout=60)
        model.close()
        with pytest.raises(ModelError, match="stopped"):
            waiting.result()


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_server_that_is_down_gives_the_remedy(make_model, provider):
    with pytest.raises(ModelError, match=r"not reached.*beacon doctor"):
        hello(make_model(base_url=f"http://127.0.0.1:{free_port()}", provider=provider, model_retries=0))


def test_the_key_is_sent_and_never_repeated(server, make_model):
    server.script(fails(401, "wrong key sk-12345"))
    with pytest.raises(ModelError) as raised:
        hello(make_model(base_url=server.url, api_key="sk-12345"))
    assert server.headers[-1]["authorization"] == "Bearer sk-12345"
    assert "sk-12345" not in str(raised.value)


def test_a_local_server_is_not_reached_through_the_proxy(server, make_model, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    assert hello(make_model(base_url=server.url)).text == "Done."


def test_the_anthropic_wire_carries_thinking_calls_and_the_cap(server, make_model):
    content = [
        {"type": "thinking", "thinking": "Hmm", "signature": "s"},
        {"type": "tool_use", "id": "t1", "name": "add", "input": {"a": 1}},
    ]
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": content}
    message["usage"] = {"input_tokens": 5, "output_tokens": 7}
    server.script(Reply(message | {"stop_reason": "tool_use"}), Reply(message | {"stop_reason": "max_tokens"}))
    model = make_model(provider="anthropic", base_url=server.url)
    turn = hello(model, tools=[ADD])
    assert (turn.thinking, turn.calls[0].arguments, turn.usage) == ("Hmm", {"a": 1}, Usage(1, 5, 7))
    assert server.requests[0]["max_tokens"] == 2048
    assert server.requests[0].get("thinking", {"type": "disabled"}) == {"type": "disabled"}
    with pytest.raises(ModelError, match="cut off"):
        hello(model, tools=[ADD])


def test_spans_reach_a_collector_and_hold_no_text(server, make_model):
    server.routes = {"/v1/traces": {}}
    with make_model(base_url=server.url, model="traced-model", otel_endpoint=server.root) as model:
        Chat(model, "Secret orders").send("Secret report")
    (spans,) = (body for path, body in server.posts if path == "/v1/traces")
    assert b"traced-model" in spans
    assert b"Secret" not in spans


def test_a_chat_can_start_from_earlier_turns_with_its_own_cap_and_body(server, model):
    server.script(says("Half", finish="length"))
    turn = hello(model, earlier=[("Hi", "Yes?")], max_tokens=7, extra_body={"tag": 1})
    (request,) = server.requests
    assert [message["content"] for message in request["messages"]] == ["Be brief.", "Hi", "Yes?", "Hello"]
    assert (request["max_tokens"], request["tag"], turn.text, turn.cut_off) == (7, 1, "Half", True)


def test_the_context_is_known_where_the_server_tells(server, model, make_model):
    assert model.context() is None
    server.routes = LLAMA
    assert make_model(base_url=server.url).context() == 4096
