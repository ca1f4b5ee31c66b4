"""The `claude` program as a plain model: it gets no tool of its own, and an empty folder to stand in."""

import json
import os
import shutil
from tempfile import TemporaryDirectory
from typing import Any

import anyio
from pydantic import BaseModel, ValidationError
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from beacon.core.models.turns import ModelError, json_in

FLAGS = (
    *("--print", "--output-format", "json", "--no-session-persistence"),
    *("--tools", "", "--strict-mcp-config", "--permission-mode", "default", "--setting-sources", "user"),
)
SYSTEM_PROMPT = (
    "The input is a JSON object. Follow its `instructions`, and give the assistant's next reply in its `conversation`. "
    "If it lists `tools`, you may call them by replying with nothing but this JSON: "
    '{"calls": [{"name": "...", "arguments": {}}]}'
)


class _Tokens(BaseModel):
    input_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    output_tokens: int = 0


class _Result(BaseModel):
    result: str = ""
    is_error: bool = False
    subtype: str = "success"
    stop_reason: str | None = None
    usage: _Tokens = _Tokens()


class _Call(BaseModel):
    name: str
    arguments: dict[str, Any] = {}


class _Calls(BaseModel):
    calls: list[_Call]


class ClaudeCli(Model):
    """Runs the program once for each request. The caller's tools are described to it in words."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    @property
    def model_name(self) -> str:
        return self._name

    @property
    def system(self) -> str:
        return "claude-cli"

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        result = await self._run(_input(messages, model_request_parameters), model_settings or {})
        tokens = result.usage
        read = tokens.input_tokens + tokens.cache_read_input_tokens + tokens.cache_creation_input_tokens
        return ModelResponse(
            _parts(result.result) if model_request_parameters.function_tools else [TextPart(result.result)],
            usage=RequestUsage(
                input_tokens=read,
                output_tokens=tokens.output_tokens,
                cache_read_tokens=tokens.cache_read_input_tokens,
                cache_write_tokens=tokens.cache_creation_input_tokens,
            ),
            model_name=self._name,
            finish_reason="length" if result.stop_reason == "max_tokens" else "stop",
        )

    async def _run(self, text: str, settings: ModelSettings) -> _Result:
        program = shutil.which("claude")
        if program is None:
            raise ModelError("the model was not reached: install Claude Code, or put the claude program on PATH")
        limits = {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(settings["max_tokens"])}
        if not settings.get("thinking"):
            limits["MAX_THINKING_TOKENS"] = "0"
        command = [program, *FLAGS, "--model", self._name, "--system-prompt", SYSTEM_PROMPT]
        with TemporaryDirectory() as folder:
            try:
                run = await anyio.run_process(
                    command, input=text.encode(), check=False, cwd=folder, env=os.environ | limits
                )
            except (OSError, anyio.BrokenResourceError) as error:
                raise ModelError(f"{program} could not be run ({error!r}): check that `claude -p hi` works") from None
        try:
            result = _Result.model_validate_json(run.stdout)
        except ValidationError:
            result = _Result(is_error=True, result=(run.stderr or run.stdout).decode(errors="replace"))
        if run.returncode or result.is_error or result.subtype != "success":
            reason = " ".join(result.result.split())[:300] or f"{result.subtype}, exit status {run.returncode}"
            raise ModelError(f"the claude program failed ({reason}): check that `claude -p hi` works")
        return result


def _input(messages: list[ModelMessage], parameters: ModelRequestParameters) -> str:
    conversation: list[dict[str, object]] = []
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, UserPromptPart):
            conversation.append({"user": part.content})
        elif isinstance(part, TextPart):
            conversation.append({"assistant": part.content})
        elif isinstance(part, ToolCallPart):
            conversation.append({"assistant_called": part.tool_name, "arguments": part.args})
        elif isinstance(part, ToolReturnPart):
            conversation.append({"result_of": part.tool_name, "result": part.content})
    whole = {
        "instructions": next((m.instructions for m in messages if isinstance(m, ModelRequest)), None),
        "tools": [
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters_json_schema}
            for tool in parameters.function_tools
        ],
        "conversation": conversation,
    }
    # The program attaches any file that its input names as @path.
    return json.dumps(whole, ensure_ascii=False).replace("@", "\\u0040")


def _parts(text: str) -> list[ModelResponsePart]:
    if '"calls"' not in text:
        return [TextPart(text)]
    try:
        return [ToolCallPart(call.name, call.arguments) for call in _Calls.model_validate_json(json_in(text)).calls]
    except ValidationError:
        raise ModelError("the claude program wrote its tool calls as broken JSON: try again") from None
