"""`memory: true`, with the real `beacon memory`."""

import json
import sys
import tomllib

import pytest

from beacon.core.errors import InvalidInput
from beacon.memory.settings import MemorySettings
from beacon.ship.agents.memory import MemoryPlaces
from beacon.ship.agents.programs import Codex

# Like most MCP clients, the SDK's gives a server only a few of its own variables.
AGENT = """
import asyncio, json, os, pathlib
from mcp import ClientSession, StdioServerParameters, stdio_client

async def ask():
    (server,) = json.loads(pathlib.Path(os.environ["BEACON_MCP_CONFIG"]).read_text())["mcpServers"].values()
    async with stdio_client(StdioServerParameters(**server)) as streams, ClientSession(*streams) as session:
        await session.initialize()
        result = await session.call_tool("ask_live_memory", {"question": "what clashes?", "cwd": os.getcwd()})
        pathlib.Path("answer").write_text(result.content[0].text)

asyncio.run(ask())
"""


@pytest.mark.outside
def test_an_agent_asks_about_its_worktree_and_the_memory_ends_with_the_worktree(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("BEACON_HOME", "elsewhere")
    world.configure(memory=True, reviewer="none", agents={"asker": {"command": [sys.executable, "-c", AGENT]}})
    world.issue()
    world.run()
    files = world.files()
    assert (list(files), "left clashes with right" in files["answer"]) == (["answer"], True)
    assert list(tmp_path.rglob("*.db")) == []


def test_an_issue_s_memory_has_the_model_of_the_user_s_own(tmp_path, monkeypatch):
    monkeypatch.setenv("BEACON_MEMORY_DATA_DIR", str(tmp_path / "usual"))
    MemorySettings.load().save_model({"model": "chosen"})
    (server,) = json.loads(MemoryPlaces.load().offer(tmp_path / "issue").read_text())["mcpServers"].values()
    for name, value in server["env"].items():
        monkeypatch.setenv(name, value)
    assert (MemorySettings.load().data, MemorySettings.load().model) == (tmp_path / "issue", "chosen")


def test_codex_is_told_of_the_same_server(tmp_path):
    config = MemoryPlaces.load(home=tmp_path / 'a "home" \N{FIRE}').offer(tmp_path)
    command = Codex().call("", True, config).command
    told = tomllib.loads("\n".join(word for word in command if word.startswith("mcp_servers.")))
    server = json.loads(config.read_bytes())["mcpServers"]["live-memory"]
    assert told["mcp_servers"]["live-memory"] == {key: server[key] for key in ("command", "args", "env")}


def test_without_its_extra_nothing_starts(world, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    world.configure(memory=True)
    with pytest.raises(InvalidInput, match="needs the memory extra"):
        world.run()
    assert not world.folder.state.exists()
