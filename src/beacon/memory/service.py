"""The systemd user unit that keeps the server running."""

import json
import os
import sys
from pathlib import Path

from beacon.memory.server import SERVE
from beacon.memory.settings import MemorySettings

UNIT_NAME = "beacon-memory.service"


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
        f"ExecStart={_quoted(sys.executable)} {' '.join(SERVE)} --port {settings.memory_port}",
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
