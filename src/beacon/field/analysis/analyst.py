"""All that is worked out from the log, put together."""

from datetime import timedelta, tzinfo

from beacon.core.errors import InvalidInput, NotFound
from beacon.field.analysis.cautions import Cautions
from beacon.field.analysis.routes.hazards import Closure
from beacon.field.analysis.routes.planner import NO_ROADS, Planner
from beacon.field.analysis.routes.roads import Roads
from beacon.field.analysis.situation import Situation
from beacon.field.analysis.supply.books import Books
from beacon.field.analysis.thresholds import SharedThresholds
from beacon.field.analysis.whatif import Assumptions, Comparison, Journey, Move, Outcome, projections
from beacon.field.forms import Reroute
from beacon.field.forms.reroute import Plan
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import Record
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.reader.vocabulary import Vocabulary

REQUESTS_COMPARED = 5


class Analysis:
    """One node's forecasts, routes and cautions."""

    def __init__(self, log: Log, catalogue: Catalogue, roster: Roster, vocabulary: Vocabulary, zone: tzinfo) -> None:
        self._log = log
        self.thresholds = SharedThresholds(log)
        self.situation = Situation(log)
        self.supply = Books(log, roster, vocabulary, self.thresholds)
        self.roads = Roads(log)
        self.planner = Planner(log, roster, self.roads, self.situation, self.thresholds, zone)
        self.cautions = Cautions(log, catalogue, roster, self.situation, self.planner, self.thresholds, zone)

    def what_if(self, assumed: Assumptions) -> Comparison:
        """Forecasts and routes as they are, and as they would be."""
        with self._log.database.read():
            now, thresholds = self._log.clock(), self.thresholds.current()
            which = assumed.unit, assumed.supply_class, assumed.item
            requests = self.supply.requests(*which) if assumed.has_resupply else []
            supplies = [projections(one, requests, assumed, now, thresholds) for one in self.supply.forecasts(*which)]
            closed = self.planner.closing(assumed.close, "assumed closed")
            journeys: list[tuple[Journey, Record | None]] = [(journey, None) for journey in assumed.routes]
            journeys += [] if journeys else self._requested_journeys()
            before = [self._move(journey, record, []) for journey, record in journeys]
            after = [self._move(journey, record, closed) for journey, record in journeys] if closed else before
        warnings = [f"{closure.what} is not on the map" for closure in closed if not closure.is_placed]
        if assumed.close and not (closed and journeys):
            warnings.append("there is no route request to compare: name a journey" if closed else NO_ROADS)
        if any(which) and not supplies:
            warnings.append("no such supply has been reported")
        return Comparison(
            before=Outcome(forecasts=[pair[0] for pair in supplies], routes=before),
            after=Outcome(forecasts=[pair[1] for pair in supplies], routes=after),
            warnings=warnings,
        )

    def current_route_requests(self) -> list[tuple[Record, Reroute]]:
        """The pending and confirmed ones that are recent enough to be under way, newest first."""
        since = self._log.clock() - timedelta(hours=self.thresholds.current().hazard_hours)
        requests = ((record, record.form()) for record in self.situation.route_requests(since))
        return [(record, form) for record, form in requests if isinstance(form, Reroute)]

    def _requested_journeys(self) -> list[tuple[Journey, Record]]:
        return [
            (Journey(from_=form.from_, to=form.to, avoid=form.avoid), record)
            for record, form in self.current_route_requests()
            if form.from_ and form.to
        ][:REQUESTS_COMPARED]

    def _move(self, journey: Journey, record: Record | None, closed: list[Closure]) -> Move:
        try:
            plan = self.planner.plan(journey.from_, journey.to, journey.avoided(), closed)
        except (NotFound, InvalidInput) as error:
            if record is None:
                raise
            plan = Plan(reason=f"no route: {error}")
        origin = {"unit": record.fields.get("unit"), "event_uuid": record.event_uuid} if record else {}
        return Move(**dict(plan), start=journey.from_, end=journey.to, **origin)
