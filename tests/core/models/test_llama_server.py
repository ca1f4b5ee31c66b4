"""Both wires against a real server."""

from typing import Literal

import pytest
from pydantic import BaseModel

from beacon.core.models.model import Chat
from beacon.core.models.turns import ModelError, Tool
from tests.llama import ALIAS, llama_server

pytestmark = pytest.mark.outside

PLACE = {"type": "object", "properties": {"place": {"type": "string"}}, "required": ["place"]}


@pytest.fixture(scope="module")
def url():
    with llama_server(context=1024) as address:
        yield address


@pytest.fixture(params=["openai", "anthropic"])
def wire(request, url):
    return {"provider": request.param, "base_url": url, "model": ALIAS}


def test_text_comes_back_with_its_usage(wire, make_model):
    turn = Chat(make_model(**wire), "Answer in one short sentence.").send("What is the capital of France?")
    assert "Paris" in turn.text
    assert turn.usage.input_tokens > 0
    assert turn.usage.output_tokens > 0


def test_a_tool_is_called_and_its_result_is_taken(wire, make_model):
    chat = Chat(make_model(**wire), "", [Tool("get_weather", "The weather in a place.", PLACE)])
    turn = chat.send("What about Oslo?")
    # Which place so small a model names differs from one processor to the next.
    assert (turn.calls[0].name, list(turn.calls[0].arguments)) == ("get_weather", ["place"])
    chat.send({call.id: "Snow." for call in turn.calls})
    assert chat.usage.requests == 2


def test_the_output_cap_holds(wire, make_model):
    with pytest.raises(ModelError, match="cut off"):
        Chat(make_model(**wire, max_output_tokens=3), "").send("Tell a long story.")


def test_a_prompt_beyond_the_context_gives_the_remedy(wire, make_model):
    with pytest.raises(ModelError, match=r"--ctx-size|larger context"):
        Chat(make_model(**wire), "").send("word " * 2000)


def test_a_typed_reply_follows_its_schema(url, make_model):
    class Sky(BaseModel):
        colour: Literal["blue", "green"]

    model = make_model(base_url=url, model=ALIAS)
    assert isinstance(model.ask("What colour is the sky?", Sky), Sky)
    assert (model.connect(), model.usage.requests) == ("llama-server", 1)
