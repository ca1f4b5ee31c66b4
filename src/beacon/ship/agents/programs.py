"""How `claude`, `codex` and `gemini` are called, with the least that they need, and how their answers are read."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from beacon.core.text import without_surrogates
from beacon.ship.agents.memory import SERVER_NAME
from beacon.ship.config import AgentConfig

_MOST_TOKENS = 10**12


@dataclass(frozen=True)
class Call:
    """A command line, its input, and the variables that it needs."""

    command: list[str]
    stdin: str
    variables: dict[str, str] = field(default_factory=dict)


@dataclass
class Answer:
    """What an agent said last. `error` is a failure that it reported, whatever its exit status."""

    text: str
    tokens: int = 0
    error: str = ""

    def __post_init__(self) -> None:
        # JSON can spell half an emoji, which the state could not be saved with.
        self.text, self.error = without_surrogates(self.text), without_surrogates(self.error)


@dataclass(frozen=True)
class Claude:
    """It gets no shell, and neither the repository's hooks nor its MCP servers."""

    model: str
    executable = "claude"

    def call(self, prompt: str, edits: bool, mcp: Path | None) -> Call:
        # As a stream, since the plain JSON format is silent to the end, which looks like a stall.
        command = ["claude", "-p", "--output-format", "stream-json", "--verbose", "--model", self.model]
        command += ["--permission-mode", "acceptEdits" if edits else "default"]
        command += ["--tools", "Read,Edit,Write,Glob,Grep" if edits else "Read,Glob,Grep"]
        command += ["--setting-sources", "user", "--strict-mcp-config", "--no-session-persistence"]
        command += ["--mcp-config", str(mcp), "--allowedTools", f"mcp__{SERVER_NAME}"] if mcp else []
        return Call(command, _without_attachments(prompt))

    def answer(self, output: str) -> Answer:
        for last in reversed([found for found in _objects(output) if "is_error" in found or "result" in found]):
            text = str(last.get("result") or "")
            tokens = _total(last.get("usage"), r"\w+_tokens")
            if last.get("is_error") or last.get("subtype", "success") != "success":
                return Answer(text, tokens, f"{last.get('api_error_status') or last.get('subtype')} {text}")
            return Answer(text, tokens)
        return Answer(output)


@dataclass(frozen=True)
class Codex:
    """Its own sandbox keeps it in the workspace and off the network."""

    model: str | None = None
    executable = "codex"

    def call(self, prompt: str, edits: bool, mcp: Path | None) -> Call:
        command = ["codex", "exec", "--sandbox", "workspace-write" if edits else "read-only", "--json"]
        command += ["-m", self.model] if self.model else []
        if mcp:
            server = json.loads(mcp.read_bytes())["mcpServers"][SERVER_NAME]
            keys = {"command": server["command"], "args": server["args"]}
            for key, value in (keys | {f"env.{name}": place for name, place in server["env"].items()}).items():
                command += ["-c", f"mcp_servers.{SERVER_NAME}.{key}={json.dumps(value, ensure_ascii=False)}"]
        return Call([*command, "-"], prompt)

    def answer(self, output: str) -> Answer:
        text, tokens, error = output, 0, ""
        for event in _objects(output):
            match event:
                case {"type": "item.completed", "item": {"type": "agent_message", "text": str(said)}}:
                    text = said
                case {"type": "turn.completed"}:
                    tokens, error = tokens + _total(event.get("usage"), "(in|out)put_tokens"), ""
                case {"type": "turn.failed", "error": {"message": message}} | {"type": "error", "message": message}:
                    error = str(message)
        return Answer(text, tokens, error)


@dataclass(frozen=True)
class Gemini:
    """Without a terminal it is refused a shell, and in the default mode edits too."""

    model: str | None = None
    executable = "gemini"

    def call(self, prompt: str, edits: bool, mcp: Path | None) -> Call:
        command = ["gemini", "--approval-mode", "auto_edit" if edits else "default", "--output-format", "json"]
        # A trusted folder's own settings could name MCP servers, which are programs.
        command += ["--skip-trust", "--allowed-mcp-server-names", SERVER_NAME]
        command += ["-m", self.model] if self.model else []
        variables = {"GEMINI_CLI_SYSTEM_DEFAULTS_PATH": str(mcp)} if mcp else {}
        return Call([*command, "-p", "Do as the text above asks."], _without_attachments(prompt), variables)

    def answer(self, output: str) -> Answer:
        for last in reversed([found for found in _objects(output) if "response" in found or "error" in found]):
            tokens = 0
            with suppress(KeyError, TypeError, AttributeError):
                tokens = sum(_total(model["tokens"], "total") for model in last["stats"]["models"].values())
            return Answer(
                str(last.get("response") or ""), tokens, json.dumps(last["error"]) if last.get("error") else ""
            )
        return Answer(output)


@dataclass(frozen=True)
class Custom:
    """A program from the configuration. A relative path to it starts at the repository's root."""

    config: AgentConfig
    root: Path

    @property
    def executable(self) -> str:
        return self._located(self.config.command[0])

    def call(self, prompt: str, edits: bool, mcp: Path | None) -> Call:
        program, *arguments = self.config.command if edits else self.config.review_command or self.config.command
        return Call([self._located(program), *arguments], prompt, {"BEACON_MCP_CONFIG": str(mcp)} if mcp else {})

    def answer(self, output: str) -> Answer:
        return Answer(output)

    def _located(self, program: str) -> str:
        whole = os.path.expanduser(program)  # noqa: PTH111 - a `Path` would raise for an unknown user
        return str(self.root / whole) if "/" in program else program


Program = Claude | Codex | Gemini | Custom


def _without_attachments(prompt: str) -> str:
    """These programs attach any file that their input names as @path, and issue text is part of it."""
    return re.sub(r"(?<![\w\\])@", r"\\@", prompt)


def _objects(output: str) -> Iterator[dict[str, Any]]:
    """The JSON objects that begin a line, among whatever else a program prints."""
    decoder = json.JSONDecoder()
    # Each is read from a piece of its own, or every broken one would cost a pass over all that came before.
    for piece in re.split(r"\n(?=\{)", f"\n{output}")[1:]:
        with suppress(ValueError, RecursionError):
            yield decoder.raw_decode(piece)[0]


def _total(usage: object, keys: str) -> int:
    counts = usage.items() if isinstance(usage, dict) else ()
    return sum(n for key, n in counts if isinstance(n, int) and 0 < n < _MOST_TOKENS and re.fullmatch(keys, key))
