"""From a record's history to the record. Pure, so every node that holds the same events shows the same record."""

from collections.abc import Sequence
from typing import Any

from beacon.field.forms import FORMS, Fields, Form, Kind, Medevac, salvage
from beacon.field.forms.medevac import TIME_LIMITS
from beacon.field.log.conflicts import conflicts, overruling, prevailing_verdict
from beacon.field.log.history import History, Step
from beacon.field.log.payloads import Amended, Created, Decided, Flagged, Retracted, Reviewed, Stage, Staged
from beacon.field.log.records import Proposal, Record, Status

# Among concurrent stages the later in this list stands: a crew that is on its way is not called back by accident.
_STAGE_RANK: Sequence[Stage] = ("cancelled", "requested", "dispatched", "picked_up", "delivered")
_URGENCY = {"urgent": 0, "urgent_surgical": 0, "fires": 1, "priority": 2, "reroute": 3, "routine": 4, "convenience": 5}
_KNOWN = {field.alias or name for form in FORMS.values() for name, field in form.model_fields.items()}
_FLAG_WARNINGS = {
    "check_fire": "CHECK FIRE: the sender has called check fire",
    "cancelled_by_sender": "the sender has cancelled this request: reject it to agree",
}


def fold(history: History) -> Record | None:
    """The record; `None` until the event that creates it has arrived."""
    return _Fold(history).record() if history.of(Created) else None


def undecided_amendments(history: History) -> list[Step[Amended]]:
    """The amendments that no decision has covered."""
    covered = {event_id for step in history.of(Decided) for event_id in step.payload.covers}
    return [step for step in history.of(Amended) if step.id not in covered]


def reading_warnings(history: History) -> list[str]:
    """The warnings that reading left on the latest values, as against those that the form's checks give."""
    state = _Fold(history)
    amendments = [*state.applied, *state.proposed]
    return (amendments[-1].payload if amendments else state.creation.payload).warnings


