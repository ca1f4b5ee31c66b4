"""Carrying out the script's cues with the tools that an operator has."""

from beacon.field.analysis.routes.roads import Roads
from beacon.field.demo.script import Cue, Script
from beacon.field.intake.desk import Desk, Reply
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import Record
from beacon.field.log.reports import Report
from beacon.field.log.roster import Roster
from beacon.field.tools.decisions import Decisions

_ON_THE_WAY = ("requested", "dispatched", "picked_up", "delivered")


class Stagehand:
    """Does what a cue says, unless a person has already done otherwise."""

    def __init__(self, desk: Desk, catalogue: Catalogue, roster: Roster, decisions: Decisions, roads: Roads) -> None:
        self._desk = desk
        self._catalogue = catalogue
        self._roster = roster
        self._decisions = decisions
        self._roads = roads

    def set_scene(self, script: Script, replace_roads: bool) -> None:
        """Load the script's roads, and put its units on the roster beside any that are there."""
        if replace_roads or not self._roads.status().loaded:
            self._roads.import_geojson(script.roads(), f"{script.title} (fictional)")
        known = self._roster.current()
        for name, aliases in script.roster.items():
            if not any(map(known.find, (name, *aliases))):
                self._roster.put(name, aliases, script.role)

    def perform(self, cue: Cue, role: str) -> None:
        """Take in the cue's message, or act on it in the name of `role`."""
        report = self._report(cue)
        if cue.act is None:
            self._desk.run(report)
        elif cue.act == "handled":
            self._desk.inbox.done(report.report_uuid, by=role)
        else:
            for record in self._catalogue.records(report.created):
                if cue.act == "confirmed":
                    if record.status == "pending" and not record.obstacle:
                        self._decisions.confirm(record.event_uuid, by=role)
                elif _comes_before(record, cue.act):
                    self._decisions.stage(record.event_uuid, cue.act, by=role)

    def reply_to(self, cue: Cue) -> Reply:
        """The reply to a message that has been played."""
        return self._desk.reply(self._report(cue))

    def _report(self, cue: Cue) -> Report:
        return self._desk.receive(cue.message.text, id=cue.id, sender=cue.message.sender, source="exercise")


def _comes_before(record: Record, stage: str) -> bool:
    return record.stage in _ON_THE_WAY[: _ON_THE_WAY.index(stage)]
