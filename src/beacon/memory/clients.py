"""The settings with which each MCP client reaches this server."""

import json
import sys
from collections.abc import Mapping
from enum import StrEnum

from beacon.memory.server import NAME, SERVE


class Client(StrEnum):
    """A program that speaks MCP."""

    CLAUDE = "claude"
    CODEX = "codex"
    CURSOR = "cursor"
    GEMINI = "gemini"
    VSCODE = "vscode"


FILES: Mapping[Client, str] = {
    Client.CLAUDE: ".mcp.json in the project",
    Client.CODEX: "~/.codex/config.toml",
    Client.CURSOR: "~/.cursor/mcp.json",
    Client.GEMINI: "~/.gemini/settings.json",
    Client.VSCODE: ".vscode/mcp.json in the project",
}


def snippet(client: Client, http_url: str | None) -> str:
    """A client's settings for the server at this address or, with none, for one that the client starts itself."""
    server: dict[str, object] = {"command": sys.executable, "args": [*SERVE, "--stdio"]}
    if http_url:
        server = {"httpUrl" if client == "gemini" else "url": f"{http_url}/mcp"}
    if client == "codex":
        return "\n".join([f"[mcp_servers.{NAME}]", *(f"{key} = {json.dumps(value)}" for key, value in server.items())])
    if client in ("claude", "vscode"):
        server = {"type": "http" if http_url else "stdio", **server}
    return json.dumps({"servers" if client == "vscode" else "mcpServers": {NAME: server}}, indent=2)
