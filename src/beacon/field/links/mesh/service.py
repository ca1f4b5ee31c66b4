"""The mesh as a part of a node: switched on and off from any process, and run by the one that leads."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from beacon.core.errors import BeaconError, Conflict, NotFound, StorageError
from beacon.field.background import Worker
from beacon.field.grids import parse_grid
from beacon.field.links.board import Board
from beacon.field.links.mesh import bundle, pages, report
from beacon.field.links.mesh.bulletin import Bulletin
from beacon.field.links.mesh.chat import Chat, node_id
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.peer import Profile
from beacon.field.links.mesh.plan import Plan, pool_of
from beacon.field.links.mesh.runner import PING_S, Runner
from beacon.field.links.mesh.views import ChatMessage, Holder, MeshStatus, PeerStatus, PingResult, State
from beacon.field.log.picture import records_of
from beacon.field.log.records import Record
from beacon.field.log.store import Log
from beacon.field.settings import Settings

WATCH_S = 0.5
RETRY_S = 3.0
SWITCH_S = 10.0

_SWITCH = "mesh"
_IN_CONFLICT = "FROM records WHERE json_array_length(json, '$.conflicts') > 0"

logger = logging.getLogger(__name__)


class Mesh:
    """`roads` gives a fingerprint of this node's road network, to warn of peers that have another."""

    def __init__(self, log: Log, settings: Settings, roads: Callable[[], str | None]) -> None:
        self.chat = Chat(log)
        self._log = log
        self._settings = settings
        self._roads = roads
        self._board = Board(log.database.path, "mesh", Bulletin)
        self._id_at = (-1, "")
        self._ledger: Ledger | None = None
        self._ledger_lock = threading.Lock()
        self._runner: Runner | None = None
        self._worker = Worker("mesh", self._supervise)

    def start(self) -> None:
        """Run the mesh whenever it is enabled. `BEACON_MESH=1` undoes a `disable` from before this start."""
        if self._settings.mesh and self._log.meta(_SWITCH) == "off":
            self._log.set_meta(_SWITCH, "")
        self._board.post(self._resting())
        self._worker.start()
        self._await_outcome(self._wanted())

    def stop(self) -> None:
        """Close the links. An enabled mesh stays enabled."""
        self._worker.stop()

    def enable(self) -> MeshStatus:
        """Switch it on, now and after restarts. Under `BEACON_MESH=0` this does nothing."""
        if self._bulletin().phase != "locked":
            if self._worker.started or not self._board.tended():  # Else another process's settings count.
                self.check()
            self._switch(on=True)
        return self.status()

    def disable(self) -> MeshStatus:
        """Switch it off."""
        self._switch(on=False)
        return self.status()

    def check(self) -> None:
        """Raise what is wrong with the settings, if anything is."""
        Plan.of(self._settings, self._log.exercise)

    def status(self) -> MeshStatus:
        """How it stands, whichever process runs it."""
        bulletin = self._bulletin()
        with self._ledger_lock:
            if self._ledger is None or self._ledger.outdated:
                self._ledger = Ledger(self._log)
            self._ledger.refresh()
            with self._log.database.read() as db:
                (conflicts,) = db.execute(f"SELECT count(*) {_IN_CONFLICT}").fetchone()
            own = bulletin.profile or self._profile()
            return report.mesh_status(bulletin, own, self._ledger, self._log.exercise, conflicts)

    def condition(self) -> tuple[State, str | None]:
        """Its state and a remark. Unlike `status`, this does not read the log, and never fails."""
        try:
            bulletin = self._bulletin()
        except StorageError as error:
            return "error", str(error)
        return report.condition(bulletin, bulletin.digest)

    def peers(self) -> list[PeerStatus]:
        """The nodes that this one has talked to directly, now or earlier."""
        return self.status().peers

    def holders(self, uuid: str) -> list[Holder]:
        """The peers that have said that they hold a record, or some of its events."""
        with self._log.database.read() as db:
            query = "SELECT origin, number, type = 'record.created' FROM events WHERE subject = ?"
            events = [(*pages.locate(origin, n), creates) for origin, n, creates in db.execute(query, (uuid,))]
        holders = []
        for sighting in self._board.read().sightings:
            held = [creates for page, place, creates in events if sighting.held.get(page, 0) >> place & 1]
            if any(held):
                who = sighting.profile
                holders.append(Holder(node_id=who.node_id, name=who.name, current=len(held) == len(events)))
        return holders

    def conflicts(self, limit: int = 200) -> list[Record]:
        """The records on which nodes disagreed, until someone reviews them; newest first."""
        with self._log.database.read() as db:
            return records_of(db.execute(f"SELECT json {_IN_CONFLICT} ORDER BY reported_at DESC LIMIT ?", (limit,)))

    def ping(self) -> list[PingResult]:
        """Time a round trip to each peer."""
        if runner := self._runner:
            try:
                return runner.ping().result(timeout=3 * PING_S)
            except TimeoutError:
                raise Conflict("the mesh stopped, or is too busy to ping: try again") from None
        if self._bulletin().phase == "running":
            raise Conflict("another process runs the mesh of this database: ping from its server")
        raise Conflict("the mesh is not running: enable it first")

    def say(self, text: str, to: str | None = None, by: str | None = None) -> ChatMessage:
        """Write a line of chat, for all or for the node with this name or id."""
        return self.chat.say(text, self._addressee(to) if to else None, by)

    def export(self, path: Path, progress: bundle.Progress = lambda _: None) -> bundle.Exported:
        """Write the log to a sealed file."""
        return bundle.export(self._log, pool_of(self._settings, self._log.exercise), path, progress)

    def take_in(self, path: Path, progress: bundle.Progress = lambda _: None) -> bundle.Imported:
        """Store the events of another node's export."""
        return bundle.take_in(self._log, pool_of(self._settings, self._log.exercise), path, progress)

    def _addressee(self, name: str) -> str:
        known = {sighting.profile.node_id: sighting.profile.name for sighting in self._board.read().sightings}
        ids = [each for each in known if name.casefold() in (each, known[each].casefold())]
        if len(ids) > 1:
            raise Conflict(f"more than one node is called {name!r}: give one of the ids {', '.join(ids)}")
        if ids:
            return ids[0]
        if any(message.node_id == name for message in self.chat.messages()):  # A node beyond this one's peers.
            return name
        raise NotFound(f"no peer has the name or id {name!r}")

    def _profile(self) -> Profile:
        # Asking for the origin takes the write lock, and it changes only with an event.
        if (head := self._log.head()) != self._id_at[0]:
            self._id_at = head, node_id(self._log.origin)
        position, roads = self._settings.mesh_position, self._roads()
        lat, lon = parse_grid(position).point if position else (0, 0)
        return Profile(
            node_id=self._id_at[1],
            name=self._settings.node_name,
            point=(round(lat, 5), round(lon, 5)) if position else None,
            lettering=self._settings.lettering,
            roads=roads and roads[:16],
        )

    def _wanted(self) -> bool:
        if self._worker.stopped or self._settings.mesh is False:
            return False
        switch = self._log.meta(_SWITCH)
        return switch == "on" if switch else bool(self._settings.mesh)

    def _bulletin(self) -> Bulletin:
        """That of the process which runs the services; with none, what this one's settings would lead to."""
        if self._worker.started or self._board.tended():
            return self._board.read()
        if not self._wanted():
            return self._resting()
        try:
            self.check()
        except BeaconError as error:
            return self._resting(str(error))
        return self._resting().model_copy(update={"phase": "waiting"})

    def _resting(self, error: str | None = None) -> Bulletin:
        return Bulletin(
            phase="error" if error else "locked" if self._settings.mesh is False else "off",
            error=error,
            mesh_id=self._settings.mesh_id,
            sightings=self._board.read().earlier_sightings(),
        )

    def _switch(self, on: bool) -> None:
        self._log.set_meta(_SWITCH, "on" if on else "off")
        self._worker.wake()
        if self._worker.started or self._board.tended():
            self._await_outcome(on)

    def _await_outcome(self, on: bool) -> None:
        """Wait for the bulletin, so that a status right after a switch is true."""
        deadline = time.monotonic() + SWITCH_S
        outcomes = ("running", "error", "locked") if on else ("off", "locked")
        while self._board.read().phase not in outcomes and time.monotonic() < deadline:
            time.sleep(0.02)

    def _supervise(self) -> None:
        with self._board.tend():
            last_error = None
            while not self._worker.stopped:
                error = self._attempt()
                if error and error != last_error:
                    logger.error("the mesh cannot run: %s", error)
                if error or last_error:
                    self._board.post(self._resting(error))
                last_error = error
                self._worker.wait(RETRY_S if error else WATCH_S)

    def _attempt(self) -> str | None:
        """Run for as long as the mesh is wanted. Returns what went wrong, if anything did."""
        try:
            if self._wanted():
                self._run()
                self._board.post(self._resting())
        except BeaconError as failure:
            return str(failure)
        except Exception as failure:
            logger.exception("the mesh failed")
            return f"it failed with {failure!r}, and will start again"
        return None

    def _run(self) -> None:
        with ExitStack() as closing:
            plan = Plan.of(self._settings, self._log.exercise)
            self._runner = Runner(self._log, plan, self._profile, self._board, closing)
            try:
                self._runner.run(self._wanted)
            finally:
                self._runner = None
