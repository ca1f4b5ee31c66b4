"""The MCP tools of the first release of `beacon memory`. Tools and optional arguments may be added, and no more."""

import asyncio
import json
from pathlib import Path

import pytest
from mcp import Client

from beacon.memory import Memory
from beacon.memory.server.tools import create_server

PROMISED = json.loads(Path(__file__).with_name("memory_tools.json").read_bytes())


def offered():
    """Each tool's arguments, less the words that describe them."""

    async def listed(memory):
        async with Client(create_server(memory)) as client:
            return (await client.list_tools()).tools

    def bare(schema):
        return {key: value for key, value in schema.items() if key not in ("title", "description")}

    with Memory(memory_async_tools=True) as memory:
        return {
            tool.name: {
                "read_only": tool.annotations.read_only_hint,
                "required": tool.input_schema["required"],
                "arguments": {name: bare(schema) for name, schema in tool.input_schema["properties"].items()},
            }
            for tool in asyncio.run(listed(memory))
        }


@pytest.mark.parametrize("name", PROMISED)
def test_a_tool_takes_all_that_it_took_and_needs_no_more(name):
    promised, today = PROMISED[name], offered()[name]
    assert {key: today["arguments"].get(key) for key in promised["arguments"]} == promised["arguments"]
    assert set(today["required"]) <= set(promised["required"])
    assert today["read_only"] == promised["read_only"]
