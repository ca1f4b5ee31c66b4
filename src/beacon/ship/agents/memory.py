"""Handing agents `beacon memory` as an MCP server."""

import os
import sys
from pathlib import Path

from beacon.core.settings import AppSettings
from beacon.ship.stored import save

SERVER_NAME = "live-memory"


class MemoryPlaces(AppSettings):
    """Where the user's own `beacon memory` keeps its things."""

    memory_data_dir: Path | None = None

    def offer(self, folder: Path) -> Path:
        """Write the MCP configuration of a memory that keeps its databases in `folder`, and so ends with it.

        It names every place, since a client may start the server with few of our variables, and in a worktree.
        """
        places = {"BEACON_HOME": self.home, "BEACON_MODELS_DIR": self.models, "LIVE_MEMORY_DATA_DIR": folder}
        server = {
            "command": sys.executable,
            "args": ["-P", "-m", "beacon", "memory", "serve", "--stdio"],
            "env": {name: str(place.expanduser().absolute()) for name, place in places.items()},
            "trust": True,
        }
        save(folder / "mcp.json", {"mcpServers": {SERVER_NAME: server}})
        # The model that was chosen with `beacon memory config set`.
        usual = Path(os.environ.get("LIVE_MEMORY_DATA_DIR") or self.memory_data_dir or self.home / "memory")
        (folder / "config.json").unlink(missing_ok=True)
        (folder / "config.json").symlink_to(usual.expanduser().absolute() / "config.json")
        return folder / "mcp.json"
