"""Records as the terminal shows them."""

from collections.abc import Sequence

from beacon.core.console import say, say_table
from beacon.field.forms import salvage
from beacon.field.forms.base import phrase, words
from beacon.field.log.records import Record
from beacon.field.settings import Settings
from beacon.field.times import shown


def standing(record: Record) -> str:
    """The status, with the stage and any waiting proposal."""
    proposal = record.proposal and ("cancellation proposed" if record.proposal.cancels else "amendment proposed")
    status = "auto-confirmed" if record.auto_confirmed and record.stands else record.status
    return phrase(status, record.stage and words(record.stage), proposal, separator=", ")


def say_card(record: Record, settings: Settings) -> None:
    """The printed form, what it lacks, and what to do next."""
    say(record.form().printed(settings.lettering))
    values = record.latest
    if record.proposal and record.proposal.changed:
        say("PROPOSED " + salvage(record.kind, values.fields)[0].printed(settings.lettering))
    rows = [
        ("Missing", ", ".join(values.missing)),
        *(("Warning", text) for text in dict.fromkeys([*record.warnings, *values.warnings])),
        *(("Conflict", text) for text in record.conflicts),
        ("Reported", shown(record.reported_at, settings.zone)),
        ("Due by", record.due_at and record.is_open and shown(record.due_at, settings.zone)),
        ("Status", f"{standing(record)} (version {record.version})"),
        ("Id", record.event_uuid),
        ("Next", _next_step(record)),
    ]
    say_table([(f"{label}:", value) for label, value in rows if value])


def say_list(records: Sequence[Record], settings: Settings, indent: str = "") -> None:
    """One line for each record."""
    say_table(list_rows(records, settings), indent)


def list_rows(records: Sequence[Record], settings: Settings) -> list[tuple[object, ...]]:
    """The cells of each record's line."""
    return [
        (
            record.short_id,
            f"v{record.version}",
            record.kind,
            shown(record.reported_at, settings.zone),
            record.fields.get("unit"),
            phrase(
                record.summary,
                record.status != "recorded" and f"[{standing(record)}]",
                record.due_at and record.is_open and f"due {shown(record.due_at, settings.zone)}",
                *(f"!{words(flag)}" for flag in record.flags),
                record.duplicate_of and "!duplicate",
                record.conflicts and "!conflict",
            ),
        )
        for record in records
    ]


def _next_step(record: Record) -> str | None:
    if record.urgency is None:
        return None
    if record.latest.obstacle:
        return f"beacon edit {record.short_id} FIELD=VALUE ({record.latest.obstacle})"
    return f"beacon confirm {record.short_id}, or beacon reject {record.short_id}"
