"""One node put together. `Node` is also the Python API."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from beacon.core.errors import InvalidInput
from beacon.field.access.operators import Operators
from beacon.field.agent.agent import Agent
from beacon.field.agent.engine import Engine
from beacon.field.agent.jobs import Job
from beacon.field.analysis.analyst import Analysis
from beacon.field.demo.exercise import Exercise
from beacon.field.demo.stagehand import Stagehand
from beacon.field.doctrine.library import Library
from beacon.field.files.handover import Handovers
from beacon.field.files.importer import Importer
from beacon.field.forms import Kind, fill
from beacon.field.insights.board import Insights
from beacon.field.intake.desk import Desk, Reply
from beacon.field.links.aip.service import Aip
from beacon.field.links.link import Link, LinkName
from beacon.field.links.mesh.service import Mesh
from beacon.field.links.tak.service import Tak
from beacon.field.log import picture
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.detail import RecordDetail, detail
from beacon.field.log.payloads import Stage
from beacon.field.log.picture import State
from beacon.field.log.records import Record
from beacon.field.log.roster import Roster
from beacon.field.log.services import Services
from beacon.field.log.store import Log, Mode
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.settings import Settings
from beacon.field.times import Clock, to_instant, utc_now
from beacon.field.tools.questions import Answer
from beacon.field.tools.recorder import Provenance
from beacon.field.tools.toolbox import Toolbox
from beacon.field.voice.transcriber import Transcriber


class Node:
    """A database and all that works on it. Any number of nodes can run in one process, and of processes on one file.

        with Node("field.db") as node:
            reply = node.ask("Bravo Co at 38SMB12345678, 2 wounded gunshot urgent surgical")
            node.confirm(reply.records[0].event_uuid)

    Other keywords are settings, such as `timezone="Europe/Riga"`. `mode` counts only for a database that is new.
    """

    library: Library
    """The manuals. The other parts that a node is put together from are internal."""

    def __init__(
        self,
        db_path: Path | str | None = None,
        *,
        confirm_mode: Literal["always", "never"] = "always",
        mode: Mode = "real",
        clock: Clock = utc_now,
        **settings: Any,
    ) -> None:
        if confirm_mode not in ("always", "never"):
            raise InvalidInput(f"confirm_mode is 'always' or 'never', not {confirm_mode!r}")
        self.auto_confirm = confirm_mode == "never"
        self.settings = Settings.load(db_path=db_path, **settings)
        self.vocabulary = Vocabulary.load(*self.settings.vocabulary_files)
        self.log = Log(self.settings.database, self.settings.home / "keys", self.settings.node_name, mode, clock)
        self.operators = Operators(self.log, clock)
        self.roster = Roster(self.log)
        self.catalogue = Catalogue(self.log, self.roster)
        self.analysis = Analysis(self.log, self.catalogue, self.roster, self.vocabulary, self.settings.zone)
        self.insights = Insights(self.log, self.catalogue, self.roster, self.analysis, self.settings.zone)
        self.library = Library(self.log, self.settings)
        self.voice = Transcriber(self.settings)
        self.tools = Toolbox(self.log, self.catalogue, self.roster, self.analysis, self.library, self.settings)
        self.desk = Desk(self.log, self.catalogue, self.roster, self.tools, self.settings, self.vocabulary)
        engine = Engine(
            self.log, self.catalogue, self.roster, self.tools, self.desk, self.insights, self.vocabulary, self.settings
        )
        self.agent = Agent(self.log, self.catalogue, self.desk, self.insights, engine, self.settings)
        self.importer = Importer(
            self.log, self.catalogue, self.roster, self.tools, self.desk, self.settings, self.vocabulary
        )
        self.handovers = Handovers(
            self.log, self.catalogue, self.roster, self.analysis, self.insights, self.settings.zone
        )
        self.services = Services(self.settings.database)
        self.services.add(self.insights.watch)
        self.services.add(self.library)
        self.services.add(self.agent)
        stagehand = Stagehand(self.desk, self.catalogue, self.roster, self.tools.decisions, self.analysis.roads)
        self.exercise = Exercise(self.log, stagehand)
        self.services.add(self.exercise)
        self.mesh = Mesh(self.log, self.settings, self.analysis.roads.digest)
        self.tak = Tak(self.log, self.catalogue, self.desk, self.tools, self.settings, self.agent.retry)
        self.aip = Aip(self.log, self.catalogue, self.settings)
        self.links: dict[LinkName, Link] = {"tak": self.tak, "aip": self.aip}
        self.services.add(self.mesh, self.tak, self.aip)
        self.agent.recover()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> None:
        """Run the background work, as a server does. Of several processes on one database, one runs it."""
        self.services.start()

    def close(self) -> None:
        """Stop the background work and close the database."""
        self.services.stop()
        self.insights.watch.stop()  # A stream starts it in any process.
        self.agent.stop()  # So does a message, or /agent/start.
        self.log.close()

    def ask(
        self,
        text: str,
        *,
        id: str | None = None,
        sender: str | None = None,
        at: datetime | str | None = None,
        by: str | None = None,
        source: str = "text",
        may_decide: bool = True,
    ) -> Reply:
        """Store a message, read it, write its records and answer it. All of that is on disk when this returns.

        Here and below, nothing is confirmed automatically for an author who may not decide.
        """
        receive = partial(self.desk.receive, text, id=id, sender=sender, at=at, source=source, by=by)
        return self.agent.ask(receive, by, self.auto_confirm and may_decide)

    def enqueue(
        self,
        text: str,
        *,
        id: str | None = None,
        sender: str | None = None,
        at: datetime | str | None = None,
        by: str | None = None,
        may_decide: bool = True,
    ) -> Job:
        """Store a message, to be read in its turn by the process that has been started."""
        receive = partial(self.desk.receive, text, id=id, sender=sender, at=at, by=by)
        return self.agent.enqueue(receive, by, self.auto_confirm and may_decide)

    def confirm(self, uuid: str, version: int | None = None, by: str | None = None) -> Record:
        """Confirm a request, or the amendment proposed to it."""
        return self.tools.decisions.confirm(uuid, version, by)

    def reject(self, uuid: str, version: int | None = None, by: str | None = None, reason: str | None = None) -> Record:
        """Reject a request, or the amendment proposed to it."""
        return self.tools.decisions.reject(uuid, version, by, reason)

    def amend(self, uuid: str, fields: Mapping[str, Any], version: int | None = None, by: str | None = None) -> Record:
        """Change a record's fields; `None` clears one. On a confirmed request this is a proposal."""
        return self.analysis.cautions.on(self.tools.editor.amend(uuid, fields, version, by))

    def stage(self, uuid: str, stage: Stage, version: int | None = None, by: str | None = None) -> Record:
        """Move a confirmed MEDEVAC on."""
        return self.tools.decisions.stage(uuid, stage, version, by)

    def retract(
        self, uuid: str, version: int | None = None, by: str | None = None, reason: str | None = None
    ) -> Record:
        """Take a record out of the picture."""
        return self.tools.decisions.retract(uuid, version, by, reason)

    def state(self, limit: int = 200, at: datetime | str | None = None) -> State:
        """The picture now, or what this node knew at a past time."""
        if at:
            return picture.state(self.log, limit, to_instant(at, self.settings.zone))
        with self.log.database.read():
            state = picture.state(self.log, limit)
            return state.model_copy(update={"pending": self.analysis.cautions.added(state.pending)})

    def pending(self, limit: int | None = None) -> list[Record]:
        """What awaits a decision, most urgent first."""
        return self.analysis.cautions.added(picture.pending(self.log, limit))

    def record(self, uuid: str) -> RecordDetail:
        """A record with its message, history and printed form."""
        return self.analysis.cautions.on(detail(self.log, self.catalogue, uuid, self.settings.lettering))

    def enter(
        self,
        kind: Kind,
        fields: Mapping[str, Any],
        *,
        at: datetime | str | None = None,
        by: str | None = None,
        may_decide: bool = True,
    ) -> Record:
        """Write a filled-in form, as the five writing tools do."""
        reported_at = to_instant(at, self.settings.zone) if at else self.log.clock()
        provenance = Provenance("form", reported_at, by=by, auto_confirm=self.auto_confirm and may_decide)
        return self.analysis.cautions.on(self.tools.recorder.enter(kind, fields, provenance))

    def request_medevac(self, **fields: Any) -> Record:
        """Write a MEDEVAC request, to be confirmed."""
        return self.enter("medevac", fields)

    def request_fires(self, **fields: Any) -> Record:
        """Write down an observer's call for fire, to be decided by a person."""
        return self.enter("fires", fields)

    def recommend_reroute(self, **fields: Any) -> Record:
        """Write a route request, to be confirmed. `from_` stands for `from`."""
        return self.enter("reroute", fields)

    def report_consumption(self, **fields: Any) -> Record:
        """Record an amount of supply."""
        return self.enter("consumption", fields)

    def report_event(self, **fields: Any) -> Record:
        """Record something that happened or was seen."""
        return self.enter("event", fields)

    def forecast_burndown(self, **fields: Any) -> Answer:
        """Ask how long a supply will last."""
        return self.tools.questions.answer(fill("forecast", fields))

    def query_state(self, **fields: Any) -> Answer:
        """Ask about the situation."""
        return self.tools.questions.answer(fill("query", fields))
