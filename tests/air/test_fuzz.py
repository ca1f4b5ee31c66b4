"""Made-up requests, messages and replies. Whatever comes, the answer is by the contract."""

import json
import math
import os
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.air.assistant import Assistant
from beacon.air.chart import chart_lines
from beacon.air.contract import MAX_MESSAGE
from beacon.air.language.masking import masked
from beacon.air.meteo import Outage
from beacon.air.settings import Settings
from tests.air.open_meteo import VARIABLES
from tests.conformance import assert_conforms
from tests.scripted_model import ScriptedModel
from tests.support import effort, serving

pytestmark = pytest.mark.fuzz

# The settings name the model's address, so the server is kept from looking up or reaching any but the stand-ins'.
FENCE = """
import sys

def fence(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        host, port = arguments[:2] if event == "socket.getaddrinfo" else arguments[1][:2]
        if host not in ("127.0.0.1", b"127.0.0.1") or port not in {ports}:
            raise PermissionError("no stand-in has this address")

sys.addaudithook(fence)
"""
MESSAGES = [
    line.partition(" | ")[2] for line in Path(__file__).with_name("messages.txt").read_text("utf-8").split("\n")
]
PIECES = "in la , . ( - ? next last on sat days 3 ²  weather Nice UK ில் ல ் சென்னை nagar ß İ ﷺ \0 \ud800 \u0301 <| |>"
ODD = [None, True, -1, 0, 1e308, -1e308, math.nan, math.inf, 10**400, "", "{city}", "\0", "\ud800", "a" * 300, [], {}]
ODD += ["0001-01-01T00:00", "9999-12-31T23:59", "2026-03-09T14:15+14:00", "2026-03-09", 1e18, [None], [[]], [{}]]


@pytest.mark.slow
def test_the_api_keeps_its_schema(meteo, tmp_path):
    with ScriptedModel() as model, ScriptedModel() as stranger:
        ports = [urlsplit(server.url).port for server in (meteo, model)]
        (tmp_path / "sitecustomize.py").write_text(FENCE.format(ports=ports))
        path = os.pathsep.join(filter(None, (str(tmp_path), os.environ.get("PYTHONPATH"))))
        with serving(command="air serve", env={"PYTHONPATH": path, "BEACON_MODEL_RETRIES": "0"}) as server:
            for target, reached in ((model, True), (stranger, False)):
                trial = {"provider": "other", "base_url": target.url}
                reply = httpx2.post(f"{server.url}/api/test-llm", json=trial, timeout=60, trust_env=False)
                assert (reply.json()["ok"], bool(target.headers)) == (reached, reached)
            known = {
                "body.city": ["Chennai", "Coburg", "Springfield", "Farhaven"],
                "body.message": MESSAGES[1::20],
                "body.base_url": [model.url, "", "http://127.0.0.1:99999", "http://[", "http://é\0"],
                "body.provider": ["openai", "claude", "ollama", "other"],
            }
            print(assert_conforms(server.url, known=known, examples=25), "requests")


@st.composite
def messages(draw):
    """A real message, with words of others and odd pieces put in."""
    words = draw(st.sampled_from(MESSAGES)).split()
    pieces = st.sampled_from(MESSAGES).flatmap(lambda other: st.sampled_from(other.split() or [""]))
    for piece in draw(st.lists(pieces | st.sampled_from(PIECES.split(" ")) | st.text(max_size=4), max_size=5)):
        at = draw(st.integers(0, len(words)))
        words[at : at + draw(st.integers(0, 1))] = [piece]
    return draw(st.sampled_from([" ", " ", " ", "", ",", "\n"])).join(words)[:MAX_MESSAGE]


def test_any_message_gets_a_reply(meteo, clock):
    with Assistant(Settings.load(air_engine="template"), lambda: clock().timestamp()) as assistant:

        @settings(max_examples=effort(150, 8000))
        @given(messages() | st.text(max_size=60))
        def check(message):
            clock.advance(seconds=10)  # Within the free limits.
            assert json.loads(assistant.chat(message).model_dump_json())["message"]

        check()


def test_no_character_takes_a_message_far_past_its_limit():
    assert len(masked("ﷺ㌀½" * 100)) <= 4 * 300


def places_in(value):
    """Each container and key within some JSON. Of a long list, only a few."""
    keys = value if isinstance(value, dict) else range(len(value))[:16:14] if isinstance(value, list) else ()
    return [place for key in keys for place in ((value, key), *places_in(value[key]))]


def test_any_reply_of_open_meteo_is_a_report_a_question_or_an_outage(meteo, clock):
    with Assistant(Settings.load(air_engine="template"), lambda: clock().timestamp()) as assistant:
        assistant.run("Coburg, Germany")
        real = {route: json.dumps(meteo.reply_to(route, meteo.asked(route)[0])[1]) for route in ("search", *VARIABLES)}

        @settings(max_examples=effort(100, 5000))
        @given(st.sampled_from(list(real)), st.sampled_from(["", "tonight", "on Sunday"]), st.data())
        def check(route, when, data):
            body = json.loads(real[route])
            for _ in range(data.draw(st.integers(1, 3))):
                if places := places_in(body):
                    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
                    holder[key] = json.loads(json.dumps(data.draw(st.sampled_from(ODD))))
                    if data.draw(st.integers(0, 7)) == 0:
                        del holder[key]
            meteo.faults = {route: json.dumps(body).encode()}
            clock.advance(days=40)  # Past all that is cached.
            try:
                reply = assistant.chat(f"how is the air in Coburg {when}?")
            except Outage:
                assert route == "search"
                return
            assert not any(word in reply.message.split() for word in ("nan", "inf", "None"))
            if reply.details:
                assert len(chart_lines(reply.details.hours)) in (0, 4)
                assert (reply.aqi_level == "unknown") == (reply.pollution.european_aqi is None)

        check()
