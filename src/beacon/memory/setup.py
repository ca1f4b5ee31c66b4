"""What other programs need in order to run this server: MCP clients' settings, and a systemd unit."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from beacon.memory.server import NAME
from beacon.memory.settings import MemorySettings

UNIT_NAME = "beacon-memory.service"
CLIENT_FILES: Mapping[str, str] = {
    "claude": ".mcp.json in the project",
    "codex": "~/.codex/config.toml",
    "cursor": "~/.cursor/mcp.json",
    "gemini": "~/.gemini/settings.json",
    "vscode": ".vscode/mcp.json in the project",
}
# Clients start it in the project, whose modules would be imported in place of ours without -P.
_SERVE = ("-P", "-m", "beacon", "memory", "serve")


def url(settings: MemorySettings) -> str:
    """The root of the HTTP server."""
    host = settings.memory_host
    return f"http://{f'[{host}]' if ':' in host else host}:{settings.memory_port}"


def snippet(client: str, http_url: str | None) -> str:
    """A client's settings for the server at this address or, with none, for one that the client starts itself."""
    server: dict[str, object] = {"command": sys.executable, "args": [*_SERVE, "--stdio"]}
    if http_url:
        server = {"httpUrl" if client == "gemini" else "url": f"{http_url}/mcp"}
    if client == "codex":
        return "\n".join([f"[mcp_servers.{NAME}]", *(f"{key} = {json.dumps(value)}" for key, value in server.items())])
    if client in ("claude", "vscode"):
        server = {"type": "http" if http_url else "stdio", **server}
    return json.dumps({"servers" if client == "vscode" else "mcpServers": {NAME: server}}, indent=2)


def unit_path() -> Path:
    """Where systemd looks for a user's own units."""
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user" / UNIT_NAME


def unit(settings: MemorySettings) -> str:
    """It holds no key: the server reads those from its files."""
    places = {"HOME": settings.home, "MEMORY_DATA_DIR": settings.data, "MODELS_DIR": settings.models}
    lines = [
        "[Unit]",
        "Description=beacon memory: a read-only memory of your repositories for coding agents",
        "",
        "[Service]",
        f"ExecStart={_quoted(sys.executable)} {' '.join(_SERVE)} --port {settings.memory_port}",
        *(f"Environment={_quoted(f'BEACON_{name}={folder.absolute()}')}" for name, folder in places.items()),
        f"EnvironmentFile=-{str(settings.home.absolute() / 'memory.env').replace('%', '%%')}",
        "Restart=on-failure",
        "RestartSec=5",
        "NoNewPrivileges=yes",
        "",
        "[Install]",
        "WantedBy=default.target",
    ]
    return "\n".join(lines) + "\n"


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")
