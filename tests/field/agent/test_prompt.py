import hashlib
import json
from dataclasses import asdict

from beacon.field.agent.clerk import instructions, prompt
from beacon.field.agent.tools import tools


def test_the_tools_are_the_seven_and_two_that_look_things_up():
    assert [tool.name for tool in tools()] == [
        *("request_medevac", "request_fires", "recommend_reroute", "report_consumption", "report_event"),
        *("forecast_burndown", "query_state", "search_library", "get_status"),
    ]


def test_the_prompt_follows_the_lettering():
    assert ("B urgent surgical" in instructions("us"), "B priority" in instructions("nato")) == (True, True)


def test_what_the_model_is_told_changes_only_with_its_version():
    told = json.dumps([instructions("us"), *map(asdict, tools())])
    digest = hashlib.sha256(told.encode()).hexdigest()[:12]
    advice = "raise the version in prompt.md, compare an eval with its baseline (docs/models.md), and update this line"
    assert (prompt("prompt.md")[0], digest) == ("version 1", "6b581d6e8939"), advice
