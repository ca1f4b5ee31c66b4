"""Where TAK's users and markers are. They report every few seconds, so none of this enters the log."""

from datetime import timedelta

from beacon.field.links.board import Board
from beacon.field.links.tak.cot import Cot
from beacon.field.log.records import View
from beacon.field.times import Instant, utc_now

MOST_POSITIONS = 2000
KEPT = timedelta(hours=1)
MAX_TEXT = 200


class Position(View):
    """The last that TAK said of one user or marker."""

    uid: str
    callsign: str
    type: str
    """Its CoT type, such as `a-f-G-U-C`."""
    team: str | None
    lat: float
    lon: float
    heard_at: Instant
    stale_at: Instant
    """From then on it is only where it last was. A disconnect brings this forward."""


class Sightings(View):
    """What is posted of the incoming events."""

    positions: list[Position] = []
    received: int = 0
    """Events since the server started."""
    unusable: int = 0
    """Those among them that were malformed or too large."""
    throttled: int = 0
    """Those among them that were chat beyond its rate."""

    def current(self) -> "Sightings":
        """Without the positions that went stale over an hour ago, or were heard before the clock was set back."""
        now = utc_now()
        kept = [p for p in self.positions if p.heard_at - now < KEPT and now - max(p.heard_at, p.stale_at) < KEPT]
        return self.model_copy(update={"positions": kept})


class Positions:
    """The latest position of each uid. Past the limit, the one that has been silent longest goes."""

    def __init__(self, board: Board[Sightings]) -> None:
        self.received = self.unusable = self.throttled = 0
        self._board = board
        self._by_uid = {position.uid: position for position in board.read().current().positions}
        self._posted: dict[str, int] = {}

    def see(self, event: Cot) -> None:
        """Take a position. One at 0,0 is a device without a fix, which stays where it was."""
        if not (point := event.point()):
            return
        now, uid = utc_now(), event.uid[:MAX_TEXT]
        self._by_uid.pop(uid, None)
        self._by_uid[uid] = Position(
            uid=uid,
            callsign=(event.get("contact", "callsign") or uid)[:MAX_TEXT],
            type=event.type[:MAX_TEXT],
            team=event.get("__group", "name")[:MAX_TEXT] or None,
            lat=point[0],
            lon=point[1],
            heard_at=now,
            stale_at=event.stale_at(now),
        )
        if len(self._by_uid) > MOST_POSITIONS:
            del self._by_uid[next(iter(self._by_uid))]

    def end(self, uid: str, erase: bool) -> None:
        """A marker is deleted, or a user has disconnected."""
        uid = uid[:MAX_TEXT]
        if erase:
            self._by_uid.pop(uid, None)
        elif position := self._by_uid.get(uid):
            self._by_uid[uid] = position.model_copy(update={"stale_at": min(position.stale_at, utc_now())})

    def post(self) -> None:
        """Show all processes what has come in, if anything has."""
        counts = {"received": self.received, "unusable": self.unusable, "throttled": self.throttled}
        if counts != self._posted:
            self._posted = counts
            self._board.post(Sightings(positions=list(self._by_uid.values()), **counts))
