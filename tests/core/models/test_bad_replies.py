"""Whatever a server sends back, a caller gets a turn that can be stored, or a `ModelError`."""

import gzip
import json

import pytest

from beacon.core.models.model import Chat, Model
from beacon.core.models.settings import ModelSettings
from beacon.core.models.turns import ModelError, Tool
from tests.scripted_model import Reply, calls, completion, dripping, says

HUGE = json.dumps(says("a" * (5 << 20)).body).encode()


def turn_for(server, reply, provider="openai", timeout_s=60):
    server.script(reply)
    url = server.url if provider == "openai" else server.root
    with Model(ModelSettings.load(provider=provider, base_url=url, model="m", model_retries=0)) as model:
        return Chat(model, "", [Tool("t", "", {"type": "object"})], timeout_s).send("hello")


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(HUGE), "limit of 4 MiB"),
        (Reply(HUGE, 500), "limit of 4 MiB"),
        (Reply(gzip.compress(HUGE), headers={"content-encoding": "gzip"}), "limit of 4 MiB"),
        (Reply(b"not gzip", headers={"content-encoding": "gzip"}), "BEACON_BASE_URL"),
        (Reply(b"[" * 100_000), "cannot be used"),
        (Reply(b"[" * 100_000, 400), "400"),
        (Reply(b'{"choices": '), "cannot be used"),
        (Reply(b"\xff\xfe\xfd"), "cannot be used"),
        (Reply(b"<html>", headers={"content-type": "text/html"}), "cannot be used"),
        (Reply(b"[" + b"9" * 5000 + b"]"), "cannot be used"),
        (Reply([]), "cannot be used"),
        (Reply({"choices": [None], "content": [None]}), "cannot be used"),
        (Reply({"choices": 1, "content": 1, "usage": 1}), "cannot be used"),
    ],
    ids=lambda value: value if isinstance(value, str) else str(value.body)[:16],
)
def test_an_unusable_reply_is_a_model_error(server, provider, reply, cause):
    with pytest.raises(ModelError, match=cause):
        turn_for(server, reply, provider)


def test_a_compressed_reply_is_read(server):
    packed = Reply(gzip.compress(json.dumps(says("hi").body).encode()), headers={"content-encoding": "gzip"})
    assert turn_for(server, packed).text == "hi"


def test_a_reply_that_drips_has_the_same_time_as_any_other(server):
    with pytest.raises(ModelError, match="timed out"):
        turn_for(server, dripping(), timeout_s=1)


def test_too_many_calls_are_refused(server):
    assert len(turn_for(server, calls(*[("t", {})] * 100)).calls) == 100
    with pytest.raises(ModelError, match="limit is 100"):
        turn_for(server, calls(*[("t", {})] * 101))


@pytest.mark.parametrize("arguments", ['{"a":' * 5000, '{"\\ud83d": 1}', "[]", '{"a": ' + "9" * 5000 + "}"], ids=len)
def test_arguments_that_cannot_be_used_count_as_broken(server, arguments):
    assert turn_for(server, calls(("t", arguments))).calls[0].arguments is None


def test_half_an_emoji_in_a_reply_is_replaced(server):
    assert turn_for(server, completion(content="a\ud83d")).text == "a\ufffd"
