"""What TAK's map should show of each record, and what must be said again."""

import time
from collections.abc import Callable, Iterator

from beacon.field.forms import Event, Medevac, Reroute
from beacon.field.forms.base import words
from beacon.field.links.board import Board
from beacon.field.links.deliveries import Deliveries, Delivery
from beacon.field.links.link import Refused
from beacon.field.links.tak.identity import digest
from beacon.field.links.tak.outgoing import DAY, Composer
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import Record, View

_UNDRAWN = {
    "medevac": "it has no full grid, so it went to all as chat and is not on TAK's map: add a grid",
    "reroute": "no route was found for it, so there is nothing to draw: import roads, or correct its ends",
}


class Ended(View):
    """When each MEDEVAC was taken off the map. Some servers go on showing it to whoever joins."""

    at: dict[str, float] = {}


class Drawings:
    """`source_of` gives the uid of the CASEVAC that a record was made from."""

    def __init__(
        self,
        composer: Composer,
        deliveries: Deliveries,
        catalogue: Catalogue,
        ended: Board[Ended],
        source_of: Callable[[str], str | None],
    ) -> None:
        self._composer = composer
        self._deliveries = deliveries
        self._catalogue = catalogue
        self._source_of = source_of
        self._ended_board = ended
        self._ended = dict(ended.read().at)

    def repeat_medevacs(self) -> None:
        """For a server that has restarted, a user who has joined, or a datagram that was lost."""
        self._ended = {uuid: at for uuid, at in self._ended.items() if abs(time.time() - at) < DAY.total_seconds()}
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
            yield self._composer.deletion(delivery.uuid, delivery.kind)
        if delivery.kind == "medevac":
            yield from self._off_the_map(delivery)
        if record and record.kind in _UNDRAWN:
            raise Refused(_UNDRAWN[record.kind])

    def _drawing(self, record: Record) -> bytes | None:
        """A record without a place has none: at 0,0 it would be drawn in the Atlantic."""
        form = record.form()
        if isinstance(form, Medevac) and record.point:
            return self._composer.casevac(record, form, self._source_of(record.event_uuid))
        if isinstance(form, Event) and record.point:
            return self._composer.marker(record, form)
        if isinstance(form, Reroute) and (best := form.best()):
            return self._composer.route(record, form, best.geometry.coordinates)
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
        yield self._composer.chat(text, digest(uuid, text))
