"""This node as TAK knows it, and where each incoming event goes. It outlasts each connection."""

import asyncio
import logging
from collections.abc import Callable

from beacon.core.errors import BeaconError, StorageError
from beacon.field.intake.desk import Reply
from beacon.field.links.board import Board
from beacon.field.links.deliveries import Deliveries
from beacon.field.links.tak import cot
from beacon.field.links.tak.chat import Chat
from beacon.field.links.tak.drawings import Drawings, Ended
from beacon.field.links.tak.identity import UID_PREFIX, Identity
from beacon.field.links.tak.incoming import Intake
from beacon.field.links.tak.outgoing import Composer
from beacon.field.links.tak.positions import MOST_POSITIONS, Positions
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.store import Log

STORAGE_RETRY_S = 1.0

logger = logging.getLogger(__name__)


class Gateway:
    """Used by the link's thread alone."""

    def __init__(
        self,
        log: Log,
        catalogue: Catalogue,
        identity: Identity,
        intake: Intake,
        positions: Positions,
        deliveries: Deliveries,
        read: Callable[[str, str], Reply],
        wake: Callable[[], None],
    ) -> None:
        self.composer = Composer(identity, log.clock)
        ended = Board(log.database.path, "tak-ended", Ended)
        self.drawings = Drawings(self.composer, deliveries, catalogue, ended, intake.source_of)
        self.chat = Chat(identity, self.composer, intake, catalogue, read, wake)
        self.positions = positions
        self.newcomer = False
        """Whether a user has joined since the MEDEVACs were last repeated."""
        self._identity = identity
        self._intake = intake
        self._deliveries = deliveries
        self._catalogue = catalogue
        self._users: set[str] = set()

    async def take(self, data: bytes) -> None:
        """Act on one incoming event. No event can end the link, and none is dropped for a busy database."""
        self.positions.received += 1
        if (event := cot.parse(data)) is None:
            self.positions.unusable += 1
            return None
        while True:
            try:
                return await self._take(event)
            except StorageError as error:
                logger.warning("an event from TAK waits: %s", error)
                await asyncio.sleep(STORAGE_RETRY_S)
            except Exception as error:
                traceback = not isinstance(error, BeaconError)
                logger.warning("the TAK event %r could not be used: %s", event.uid, error, exc_info=traceback)
                self.positions.unusable += 1
                return None

    async def _take(self, event: cot.Cot) -> None:
        if self._is_ours(event):
            await asyncio.to_thread(self._lay_ghost, event)
        elif event.type.startswith(cot.CASEVAC):
            await asyncio.to_thread(self._intake.casevac, event)
        elif event.type == cot.CHAT:
            if not await asyncio.to_thread(self.chat.take, event):
                self.positions.throttled += 1
        elif event.type == cot.DELETE:
            # Servers announce a disconnect in the same way, so this never touches a record.
            uid = event.get("link", "uid")
            self._users.discard(uid)
            self.positions.end(uid, erase=event.find("__forcedelete") is not None)
        elif event.type.startswith("a-"):
            self.positions.see(event)
            if event.get("contact", "endpoint"):
                self._greet(event.uid)

    def _is_ours(self, event: cot.Cot) -> bool:
        """By the mark; or by its uid, since a client may strip the mark, and another pool answers under its own."""
        uids = (uid for uid in (event.uid, event.get(cot.MARK, "answers")) if uid.startswith(UID_PREFIX))
        return event.get(cot.MARK, "pool") == self._identity.pool or any(
            self._catalogue.has_record(uid.removeprefix(UID_PREFIX)) for uid in uids
        )

    def _lay_ghost(self, event: cot.Cot) -> None:
        """A server that replays a MEDEVAC that has ended will show it to others too."""
        if event.type == cot.CASEVAC:
            records = self._catalogue.records([event.uid.removeprefix(UID_PREFIX)])
            ended = [r.event_uuid for r in records if r.kind == "medevac" and r.decided_at and not r.is_open]
            self._deliveries.repeat(ended, "medevac")

    def _greet(self, uid: str) -> None:
        if len(self._users) >= MOST_POSITIONS:
            self._users.clear()
        self.newcomer |= uid not in self._users
        self._users.add(uid)
