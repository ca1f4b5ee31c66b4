"""One request to a provider, through pydantic-ai. Importing this takes seconds, so only `Model` does, when it must."""

import json
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Any

import httpx2
from pydantic_ai import exceptions, messages, models
from pydantic_ai.direct import model_request
from pydantic_ai.models.instrumented import InstrumentationSettings
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings as RequestSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_core import from_json, to_json

from beacon.core.extras import require
from beacon.core.models.dialects import extra_body
from beacon.core.models.servers import HOW_TO_WIDEN, Kind, http_client, unreachable
from beacon.core.models.settings import OPENAI_URL, ModelSettings
from beacon.core.models.turns import Brief, Call, Fault, ModelError, Turn, Usage
from beacon.core.text import without_surrogates

History = list[messages.ModelMessage]

CONNECT_TIMEOUT_S = 5.0
MAX_CALLS = 100
# No tokeniser packs more than this into a token on average, so a lower count means that the prompt was cut.
MOST_CHARACTERS_PER_TOKEN = 7
# The SDKs insist on a key, and would otherwise take another service's from the environment.
NO_KEY = "none"


class Wire:
    """A provider's client. It lives on one event loop."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._endpoint = settings.endpoint
        self._closing = AsyncExitStack()
        self._tracing = self._tracer(settings.otel_endpoint) if settings.otel_endpoint else None
        self._model = self._build()
        self._refused: set[str] = set()

    async def close(self) -> None:
        """Close its connections, and send the last spans."""
        await self._closing.aclose()

    async def exchange(self, kind: Kind, brief: Brief, history: History, said: str | Mapping[str, str]) -> Turn:
        """Send a prompt, or the last calls' results by id. Both sides are added to `history`."""
        instructions, tools, schema = brief.instructions, brief.tools, brief.schema
        request = messages.ModelRequest(_parts(history, said), instructions=instructions or None)
        parameters = models.ModelRequestParameters(
            function_tools=[
                ToolDefinition(
                    name=t.name, description=t.description, parameters_json_schema=t.parameters, strict=False
                )
                for t in tools
            ]
        )
        if schema and self._model.profile.get("supports_json_schema_output"):
            parameters.output_mode, parameters.prompted_output_template = "native", False
            parameters.output_object = OutputObjectDefinition(schema, name="reply")
        try:
            response = await self._request(kind, [*self._earlier(brief), *history, request], parameters, brief)
        except ModelError:
            raise
        except Exception as error:  # The SDKs fail in many ways on a reply that is not what they expect.
            raise self._explained(error, kind) from error
        if kind == "ollama":
            sent = len(instructions) + len(str(said)) + sum(len(json.dumps(tool.parameters)) for tool in tools)
            if 0 < response.usage.input_tokens < sent / MOST_CHARACTERS_PER_TOKEN:
                raise ModelError(f"Ollama cut the prompt short to fit its context: {HOW_TO_WIDEN[kind]}")
        turn = self._turn(response, brief)
        history += [request, response]
        return turn

    def _earlier(self, brief: Brief) -> History:
        history: History = []
        for number, (prompt, reply) in enumerate(brief.earlier, 1):
            marked = number == len(brief.earlier) and self._endpoint.provider == "anthropic"
            part = messages.UserPromptPart([prompt, messages.CachePoint()] if marked else prompt)
            history += [
                messages.ModelRequest([part], instructions=brief.instructions or None),
                messages.ModelResponse([messages.TextPart(reply)]),
            ]
        return history

    async def _request(
        self, kind: Kind, history: History, parameters: models.ModelRequestParameters, brief: Brief
    ) -> messages.ModelResponse:
        settings = RequestSettings(max_tokens=brief.max_tokens or self._settings.max_output_tokens)
        temperature = brief.temperature
        extras: dict[str, Any] = {}
        if self._endpoint.provider == "openai" and kind != "openai":
            dialect = extra_body(kind, self._endpoint.model, self._settings.thinking, temperature)
            settings["extra_body"] = extras = {key: dialect[key] for key in dialect.keys() - self._refused}
        else:
            settings["thinking"] = self._settings.thinking
            if temperature is not None:
                settings["temperature"] = temperature
        if brief.extra_body and self._endpoint.provider == "openai":
            settings["extra_body"] = extras | dict(brief.extra_body)
        try:
            return await model_request(
                self._model,
                history,
                model_settings=settings,
                model_request_parameters=parameters,
                instrument=self._tracing or False,
            )
        except exceptions.ModelHTTPError as error:
            # A strict server names the keys that it does not take. Each try has fewer, so this ends.
            named = {key for key in extras if key in str(error.body)}
            if error.status_code not in (400, 422) or not named:
                raise
            self._refused |= named
        return await self._request(kind, history, parameters, brief)

    def _turn(self, response: messages.ModelResponse, brief: Brief) -> Turn:
        cut_off = response.finish_reason == "length"
        if cut_off and brief.max_tokens is None:
            raise self._cut_off()
        if len(response.tool_calls) > MAX_CALLS:
            raise ModelError(f"the model made {len(response.tool_calls):,} calls at once, and the limit is {MAX_CALLS}")
        calls = [Call(call.tool_call_id, call.tool_name, _arguments(call)) for call in response.tool_calls]
        text = without_surrogates(response.text or "").strip()
        if not (text or calls or cut_off):
            raise self._empty()
        spent = response.usage
        usage = Usage(1, spent.input_tokens, spent.output_tokens, spent.cache_read_tokens, spent.cache_write_tokens)
        return Turn(text, without_surrogates(response.thinking or "").strip(), calls, usage, cut_off)

    def _cut_off(self) -> ModelError:
        return ModelError(
            f"the model's reply was cut off: raise BEACON_MAX_OUTPUT_TOKENS (now {self._settings.max_output_tokens}) "
            "or the server's context"
        )

    def _empty(self) -> ModelError:
        return ModelError(f"{self._endpoint} gave an empty reply: try again, or choose another BEACON_MODEL")

    def _explained(self, error: Exception, kind: Kind) -> ModelError:
        if ours := _own_cause(error):
            return ours
        if isinstance(error, exceptions.OutputTokenLimitExceeded):
            return self._cut_off()
        if isinstance(error, exceptions.ModelEmptyResponseError):
            return self._empty()
        if isinstance(error, exceptions.ModelConnectionError):
            return unreachable(self._endpoint)
        if not isinstance(error, exceptions.ModelHTTPError):
            said = self._quoted(error)
            return ModelError(f"{self._endpoint} gave a reply that cannot be used ({said}): check BEACON_BASE_URL")
        remedies = {401: "check BEACON_API_KEY", 403: "check BEACON_API_KEY", 429: "try again later"}
        remedies[404] = "check BEACON_MODEL and BEACON_BASE_URL"
        remedy = remedies.get(error.status_code, "`beacon doctor` checks the set-up")
        if isinstance(error, exceptions.ModelContextWindowExceededError) or "context size" in str(error.body):
            remedy = HOW_TO_WIDEN[kind]
        said = self._quoted(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body)
        return ModelError(f"{self._endpoint} answered {error.status_code} ({said}): {remedy}", _fault(error))

    def _quoted(self, said: object) -> str:
        """A server's words, short, and without the key that some servers repeat."""
        text = without_surrogates(" ".join(str(said).split()))
        return (text.replace(self._endpoint.key, "***") if self._endpoint.key else text)[:240]

    def _build(self) -> models.Model:
        endpoint = self._endpoint
        if endpoint.provider == "claude-cli":
            from beacon.core.models.claude_cli import ClaudeCli

            return ClaudeCli(endpoint.model)
        http = http_client(endpoint.url)
        self._closing.push_async_callback(http.aclose)
        options: dict[str, Any] = {
            "base_url": endpoint.url,
            "api_key": endpoint.key or NO_KEY,
            "max_retries": self._settings.model_retries,
            "timeout": httpx2.Timeout(None, connect=CONNECT_TIMEOUT_S),  # `Model` limits the whole exchange.
            "http_client": http,
        }
        return self._anthropic(options) if endpoint.provider == "anthropic" else self._openai(options)

    def _anthropic(self, options: dict[str, Any]) -> models.Model:
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(
            self._endpoint.model,
            provider=AnthropicProvider(anthropic_client=AsyncAnthropic(**options)),
            settings=AnthropicModelSettings(anthropic_cache_instructions=True),
        )

    def _openai(self, options: dict[str, Any]) -> models.Model:
        from openai import AsyncOpenAI
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.profiles.openai import OpenAIModelProfile
        from pydantic_ai.providers.openai import OpenAIProvider
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        client = AsyncOpenAI(**options)
        if self._endpoint.url == OPENAI_URL:
            return OpenAIChatModel(self._endpoint.model, provider=OpenAIProvider(openai_client=client))
        # Ollama passes over `max_completion_tokens`, which would leave its replies with no cap.
        profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=False, supports_json_schema_output=True)
        provider = OpenAICompatibleProvider("compatible", openai_client=client, profile=profile)
        return OpenAIChatModel(self._endpoint.model, provider=provider)

    def _tracer(self, url: str) -> InstrumentationSettings:
        require("otel", "BEACON_OTEL_ENDPOINT", "opentelemetry.exporter.otlp.proto.http", "opentelemetry.sdk")
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        provider = TracerProvider(resource=Resource.create({"service.name": "beacon"}))
        exporter = OTLPSpanExporter(f"{url.removesuffix('/v1/traces')}/v1/traces", timeout=CONNECT_TIMEOUT_S)
        provider.add_span_processor(BatchSpanProcessor(exporter))
        self._closing.callback(provider.shutdown)
        return InstrumentationSettings(tracer_provider=provider, include_content=False)


