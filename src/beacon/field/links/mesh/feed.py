"""The events on their way to one peer: which go next, and how many may be under way."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

from beacon.field.links.mesh import pages
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.packing import Packer, cut
from beacon.field.links.mesh.pages import Bits, Page
from beacon.field.links.mesh.wire import ROOM, Events, Fragment

MIN_WINDOW, MAX_WINDOW = 2, 96
CASUALTY_SPARE = 4
"""A new casualty may exceed the window by this many datagrams."""
MAX_QUEUE_S = 0.4
"""The window shrinks when datagrams wait longer than this on the way, where a MEDEVAC could not overtake them."""

_PACKED_ROOM = ROOM - 3
_MOST_PER_DATAGRAM = 14  # Their signatures alone nearly fill one.


class Urgency(IntEnum):
    """The order in which events leave."""

    NEW_CASUALTY = 0
    CASUALTY = 1
    PRESSING = 2
    NEW = 3
    BACKLOG = 4


@dataclass(frozen=True, slots=True)
class Parcel:
    """One datagram's worth of events."""

    frame: Events | Fragment
    page: Page
    bits: Bits

    @property
    def events(self) -> int:
        """How many it begins."""
        return 0 if isinstance(self.frame, Fragment) and self.frame.position else self.bits.bit_count()


class Feed:
    """Loss never slows it, since on a radio loss is no sign of congestion. Delay does."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._wanted: dict[Page, Bits] = {}
        self._pushed: dict[Page, Bits] = {}
        self._pieces: dict[Urgency, deque[Parcel]] = {}
        self._flying: deque[tuple[int, Page, Bits]] = deque()
        self._window = 2.0 * MIN_WINDOW

    def __bool__(self) -> bool:
        return bool(self._wanted or self._pushed or self._pieces)

    def push(self, page: Page, bits: Bits) -> None:
        """Send these once, unasked."""
        pages.add(self._pushed, page, bits & ~self._under_way(page))

    def want(self, page: Page, wanted: Bits, held: Bits) -> None:
        """Take the peer's latest word on a page. What it could not have heard yet is not sent again."""
        pages.remove(self._wanted, page)
        pages.add(self._wanted, page, wanted & self._ledger.held.get(page, 0) & ~self._under_way(page))
        pages.remove(self._pushed, page, held)

    def clear(self) -> None:
        """Nothing more is needed."""
        self._wanted, self._pushed, self._pieces = {}, {}, {}

    def sent(self, counter: int, parcel: Parcel) -> None:
        """Note the datagram that a parcel left in."""
        self._flying.append((counter, parcel.page, parcel.bits))

    def acknowledged(self, counter: int, queued_s: float) -> None:
        """Every datagram up to this one has arrived or is lost."""
        landed = 0
        while self._flying and self._flying[0][0] <= counter:
            self._flying.popleft()
            landed += 1
        if queued_s > MAX_QUEUE_S:
            self._window = max(MIN_WINDOW, self._window - landed / 2)
        else:
            self._window = min(MAX_WINDOW, self._window + landed)

    def take(self, urgency: Urgency) -> Parcel | None:
        """The next parcel of this urgency, if there is one and the window has room."""
        spare = CASUALTY_SPARE if urgency is Urgency.NEW_CASUALTY else 0
        if len(self._flying) >= self._window + spare:
            return None
        if urgency not in self._pieces:
            page, bits = next(self._candidates(urgency), (None, 0))
            if page is None:
                return None
            self._pieces[urgency] = deque(self._pack(page, bits, newest_first=urgency <= Urgency.CASUALTY))
        parcel = self._pieces[urgency].popleft()
        if not self._pieces[urgency]:
            del self._pieces[urgency]
        return parcel

    def _candidates(self, urgency: Urgency) -> Iterator[tuple[Page, Bits]]:
        sources, only = {
            Urgency.NEW_CASUALTY: ((self._pushed,), self._ledger.casualties),
            Urgency.CASUALTY: ((self._wanted,), self._ledger.casualties),
            Urgency.PRESSING: ((self._pushed, self._wanted), self._ledger.pressing),
            Urgency.NEW: ((self._pushed,), self._ledger.held),
            Urgency.BACKLOG: ((self._wanted,), self._ledger.held),
        }[urgency]
        # The latest casualty is the one that nobody has dealt with yet. All else goes in the order it was written.
        for page in reversed(self._ledger.held) if urgency <= Urgency.CASUALTY else self._ledger.held:
            for source in sources:
                if bits := source.get(page, 0) & only.get(page, 0):
                    yield page, bits

    def _pack(self, page: Page, bits: Bits, newest_first: bool) -> list[Parcel]:
        """As many of these events as fit a datagram, or the pieces of the first."""
        candidates = list(islice(pages.places(bits, newest_first), _MOST_PER_DATAGRAM))
        packer, packed, taken = Packer(), b"", 0
        for place, events in self._ledger.read(page, candidates).items():
            more = b"".join(map(packer.pack, events))
            if taken and len(packed) + len(more) > _PACKED_ROOM:
                break
            packed, taken = packed + more, taken | 1 << place
        pages.remove(self._wanted, page, taken)
        pages.remove(self._pushed, page, taken)
        if len(packed) <= _PACKED_ROOM:
            return [Parcel(Events(packed), page, taken)]
        return [Parcel(fragment, page, taken) for fragment in cut(packed)]

    def _under_way(self, page: Page) -> Bits:
        bits = 0
        for _, flying_page, flying in self._flying:
            bits |= flying if flying_page == page else 0
        for pieces in self._pieces.values():
            bits |= pieces[0].bits if pieces[0].page == page else 0
        return bits
