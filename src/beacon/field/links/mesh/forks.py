"""Finding the events that two nodes hold under the same numbers, when a copied key has signed twice."""

from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.pages import Bits, Page
from beacon.field.links.mesh.wire import FANOUT, Probe

PARTS_AT_ONCE = 4


class ForkSearch:
    """With one peer, one page at a time: first which of its parts differ, then which numbers of those."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._page: Page | None = None
        self._suspects: list[int] = []
        self._to_send: list[int | None] = []

    def ask(self, page: Page) -> None:
        """Line up probes. What is known of the page is kept, so a lost probe costs one step and not the search."""
        if page != self._page:
            self._page, self._suspects = page, []
        self._to_send = [None, *self._suspects[:PARTS_AT_ONCE]]
        self._suspects = self._suspects[PARTS_AT_ONCE:] + self._suspects[:PARTS_AT_ONCE]

    def take(self) -> Probe | None:
        """The next probe to send."""
        if not (self._page and self._to_send):
            return None
        part = self._to_send.pop()
        return Probe(self._page, part, self._ledger.fingerprints(self._page, part))

    def hear(self, probe: Probe) -> Bits:
        """Compare a peer's probe. Returns the numbers at which it should be sent all that this node has."""
        mine = self._ledger.fingerprints(probe.page, probe.part)
        differing = [i for i, theirs in enumerate(probe.fingerprints) if theirs != mine[i]]
        if probe.part is not None:
            return sum(1 << probe.part * FANOUT + i for i in differing) & self._ledger.held.get(probe.page, 0)
        if probe.page != self._page or set(differing) != set(self._suspects):
            self._page, self._suspects, self._to_send = probe.page, differing, [*differing[:PARTS_AT_ONCE]]
        return 0