class _Fold:
    def __init__(self, history: History) -> None:
        self.history = history
        self.decisions = history.of(Decided)
        confirmations = [step for step in self.decisions if step.payload.verdict == "confirmed"]
        creations = history.of(Created)
        # Of twin creations, the one that a person confirmed stands.
        seen = (step for step in creations if any(confirmation.saw(step) for confirmation in confirmations))
        self.creation = next(seen, creations[0])
        self.kind = self.creation.payload.kind
        self.decision = self._deciding([step for step in self.decisions if step.payload.of == "request"])
        standing = (step for step in history.of(Retracted) if not overruling(history, self.kind, step))
        self.retraction = next(standing, None)
        self.status = self._status()
        self.applied, self.proposed = self._split_amendments()

    def record(self) -> Record:
        created, decision = self.creation.payload, self.decision
        form, values = self._values(self.applied)
        flags = sorted({step.payload.flag for step in self.history.of(Flagged) if not self._is_taken_back(step)})
        if self.status in ("pending", "confirmed"):
            live = (flag for flag in flags if flag == "check_fire" or self.status == "pending")
            values["warnings"] = [*(_FLAG_WARNINGS[flag] for flag in live), *values["warnings"]]
        proposal, forms = None, [form]
        if self.proposed and self.status == "confirmed":
            amended, latest = self._values([*self.applied, *self.proposed])
            names = latest["fields"] | values["fields"]
            changed = [name for name in names if latest["fields"].get(name) != values["fields"].get(name)]
            proposal = Proposal(**latest, changed=changed, cancels=any(step.payload.cancels for step in self.proposed))
            forms.append(amended)
        limit = TIME_LIMITS.get(form.precedence() or "") if isinstance(form, Medevac) else None
        return Record(
            **values,
            event_uuid=self.creation.content.subject,
            version=self.history.version,
            kind=self.kind,
            status=self.status,
            report_uuid=created.report_uuid,
            engine=created.engine,
            origin=self.creation.content.origin,
            created_at=self.creation.content.at,
            reported_at=created.reported_at,
            sender=created.sender,
            batch=created.batch,
            point=form.point(),
            due_at=created.reported_at + limit if limit else None,
            stage=self._stage(),
            decided_by=decision.content.by if decision else None,
            decided_at=decision.content.at if decision else None,
            auto_confirmed=bool(decision and decision.payload.auto),
            proposal=proposal,
            urgency=min(map(_urgency, forms)) if self.status == "pending" or proposal else None,
            flags=flags,
            conflicts=conflicts(self.history, self.kind),
            distinct_from=sorted(
                {other for step in self.history.of(Reviewed) if (other := step.payload.distinct_from)}
            ),
            merged_into=self.retraction.payload.merged_into if self.retraction else None,
        )

    def _deciding(self, decisions: list[Step[Decided]]) -> Step[Decided] | None:
        return min(decisions, key=lambda step: step.payload.verdict != prevailing_verdict(self.kind), default=None)

    def _status(self) -> Status:
        if self.retraction:
            return "retracted"
        if not FORMS[self.kind].needs_confirmation:
            return "recorded"
        return self.decision.payload.verdict if self.decision else "pending"

    def _split_amendments(self) -> tuple[list[Step[Amended]], list[Step[Amended]]]:
        """Those that are part of the record's values, and those that still await a decision."""
        amendments = self.history.of(Amended)
        if not self.decision or self.decision.payload.verdict == "rejected":
            return amendments, []
        applied, proposed = [], []
        for amendment in amendments:
            decision = self._deciding([step for step in self.decisions if amendment.id in step.payload.covers])
            if decision is None:
                proposed.append(amendment)
            elif decision.payload.verdict == "confirmed":
                applied.append(amendment)
        return applied, [step for step in proposed if not (step.payload.reinstates or self._is_taken_back(step))]

    def _is_taken_back(self, step: Step[Amended] | Step[Flagged]) -> bool:
        said = step.payload
        cancels = said.cancels if isinstance(said, Amended) else said.flag == "cancelled_by_sender"
        return cancels and any(later.payload.reinstates and later.saw(step) for later in self.history.of(Amended))

    def _values(self, amendments: list[Step[Amended]]) -> tuple[Form, dict[str, Any]]:
        created = self.creation.payload
        fields, evidence, sources, warnings = dict(created.fields), dict(created.evidence), {}, created.warnings
        for amended in (step.payload for step in amendments):
            for name, value in amended.fields.items():
                if fields.get(name) == value:
                    continue
                fields[name], evidence[name] = value, amended.evidence.get(name, [])
                sources[name] = amended.report_uuid
            warnings = amended.warnings
        form, fields, left_out = _checked(self.kind, fields)
        evidence = {name: spans for name, spans in evidence.items() if spans and name in fields}
        return form, {
            "fields": fields,
            "evidence": evidence,
            "sources": {name: report for name, report in sources.items() if report and name in evidence},
            "missing": form.missing(),
            "warnings": [*warnings, *left_out, *form.warnings()],
            "summary": form.summary(),
            "obstacle": form.obstacle(),
        }

    def _stage(self) -> Stage | None:
        if self.kind != "medevac" or self.status != "confirmed":
            return None
        stages = self.history.of(Staged)
        latest = [step.payload.stage for step in stages if not any(other.saw(step) for other in stages)]
        return max(latest, key=_STAGE_RANK.index, default="requested")


def _checked(kind: Kind, given: Fields) -> tuple[Form, Fields, list[str]]:
    """Whoever wrote the events, each field has the type that its form gives it. Those of a later release just stay."""
    form, left_out = salvage(
        kind, {name: value for name, value in given.items() if name in _KNOWN and value is not None}
    )
    stated = form.stated()
    values = ((name, stated.get(name) if name in _KNOWN else value) for name, value in given.items())
    return form, {name: value for name, value in values if value is not None}, left_out


def _urgency(form: Form) -> int:
    return _URGENCY[(form.precedence() or "urgent") if isinstance(form, Medevac) else form.kind]
