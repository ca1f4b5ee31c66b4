"""The two tools that only read."""

from itertools import islice
from typing import Literal, cast

from beacon.core.text import counted
from beacon.field.analysis.supply import forecast
from beacon.field.analysis.supply.books import Books
from beacon.field.forms import Fields, Forecast, Form, Kind, Query
from beacon.field.forms.base import phrase, words
from beacon.field.log import picture
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import LIVE, Record, View
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.settings import Settings
from beacon.field.times import shown

MAX_RECORDS = 50
MAX_SAID = 5

_NOUNS = {
    "medevac": "MEDEVAC request",
    "fires": "fire request",
    "reroute": "route request",
    "consumption": "supply report",
    "event": "event",
    "pending": "waiting decision",
    None: "record",
}


class Answer(View):
    """The answer to one question, with what it rests on."""

    kind: Literal["forecast", "query"]
    question: Fields
    text: str
    records: list[Record] = []
    forecasts: list[forecast.Forecast] = []


class Questions:
    """Answers from the log, by code."""

    def __init__(self, log: Log, catalogue: Catalogue, roster: Roster, supply: Books, settings: Settings) -> None:
        self._log = log
        self._catalogue = catalogue
        self._roster = roster
        self._supply = supply
        self._settings = settings

    def answer(self, question: Form) -> Answer:
        """Answer either kind of question."""
        if isinstance(question, Forecast):
            return self.forecast_burndown(question)
        return self.query_state(cast(Query, question))

    def forecast_burndown(self, question: Forecast) -> Answer:
        """How long a supply will last."""
        # A question's class is derived from its item, and must not hide an item that reports put in another.
        supply_class = None if question.item else question.supply_class
        found = self._supply.forecasts(question.unit, supply_class, question.item)
        what = question.item or (supply_class and f"class {supply_class}") or "supply"
        nothing = phrase(f"No forecast: no {what} has been reported", question.unit and f"for {question.unit}") + "."
        text = forecast.spoken(found, self._settings.zone) or nothing
        return Answer(kind="forecast", question=question.stated(), text=text, forecasts=found[:MAX_RECORDS])

    def query_state(self, question: Query) -> Answer:
        """The latest records on a subject, for one unit or all."""
        if question.about == "doctrine":
            return Answer(kind="query", question=question.stated(), text="This release has no library of manuals.")
        found = self._find(question)
        records = found[:MAX_RECORDS]
        noun, whose = _NOUNS[question.about], question.unit and f"for {question.unit}"
        total = f"More than {MAX_RECORDS} {noun}s" if len(found) > MAX_RECORDS else counted(len(found), noun)
        heading = phrase(total if found else f"No {noun}s", whose)
        if question.about == "medevac" and 0 < len(found) <= MAX_RECORDS:
            patients = sum(record.fields.get("patients", 0) for record in records if not record.duplicate_of)
            heading += f", {counted(patients, 'patient')} in all"
        lines = [heading + (":" if records else "."), *map(self._line, records[:MAX_SAID])]
        return Answer(kind="query", question=question.stated(), text="\n".join(lines), records=records)

    def _find(self, question: Query) -> list[Record]:
        if question.about == "pending":
            units = self._roster.current()
            waiting = picture.pending(self._log)
            wanted = question.unit and units.key(question.unit)
            return [record for record in waiting if not wanted or units.key(record.fields.get("unit", "")) == wanted]
        live = self._catalogue.each(kind=cast(Kind | None, question.about), unit=question.unit, status=LIVE)
        return list(islice(live, MAX_RECORDS + 1))

    def _line(self, record: Record) -> str:
        state = None if record.status == "recorded" else f"[{words(record.stage or record.status)}]"
        unit = record.fields.get("unit")
        return phrase("-", shown(record.reported_at, self._settings.zone), unit and f"{unit}:", record.summary, state)
