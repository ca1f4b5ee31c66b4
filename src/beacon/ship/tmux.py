"""A tmux window for each issue, to watch its log in. The agents do not depend on it."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from beacon.core.errors import InvalidInput

SESSION = "beacon"


class Tmux:
    """A server that this starts inherits `environment`, so that must hold no token."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        if not shutil.which("tmux"):
            raise InvalidInput("tmux is not installed: install it, or use `beacon ship logs N --follow`")
        self._environment = environment

    def show(self, log: Path) -> str | None:
        """The id of a pane that follows a log."""
        window = ("-d", "-n", log.stem, "-P", "-F", "#{pane_id}", "tail", "-n", "+1", "-F", str(log))
        return (
            self._pane(log)
            or self._run("new-window", "-t", f"={SESSION}:", *window)
            or self._run("new-session", "-s", SESSION, *window)
        )

    def close(self, log: Path) -> None:
        if pane := self._pane(log):
            self._run("kill-pane", "-t", pane)

    def _pane(self, log: Path) -> str | None:
        # Found by its command, since a stored id may by now be that of a pane of the user's.
        panes = self._run("list-panes", "-s", "-t", f"={SESSION}:", "-F", "#{pane_id} #{pane_start_command}") or ""
        return next((line.split()[0] for line in panes.splitlines() if str(log) in line), None)

    def _run(self, *arguments: str) -> str | None:
        result = subprocess.run(["tmux", *arguments], env=self._environment, capture_output=True, text=True)
        return result.stdout.strip() or None
