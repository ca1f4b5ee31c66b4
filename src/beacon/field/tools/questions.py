"""The two tools that only read."""

from itertools import islice
from typing import Literal, cast

from beacon.core.errors import BeaconError
from beacon.core.text import counted, listed
from beacon.field.analysis.supply import forecast
from beacon.field.analysis.supply.books import Books
from beacon.field.doctrine.library import NOT_FOUND, Library
from beacon.field.doctrine.views import Passage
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
MAX_PASSAGES = 3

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
    engine: Literal["builtin", "model"] = "builtin"
    records: list[Record] = []
    forecasts: list[forecast.Forecast] = []
    passages: list[Passage] = []


class Questions:
    """Answers from the log, by code."""

    def __init__(
        self, log: Log, catalogue: Catalogue, roster: Roster, supply: Books, library: Library, settings: Settings
    ) -> None:
        self._log = log
        self._catalogue = catalogue
        self._roster = roster
        self._supply = supply
        self._library = library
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
            return self._from_manuals(question)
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

    def _from_manuals(self, question: Query) -> Answer:
        asked = Answer(kind="query", question=question.stated(), text="Say what to look up in the manuals.")
        if not question.text:
            return asked
        try:
            passages = self._library.search(question.text, MAX_PASSAGES).results
        except BeaconError as error:  # The same message may hold a casualty, whose read-back must still go out.
            return asked.model_copy(update={"text": f"The library could not be searched: {error}."})
        if not passages:
            return asked.model_copy(update={"text": NOT_FOUND})
        best = passages[0]
        others = list(dict.fromkeys(other.citation for other in passages if other.citation != best.citation))
        text = f"From {best.citation}: {best.text}" + (f"\nSee also {listed(others)}." if others else "")
        return asked.model_copy(update={"text": text, "passages": passages})

    def _find(self, question: Query) -> list[Record]:
        if question.about == "pending":
            units = self._roster.current()
            waiting = picture.pending(self._log, None if question.unit else MAX_RECORDS + 1)
            wanted = question.unit and units.key(question.unit)
            return [record for record in waiting if not wanted or units.key(record.fields.get("unit", "")) == wanted]
        live = self._catalogue.each(kind=cast(Kind | None, question.about), unit=question.unit, status=LIVE)
        return list(islice(live, MAX_RECORDS + 1))

    def _line(self, record: Record) -> str:
        state = None if record.status == "recorded" else f"[{words(record.stage or record.status)}]"
        unit = record.fields.get("unit")
        return phrase("-", shown(record.reported_at, self._settings.zone), unit and f"{unit}:", record.summary, state)
