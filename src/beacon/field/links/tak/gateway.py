"""What passes between the log and TAK. It outlasts each connection."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from beacon.core.errors import BeaconError, StorageError
from beacon.field.forms import Event, Medevac, Reroute
from beacon.field.forms.base import words
from beacon.field.intake.desk import Reply
from beacon.field.links.board import Board
from beacon.field.links.deliveries import Deliveries, Delivery
from beacon.field.links.link import Refused
from beacon.field.links.tak import cot
from beacon.field.links.tak.identity import UID_PREFIX, Identity, digest
from beacon.field.links.tak.incoming import Chat, Intake
from beacon.field.links.tak.outgoing import DAY, Composer
from beacon.field.links.tak.positions import MOST_POSITIONS, Positions
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import Record, View

MOST_UNSENT_REPLIES = 1000
STORAGE_RETRY_S = 1.0

_UNDRAWN = {
    "medevac": "it has no full grid, so it went to all as chat and is not on TAK's map: add a grid",
    "reroute": "no route was found for it, so there is nothing to draw: import roads, or correct its ends",
}

logger = logging.getLogger(__name__)


class Ended(View):
    """When each MEDEVAC was taken off the map. Some servers go on showing it to whoever joins."""

    at: dict[str, float] = {}


class Gateway:
    """Used by the link's thread alone, but for the reading of chat, which a model can make slow."""

    def __init__(
        self,
        identity: Identity,
        composer: Composer,
        intake: Intake,
        positions: Positions,
        ended: Board[Ended],
        deliveries: Deliveries,
        catalogue: Catalogue,
        read: Callable[[Chat], Reply],
        wake: Callable[[], None],
    ) -> None:
        self.composer = composer
        self.positions = positions
        self.replies: deque[bytes] = deque(maxlen=MOST_UNSENT_REPLIES)
        self.newcomer = False
        """Whether a user has joined since the MEDEVACs were last repeated."""
        self._identity = identity
        self._intake = intake
        self._deliveries = deliveries
        self._catalogue = catalogue
        self._read = read
        self._wake = wake
        self._reading = ThreadPoolExecutor(1, "tak-chat")
        self._users: set[str] = set()
        self._ended_board = ended
        self._ended = dict(ended.read().at)

    def close(self) -> None:
        """A message that is stored and not yet read is read at the next start."""
        self._reading.shutdown(wait=False, cancel_futures=True)

    def repeat_medevacs(self) -> None:
        """For a server that has restarted, a user who has joined, or a datagram that was lost."""
        self.newcomer = False
        self._ended = {uuid: at for uuid, at in self._ended.items() if time.time() - at < DAY.total_seconds()}
        under_way = [record.event_uuid for record in self._deliveries.open("medevac") if record.point]
        self._deliveries.repeat([*under_way, *self._ended], "medevac")

    def events(self, delivery: Delivery) -> Iterator[bytes]:
        """What puts a record on the map as it stands, or takes it off. For one that cannot be drawn, `Refused`."""
        record = delivery.record if delivery.record and delivery.record.is_open else None
        drawing = record and self._drawing(record)
        if drawing:
            self._ended.pop(delivery.uuid, None)
            yield drawing
            return
        # A record that has been edited may have had a place before.
        if record is None or record.version > (1 if record.status == "recorded" else 2):
            yield self.composer.deletion(delivery.uuid, delivery.kind)
        if delivery.kind == "medevac":
            yield from self._off_the_map(delivery)
        if record and record.kind in _UNDRAWN:
            raise Refused(_UNDRAWN[record.kind])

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
            except Exception:
                logger.exception("the TAK event %r could not be used", event.uid[:200])
                self.positions.unusable += 1
                return None

    def _drawing(self, record: Record) -> bytes | None:
        """A record without a place has none: at 0,0 it would be drawn in the Atlantic."""
        form = record.form()
        if isinstance(form, Medevac) and record.point:
            return self.composer.casevac(record, form, self._intake.source_of(record.event_uuid))
        if isinstance(form, Event) and record.point:
            return self.composer.marker(record, form)
        if isinstance(form, Reroute) and (best := form.best()):
            return self.composer.route(record, form, best.geometry.coordinates)
        return None

    def _off_the_map(self, delivery: Delivery) -> Iterator[bytes]:
        """A casualty is never dropped for want of a grid: such a MEDEVAC, and its end, go to all as chat."""
        record, uuid = delivery.record, delivery.uuid
        if record and record.is_open:
            text = f"{record.short_id}, {words(record.stage or '')}: {record.form().printed()}"
        elif any(known.point is None for known in self._catalogue.records([uuid])):
            text = f"MEDEVAC {uuid[:8]} is {record.stage if record else 'withdrawn'}."
        else:
            if uuid not in self._ended:
                self._ended[uuid] = time.time()
                self._ended_board.post(Ended(at=self._ended))
            return
        yield self.composer.chat(text, digest(uuid, text))

    async def _take(self, event: cot.Cot) -> None:
        if self._is_ours(event):
            await asyncio.to_thread(self._lay_ghost, event)
        elif event.type.startswith(cot.CASEVAC):
            await asyncio.to_thread(self._intake.casevac, event)
        elif event.type == cot.CHAT:
            if chat := await asyncio.to_thread(self._intake.chat, event, self._identity):
                self._reading.submit(self._answer, chat)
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

    def _answer(self, chat: Chat) -> None:
        try:
            text = self._intake.spoken(self._read(chat))
        except Exception as error:
            if not isinstance(error, BeaconError):
                logger.exception("message %s failed", chat.report.report_uuid)
            text = f"{chat.sender}, this is Beacon. Your message is kept, but could not be read. Pass it by voice."
        self.replies.append(self.composer.chat(text, chat.report.report_uuid, chat.sender_uid, chat.sender))
        self._wake()
