"""`beacon doctor` and `beacon retry`."""

import os
from collections.abc import Iterator
from itertools import chain
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, say, say_json
from beacon.core.errors import BeaconError
from beacon.core.models.servers import USUAL_URLS
from beacon.core.models.settings import ModelSettings
from beacon.core.models.turns import ModelError
from beacon.core.text import counted
from beacon.field.agent.checkup import Check, check_model, find_servers
from beacon.field.cli.options import AutoConfirmFlag, DbOption, open_node, operator
from beacon.field.forms.base import phrase
from beacon.field.links.link import WAITING, LinkStatus
from beacon.field.node import Node
from beacon.field.reader.reader import Reader
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.settings import Settings
from beacon.field.voice.transcriber import Transcriber

SAMPLE = "Bravo Co at 38SMB12345678, 2 wounded gunshot urgent surgical"


def doctor(
    look_at: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Look for a model server there, in place of this machine's usual ports."),
    ] = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the database, the reader, voice, the links and the model, and say what to do next."""
    settings = Settings.load(db_path=db)
    urls = [ModelSettings.load(base_url=url).endpoint.url for url in look_at] if look_at else USUAL_URLS
    checks = []
    for check in chain(_database(settings), _reading(settings), check_model(settings), find_servers(settings, urls)):
        checks.append(check)
        if not as_json:
            say(f"{check.state:<8} {check.name:<9} {check.detail}")
            if check.remedy:
                say(f"{'':<18} Next: {check.remedy}")
    failed = [check.name for check in checks if check.state == "failed"]
    if as_json:
        say_json({"ok": not failed, "engine": settings.chosen_engine, "checks": checks})
    if failed:
        raise BeaconError(f"the set-up needs work: {', '.join(failed)}")


def retry(
    id: Annotated[str | None, typer.Argument(metavar="[ID]", help="A message's id. Default: all that failed.")] = None,
    auto_confirm: AutoConfirmFlag = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read again what the model failed to read. With BEACON_ENGINE=builtin, the built-in reader does it."""
    replies = []
    with open_node(db, auto_confirm) as node:
        for uuid in [id] if id else [job.report_uuid for job in node.agent.jobs.listed("error")]:
            reply = node.agent.retry(uuid, operator(node), auto_confirm)
            if (job := node.agent.jobs.get(reply.report_uuid)) and job.error:
                raise ModelError(job.error)
            replies.append(reply)
            if not as_json:
                say("\n".join([*(f"Warning: {warning}" for warning in reply.warnings), reply.response]))
    if as_json:
        say_json(replies)
    elif not replies:
        say("No message has failed.")


def _database(settings: Settings) -> Iterator[Check]:
    path = settings.database
    if not path.exists():
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if folder.is_dir() and os.access(folder, os.W_OK):
            yield Check(name="database", state="ok", detail=f"none yet; the first report creates {path}")
        else:
            yield Check(name="database", state="failed", detail=f"{path} cannot be created", remedy="give another --db")
        addresses = {"tak": settings.tak_url or settings.tak_package, "aip": settings.aip_base_url}
        yield from (
            Check(name=name, state="note", detail=f"waiting: {WAITING}") for name in addresses if addresses[name]
        )
        return
    try:
        with Node(path) as node:
            yield from _contents(node)
    except BeaconError as error:
        yield Check(name="database", state="failed", detail=str(error))


def _contents(node: Node) -> Iterator[Check]:
    detail = f"{node.settings.database} ({node.log.mode}, {counted(node.log.head(), 'event')})"
    yield Check(name="database", state="ok", detail=detail)
    if failed := node.agent.jobs.listed("error"):
        detail = f"the model failed on {counted(len(failed), 'message')}"
        yield Check(name="queue", state="warning", detail=detail, remedy="beacon retry")
    if waiting := node.agent.jobs.depth():
        detail = f"{counted(waiting, 'message')} waiting"
        yield Check(name="queue", state="note", detail=detail, remedy="beacon serve reads them, unless it is paused")
    library = node.library.status()
    yield Check(name="library", state="ok", detail=library.detail)
    yield from (Check(name="library", state="warning", detail=problem) for problem in library.problems)
    yield from (_link(link) for each in node.links.values() if (link := each.status()).state != "not_configured")


def _link(link: LinkStatus) -> Check:
    detail = (
        f"{phrase(link.state, link.detail, separator=': ')} ({link.backlog} to send, {link.set_aside_count} set aside)"
    )
    if link.state in ("down", "error"):
        return Check(name=link.name, state="failed", detail=detail)
    if link.set_aside_count:
        return Check(name=link.name, state="warning", detail=detail, remedy="beacon links status gives the reasons")
    return Check(name=link.name, state="ok" if link.connected else "note", detail=detail)


def _reading(settings: Settings) -> Iterator[Check]:
    reading = Reader(settings.lettering, Vocabulary.load(*settings.vocabulary_files)).read(SAMPLE)
    if [draft.kind for draft in reading.records] == ["medevac"]:
        yield Check(name="reader", state="ok", detail=f"reads a sample; the engine is {settings.chosen_engine}")
    else:
        yield Check(name="reader", state="failed", detail="misreads a plain sample", remedy="install Beacon again")
    voice = Transcriber(settings).status()
    detail = voice.detail or f"{voice.model} ({voice.backend})"
    yield Check(name="voice", state="ok" if voice.ready else "note", detail=detail)
