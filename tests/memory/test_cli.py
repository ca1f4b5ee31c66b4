"""The commands, and the plugin that uses them."""

import configparser
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx2
import pytest

from beacon import memory
from beacon.memory import cli
from tests.memory.repos import write
from tests.support import free_port, serving

ROOT = Path(__file__).parents[2]
PLUGIN = ROOT / "plugin"


def test_index_search_ask_stats_and_clear_need_no_server(repo, run, monkeypatch):
    monkeypatch.setenv("BEACON_MEMORY_EMBEDDINGS", "0")
    monkeypatch.chdir(repo / "shop")
    assert run("index") == f"{repo}: 5 files, 8 passages, ranked by words only (embeddings are switched off).\n"
    (hit,) = json.loads(run("search", "backoff delay", "--cwd", repo, "--json", "-k", 1))
    assert hit == {"path": "shop/retry.py", "start_line": 6, "end_line": 8, "score": hit["score"]}
    assert "shop/cart.py:1-1" in run("search", "ShoppingCart")
    assert "\n---\n[live-memory] model=none" in run("ask", "What sells?")
    assert "Sells widgets" in json.loads(run("ask", "What sells?", "--json", "--cwd", ".."))["answer"]
    assert json.loads(run("stats", "--json"))["questionsAnswered"] == 2
    assert run("clear") == "Cleared the memory of 1 workspace.\n"
    assert re.search(r"questionsAnswered +0\n", run("stats"))


def test_bad_input_is_one_line(folder, run, monkeypatch):
    assert "does not exist" in run("index", "--cwd", folder / "absent")
    assert "k of 1" in run("search", "a", "-k", 0, "--cwd", folder)
    assert "not a loopback address" in run("serve", "--host", "shop.example", "--port", 0)
    assert "the keys are" in run("config", "set", "colour=red")
    assert "provider" in run("config", "set", "provider=other")
    monkeypatch.setattr(memory, "EXTRA", ("absent_module",))
    assert "needs the memory extra" in run("stats")


def test_help_imports_nothing_of_the_extra():
    script = "import sys, beacon.memory.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {*memory.EXTRA, "numpy"} & set(loaded)


def test_snippets_parse(run):
    for client in ("claude", "cursor", "gemini", "vscode"):
        (servers,) = json.loads(run("snippet", client)).values()
        assert servers["live-memory"]["args"] == ["-P", "-m", "beacon", "memory", "serve", "--stdio"]
    codex = tomllib.loads(run("snippet", "codex", "--http"))
    assert codex == {"mcp_servers": {"live-memory": {"url": "http://127.0.0.1:7711/mcp"}}}


def test_a_snippets_command_imports_nothing_from_the_project(run, folder):
    write(folder, {"beacon.py": "raise SystemExit(9)", "typer.py": "raise SystemExit(9)"})
    server = json.loads(run("snippet", "claude"))["mcpServers"]["live-memory"]
    assert subprocess.run([server["command"], *server["args"], "--help"], cwd=folder, capture_output=True).stdout


def test_the_systemd_unit_is_written_without_a_key_and_is_not_overwritten(run, tmp_path, monkeypatch):
    monkeypatch.setenv("LIVE_MEMORY_API_KEY", "sk-1")
    assert "systemctl --user" in run("systemd")
    text = (tmp_path / "user/.config/systemd/user/beacon-memory.service").read_text()
    unit = configparser.ConfigParser(strict=False, interpolation=None)
    unit.read_string(text)
    assert shlex.split(unit["Service"]["ExecStart"]) == [
        sys.executable,
        *"-P -m beacon memory serve --port 7711".split(),
    ]
    assert "sk-1" not in text
    assert "--force" in run("systemd", "--port", 7712)
    assert "Wrote" in run("systemd", "--port", 7712, "--force")


def hook(event, url):
    (entry,) = json.loads((PLUGIN / "hooks" / "hooks.json").read_bytes())["hooks"]["PostToolUse"]
    script = shlex.split(entry["hooks"][0]["command"].replace("${CLAUDE_PLUGIN_ROOT}", str(PLUGIN)))[1]
    env = os.environ | {"LIVE_MEMORY_URL": f"{url}/mcp"}
    result = subprocess.run([sys.executable, "-S", script], input=event.encode(), capture_output=True, env=env)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")


@pytest.mark.outside
def test_the_hook_and_config_reach_a_running_server(repo, run, server, monkeypatch):
    monkeypatch.setenv("LIVE_MEMORY_TOKEN", "t")
    event = json.dumps({"tool_name": "Edit", "cwd": str(repo / "shop"), "tool_input": {"file_path": "cart.py"}})
    with serving(command="memory serve") as running:
        monkeypatch.setenv("LIVE_MEMORY_PORT", running.url.rpartition(":")[2])

        def stats():
            headers = {"Authorization": "Bearer t"}
            return httpx2.get(f"{running.url}/stats", params={"cwd": repo}, headers=headers, trust_env=False).json()

        # On a busy machine the hook may give up first, as it should.
        assert any(hook(event, running.url) or stats()["contextWindow"]["fileContexts"] for _ in range(10))
        shown = run("config", "set", "provider=openai", f"base_url={server.url}", "model=small", "api_key=sk-1")
        assert (stats()["model"], "small" in shown, "sk-1" in shown) == ("small", True, False)


@pytest.mark.parametrize("event", ["", "[1]", '{"file_path": "a"}'])
def test_the_hook_is_silent_on_bad_input_and_with_no_server(event):
    hook(event, f"http://127.0.0.1:{free_port()}")


def test_the_plugin_is_whole_and_its_commands_exist():
    (listed,) = json.loads((ROOT / ".claude-plugin" / "marketplace.json").read_bytes())["plugins"]
    manifest = json.loads((ROOT / listed["source"] / ".claude-plugin" / "plugin.json").read_bytes())
    assert manifest["name"] == listed["name"]
    assert (PLUGIN / "skills" / "live-memory" / "SKILL.md").is_file()
    assert json.loads((PLUGIN / ".mcp.json").read_bytes())["mcpServers"]["live-memory"]["url"].endswith(":7711/mcp")
    used = {name for page in PLUGIN.rglob("*.md") for name in re.findall(r"beacon memory (\w+)", page.read_text())}
    assert (
        {"stats", "clear", "config"}
        <= used
        <= {command.callback.__name__ for command in cli.memory.registered_commands}
    )
