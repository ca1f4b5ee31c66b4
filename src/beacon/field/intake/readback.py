"""The reply as it would go over the radio: what was copied, and what to send next."""

from collections.abc import Sequence

from beacon.core.text import counted, listed
from beacon.field.forms import Medevac, salvage
from beacon.field.forms.base import phrase, words
from beacon.field.forms.medevac import LINE_LABELS, LINE_OF_MISSING, PRECEDENCE
from beacon.field.log.records import Record
from beacon.field.log.reports import Report

MAX_QUOTE = 80

_REQUESTS = {"medevac": "MEDEVAC", "fires": "call for fire", "reroute": "route request"}
_ASK = {"unit": "your call sign", "grid": "a full grid", "from": "your start point", "to": "your destination"}


def read_back(report: Report, records: Sequence[Record], candidates: Sequence[Record], answers: Sequence[str]) -> str:
    """`candidates` are the requests that a change in the message could mean."""
    lines = [_about(record, changed=record.event_uuid in report.changed) for record in records]
    if candidates:
        choices = "; or ".join(f"{record.short_id}, {record.latest.summary}" for record in candidates)
        lines.append(f"Which request do you mean: {choices}? Nothing has been changed.")
    lines += answers
    if not lines:
        kept = "It is kept in the inbox." if report.state == "inbox" else "It is kept."
        lines.append(f"No record was made from this message. {kept}")
    if report.unread and report.warnings and not records:
        lines += [f"{warning[0].upper()}{warning[1:].rstrip('.')}." for warning in report.warnings]
    elif report.unread:
        lines.append(f"Say again {listed([_quote(report.text[start:end]) for start, end in report.unread[:3]])}.")
    call = f"{report.speaker}, this is Beacon." if report.speaker else None
    return phrase(call, "\n".join(lines), "Over." if call or records else None)


def _about(record: Record, changed: bool) -> str:
    name = _REQUESTS.get(record.kind)
    whose = f" for {record.fields['unit']}" if "unit" in record.fields else ""
    if name is None:
        return f"{'Corrected' if changed else 'Logged'}{whose}: {record.summary}."
    if "check_fire" in record.flags:
        return f"Check fire is flagged on {name} {record.short_id}. Beacon tasks nobody: pass it by voice."
    if record.is_withdrawn:
        return f"Your cancellation of {name} {record.short_id} is copied and awaits the operator."
    form, _ = salvage(record.kind, record.latest.fields)
    if isinstance(form, Medevac):
        copied = "; ".join(f"line {line}, {said}" for line, said in form.lines().items() if said) or "no lines"
        wanted = {LINE_OF_MISSING[name] for name in form.missing() if name in LINE_OF_MISSING}
        if form.patients and form.precedence() and form.patients != sum(form.counts(PRECEDENCE).values()):
            copied += f"; {counted(form.patients, 'patient')} in all"
            wanted.add(3)
        ask = listed([f"line {line} ({LINE_LABELS[line - 1].lower()})" for line in sorted(wanted)])
    else:
        copied, ask = form.summary(), listed([_ASK.get(name, name) for name in form.missing()])
    return phrase(
        f"I read back {'amended ' if changed else ''}{name} {record.short_id}{whose}: {copied}.",
        record.duplicate_of and f"This seems to repeat {record.duplicate_of[:8]}.",
        "It awaits confirmation." if record.urgency is not None else f"It is {words(record.stage or record.status)}.",
        ask and record.is_open and f"Send {ask}.",
    )


def _quote(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text if len(text) <= MAX_QUOTE else text[:MAX_QUOTE] + "..."}"'
