"""A model's insights: one pass, with no tools, after each burst of records."""

import logging
from typing import Literal

from pydantic import BaseModel

from beacon.core.errors import BeaconError
from beacon.core.models.model import Model
from beacon.field.agent.clerk import prompt
from beacon.field.agent.figures import unsupported_figures
from beacon.field.agent.grounding import Unfounded
from beacon.field.agent.trace import Trace
from beacon.field.background import Worker
from beacon.field.forms.base import phrase
from beacon.field.insights.board import Insights
from beacon.field.insights.remarks import MAX_CHARACTERS
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import LIVE, Record
from beacon.field.settings import Settings
from beacon.field.times import shown

MOST_RECORDS = 40
MOST_KNOWN = 15
MOST_REMARKS = 3

logger = logging.getLogger(__name__)


class Remark(BaseModel):
    """Something that a staff should notice."""

    text: str
    sources: list[str] = []
    severity: Literal["info", "warning", "critical"] = "info"


class Remarks(BaseModel):
    """None, if there is nothing to notice."""

    insights: list[Remark]


class Observer:
    """Bursts that come during a pass count as one more."""

    def __init__(
        self, model: Model, catalogue: Catalogue, insights: Insights, trace: Trace, settings: Settings
    ) -> None:
        self._model = model
        self._catalogue = catalogue
        self._insights = insights
        self._trace = trace
        self._settings = settings
        self._worker = Worker("model-insights", self._follow)

    def start(self) -> None:
        """Begin to follow the bursts."""
        self._insights.watch.after_burst(lambda triggers: self._worker.wake())
        self._worker.start()

    def stop(self) -> None:
        """End, once the pass under way has."""
        self._worker.stop()

    def look(self) -> None:
        """Make one pass. A failure gives no insight, and a step in the trace."""
        latest = self._catalogue.page(status=LIVE, limit=MOST_RECORDS).items
        lines = {
            record.event_uuid: self._line(record) for record in latest if record.is_open and record.kind != "fires"
        }
        if not lines:
            return
        known = [f"Already known: {insight.text}" for insight in self._insights.current()[:MOST_KNOWN]]
        try:
            question, orders = "\n".join([*lines.values(), *known]), prompt("insights_prompt.md")[1]
            remarks = self._model.ask(question, Remarks, orders, self._settings.agent_timeout_s).insights
        except BeaconError as error:
            self._trace.note("REASONING", f"no model insights: {error}")
            return
        for remark in remarks[:MOST_REMARKS]:
            try:
                self._add(remark, lines)
            except BeaconError as error:
                self._trace.note("REASONING", f"a model insight was dropped ({error}): {remark.text}")

    def _add(self, remark: Remark, lines: dict[str, str]) -> None:
        cited = [uuid for uuid in lines if any(source.strip("[] ").startswith(uuid[:8]) for source in remark.sources)]
        if not cited:
            raise Unfounded("it cites no real record")
        if figures := unsupported_figures(remark.text[:MAX_CHARACTERS], "\n".join(lines[uuid] for uuid in cited)):
            raise Unfounded(f"its records do not hold {', '.join(figures)}")
        # Only a check by code may raise the loudest alarm.
        self._insights.add(remark.text, cited, "info" if remark.severity == "info" else "warning")

    def _line(self, record: Record) -> str:
        when, state = shown(record.reported_at, self._settings.zone), record.stage or record.status
        words = record.fields.get("description", "")[:300]
        return phrase(
            record.short_id, when, record.kind, state, record.fields.get("unit"), record.summary, words, separator=" | "
        )

    def _follow(self) -> None:
        while True:
            self._worker.wait()
            if self._worker.stopped:
                return
            try:
                self.look()
            except Exception:  # The next burst tries again.
                logger.exception("the model's pass over the records failed")
