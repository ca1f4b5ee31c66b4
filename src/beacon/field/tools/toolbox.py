"""All that can be done to records, put together."""

from beacon.field.analysis.analyst import Analysis
from beacon.field.doctrine.library import Library
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.settings import Settings
from beacon.field.tools.context import Context
from beacon.field.tools.decisions import Decisions
from beacon.field.tools.editor import Editor
from beacon.field.tools.questions import Questions
from beacon.field.tools.recorder import Recorder


class Toolbox:
    """One node's tools."""

    def __init__(
        self, log: Log, catalogue: Catalogue, roster: Roster, analysis: Analysis, library: Library, settings: Settings
    ) -> None:
        self.context = Context(catalogue, roster, analysis.planner, settings)
        self.cautions = analysis.cautions
        self.decisions = Decisions(log, catalogue)
        self.editor = Editor(log, catalogue, self.context)
        self.recorder = Recorder(log, catalogue, self.context, self.decisions)
        self.questions = Questions(log, catalogue, roster, analysis.supply, library, settings)