def _parts(history: History, said: str | Mapping[str, str]) -> list[messages.ModelRequestPart]:
    if isinstance(said, str):
        return [messages.UserPromptPart(said)]
    calls = [part for part in history[-1].parts if isinstance(part, messages.ToolCallPart)]
    return [messages.ToolReturnPart(call.tool_name, said[call.tool_call_id], call.tool_call_id) for call in calls]


def _arguments(call: messages.ToolCallPart) -> dict[str, Any] | None:
    """Pydantic's parser refuses what could not be stored: deep nesting, lone surrogates, endless digits."""
    try:
        arguments = from_json((call.args or "{}") if isinstance(call.args, str) else to_json(call.args or {}))
    except (ValueError, TypeError):
        return None
    return arguments if isinstance(arguments, dict) else None


def _fault(error: exceptions.ModelHTTPError) -> Fault:
    # Gemini has no status of its own for a bad key.
    names_the_key = any(words in str(error.body) for words in ("API_KEY_INVALID", "API key"))
    if error.status_code in (401, 403) or (error.status_code == 400 and names_the_key):
        return "auth"
    return "rate_limit" if error.status_code == 429 else "unknown"


def _own_cause(error: BaseException | None) -> ModelError | None:
    """The SDKs take any failure of our HTTP client for a lost connection."""
    while error and not isinstance(error, ModelError):
        error = error.__cause__
    return error if isinstance(error, ModelError) else None
