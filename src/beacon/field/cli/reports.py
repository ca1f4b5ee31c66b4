"""`beacon ask` and `beacon inbox`."""

from typing import Annotated

import typer

from beacon.core.console import JsonFlag, say, say_json
from beacon.core.errors import InvalidInput
from beacon.field.cli.cards import say_card, say_list
from beacon.field.cli.options import AutoConfirmFlag, DbOption, open_node, operator
from beacon.field.cli.reading import message_from
from beacon.field.cli.voice import AudioOption, message_in
from beacon.field.forms.base import phrase
from beacon.field.times import shown


def ask(
    text: Annotated[str | None, typer.Argument(help="The message, or - for standard input.")] = None,
    audio: AudioOption = None,
    sender: Annotated[str | None, typer.Option(help="Who sent it.")] = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When it was reported, as an ISO time.")] = None,
    id: Annotated[str | None, typer.Option(help="Your own id for it: sending it again then adds nothing.")] = None,
    auto_confirm: AutoConfirmFlag = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read a report, store it and answer it. This works beside a running server."""
    if (text is None) == (audio is None):
        raise InvalidInput("give a message, or --audio FILE, and not both")
    message, source = (message_in(audio), "voice") if audio else (message_from(text or ""), "text")
    with open_node(db, auto_confirm, create=True) as node:
        reply = node.ask(message, id=id, sender=sender, at=at, by=operator(node), source=source)
    if as_json:
        return say_json(reply)
    for record in reply.records:
        say_card(record, node.settings)
        say()
    for warning in reply.warnings:
        say(f"Warning: {warning}")
    return say(reply.response)


def inbox(
    done: Annotated[str | None, typer.Option(metavar="ID", help="Take this message out of the inbox.")] = None,
    note: Annotated[str | None, typer.Option(help="With --done: what was done about it.")] = None,
    apply_to: Annotated[
        str | None, typer.Option(metavar="ID", help="With --done: the request that its correction meant.")
    ] = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the messages that went, whole or in part, into no record; or deal with one."""
    if not done and (note or apply_to):
        raise InvalidInput("--note and --apply-to go with --done ID")
    with open_node(db) as node:
        if done:
            desk, by = node.desk.inbox, operator(node)
            report = desk.apply(done, apply_to, by) if apply_to else desk.done(done, note, by)
            return say_json(report) if as_json else say(f"{report.report_uuid[:8]} has been dealt with.")
        waiting = node.catalogue.inbox()
        if as_json:
            return say_json(waiting)
        for report in waiting.items:
            say(phrase(report.report_uuid[:8], shown(report.reported_at, node.settings.zone), report.speaker))
            say("\n".join(f"  > {line}" for line in report.text.splitlines()))
            for start, end in report.unread:
                say(f"  Unread: {' '.join(report.text[start:end].split())}")
            for doubt in report.doubts:
                say("  It could mean:")
                say_list(node.catalogue.records(doubt.candidates), node.settings, indent="    ")
        return say(
            f"{waiting.count} waiting. Clear one with: beacon inbox --done ID"
            if waiting.count
            else "The inbox is empty."
        )
