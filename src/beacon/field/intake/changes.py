"""What a later message changes in a record."""

from beacon.field.forms import Medevac, salvage
from beacon.field.forms.base import LOCATION, TIME
from beacon.field.forms.medevac import BREAKDOWNS, PATIENT_TYPE, PRECEDENCE
from beacon.field.log.payloads import Statement
from beacon.field.log.records import Record
from beacon.field.reader.result import Draft
from beacon.field.tools.editor import Editor

WHERE = frozenset({*LOCATION, "place"})
WHO_AND_WHEN = frozenset({"unit", *TIME})


def is_only_a_location(draft: Draft) -> bool:
    """Whether a draft says no more than where, which a sender does to correct a grid or to answer for line 1."""
    rest = {name: value for name, value in draft.fields.items() if name not in {*WHERE, *WHO_AND_WHEN, "description"}}
    return bool(draft.fields.keys() & WHERE) and rest in ({}, {"type": "position"})


def apply_change(
    editor: Editor, record: Record, change: Statement, report_uuid: str, by: str | None, warnings: list[str]
) -> None:
    """Amend a record with what a later message said."""
    fields, evidence = dict(change.fields), dict(change.evidence)
    if "unit" in record.evidence or "unit" in record.fields:
        fields.pop("unit", None)
    form, _ = salvage(record.kind, record.latest.fields)
    if isinstance(form, Medevac):
        # A total summed from line 5 alone does not overrule the one that line 3 gave.
        if form.precedence() and fields.keys() & set(PATIENT_TYPE) and not fields.keys() & set(PRECEDENCE):
            fields.pop("patients", None)
        if total := fields.get("patients") or form.total():
            fields |= dict.fromkeys(change.uncounted, total)
            evidence |= change.uncounted
        for names in BREAKDOWNS.values():
            if fields.keys() & set(names):
                fields = dict.fromkeys(names) | fields  # A line that is sent again replaces the old one whole.
    editor.amend(record.event_uuid, fields, by=by, report_uuid=report_uuid, evidence=evidence, warnings=warnings)
