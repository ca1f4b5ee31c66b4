"""`beacon air`. Each command imports what it needs, so that help is quick."""

from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer
from typer.core import TyperGroup

from beacon.air.chart import chart_lines
from beacon.air.contract import MAX_MESSAGE, ChatReply, Report
from beacon.air.preferences import Language, Voice
from beacon.core.console import JsonFlag, note, say, say_json
from beacon.core.errors import BeaconError, InvalidInput
from beacon.core.network import is_loopback
from beacon.core.text import listed

if TYPE_CHECKING:
    from beacon.air.assistant import Assistant

LanguageOption = Annotated[str | None, typer.Option(help=f"{listed(get_args(Language), 'or')}. Default: as saved.")]
VoiceOption = Annotated[str | None, typer.Option(help=f"{listed(get_args(Voice), 'or')}. Default: as saved.")]


class _CityByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_city = args and args[0] not in (*self.commands, "--help")
        return super().parse_args(ctx, ["city", *args] if is_city else args)


air = typer.Typer(
    cls=_CityByDefault,
    help="Weather and air quality, as a chat. `beacon air CITY` is short for `beacon air city CITY`.",
    no_args_is_help=True,
)


@air.command()
def city(
    name: Annotated[list[str], typer.Argument(metavar="CITY", help="Such as Madras, or Coburg, Germany.")],
    language: LanguageOption = None,
    personality: VoiceOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Report a city's weather and air. With a question mark, this is `ask`."""
    text, style = _text(name), _style(language, personality)
    with _assistant() as assistant:
        reply = assistant.chat(text, **style) if "?" in text else assistant.run(text, **style)
    _print(reply, as_json)


@air.command()
def ask(
    message: Annotated[list[str], typer.Argument(help="Such as: can I run in Chennai this evening?")],
    language: LanguageOption = None,
    personality: VoiceOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say anything, as in the app's chat."""
    text, style = _text(message), _style(language, personality)
    with _assistant() as assistant:
        reply = assistant.chat(text, **style)
    _print(reply, as_json)


@air.command()
def serve(
    host: Annotated[str | None, typer.Option(envvar="API_HOST", help="A loopback address. Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(envvar="API_PORT", help="0 takes any free one. Default: 8000.")] = None,
) -> None:
    """Serve the API and the app."""
    from beacon.air.api import create_app
    from beacon.core import server

    with _assistant(air_host=host, air_port=port) as assistant:
        host, port = assistant.settings.air_host, assistant.settings.air_port
        if not is_loopback(host):
            raise InvalidInput(f"listening on {host} would let anyone on the network use your model key: use 127.0.0.1")
        listener, health, app = server.bind(host, port), assistant.health(), create_app(assistant)
        say(f"Beacon Air is at {server.url_of(listener)}")
        if health.llm:
            note(f"Replies are written by {health.llm} ({health.provider}), chosen by {health.source}.")
        else:
            note(f"Replies come from templates: {health.source or 'no model is set'}.")
        server.serve(app, listener, interrupt=assistant.interrupt)


@air.command()
def check(
    url: Annotated[str, typer.Argument(help="The backend, such as http://127.0.0.1:8000.")],
    town: Annotated[str, typer.Option("--city", help="A city that it should know.")] = "Chennai",
    every_route: Annotated[bool, typer.Option("--all", help="Fail a backend that lacks an optional route.")] = False,
    timeout: Annotated[float, typer.Option(min=0.001, max=3600, help="Seconds to wait for each reply.")] = 120,
    as_json: JsonFlag = False,
) -> None:
    """Test any backend against the REST contract."""
    from beacon.air import conformance

    findings = []
    for finding in conformance.check(url, town, every_route, timeout):
        findings.append(finding)
        if not as_json:
            say(f"{finding.result:8}{finding.check}{f': {finding.detail}' if finding.detail else ''}")
    failed = sum(finding.result == "failed" for finding in findings)
    if as_json:
        say_json({"ok": not failed, "findings": findings})
    if failed:
        raise BeaconError(f"{url} breaks the contract in {failed} of {len(findings)} checks")
    if not as_json:
        say(f"{url} keeps the contract.")


def _assistant(**flags: Any) -> "Assistant":
    from beacon.air.assistant import Assistant
    from beacon.air.settings import Settings

    return Assistant(Settings.load(**flags))


def _text(words: list[str]) -> str:
    if not 0 < len(text := " ".join(words).strip()) <= MAX_MESSAGE:
        raise InvalidInput(f"give a city or a message of 1 to {MAX_MESSAGE} characters")
    return text


def _style(language: str | None, personality: str | None) -> dict[str, str]:
    style = {}
    for option, given, kind in (("language", language, Language), ("personality", personality, Voice)):
        if given is not None:
            choices = {choice.lower(): choice for choice in get_args(kind)}
            if given.lower() not in choices:
                raise InvalidInput(f"--{option} is {listed(get_args(kind), 'or')}, not {given!r}")
            style[option] = choices[given.lower()]
    return style


def _print(reply: Report | ChatReply, as_json: bool) -> None:
    if as_json:
        return say_json(reply)
    say(reply.meme if isinstance(reply, Report) else reply.message)
    if reply.details and reply.coords:
        where = ", ".join(filter(None, (reply.city, reply.coords.country)))
        engine = f"{reply.engine} ({reply.engine_note})" if reply.engine_note else reply.engine
        footer = f"{where}. Fetched {reply.details.age_s // 60} min ago. Engine: {engine}."
        say("\n".join(("", *chart_lines(reply.details.hours), footer, reply.details.credit)))
    return None
