"""Reading the map's layer from Foundry, page by page and within limits."""

from collections.abc import Callable, Iterator, Mapping

from beacon.field.background import Backoff, Worker
from beacon.field.links.aip.entities import Entity, Layer, entity
from beacon.field.links.aip.foundry import Astray, Fault, Foundry, Throttled
from beacon.field.links.aip.mapping import EntityKind, EntityType
from beacon.field.links.aip.replies import Json
from beacon.field.links.link import Outage, Refused
from beacon.field.times import utc_now

MOST_OF_A_TYPE = 10_000
MOST_BYTES_OF_A_TYPE = 16 << 20
MOST_PAGES = 1000
PAGE_ATTEMPTS = 5


class Listing:
    """One reading, on the thread of `worker`."""

    def __init__(self, foundry: Foundry, worker: Worker) -> None:
        self._foundry = foundry
        self._worker = worker
        self._problems: list[str] = []

    def layer(self, sources: Mapping[EntityKind, EntityType], earlier: Callable[[], Layer]) -> Layer:
        """A type that Foundry fails on stays as it was in the earlier layer. If it fails on all, that is an outage."""
        entities: list[Entity] = []
        outage: Outage | None = None
        any_read = False
        for kind, source in sources.items():
            try:
                entities += self._entities(kind, source)
                any_read = True
            except Refused as refusal:
                self._problems.append(f"{source.object_type}: {refusal}")
            except (Astray, Fault, Throttled) as failure:
                outage = failure
                entities += [each for each in earlier().entities if each.kind == kind]
                self._problems.append(f"{source.object_type} is shown as it was last read: {failure}")
        if outage and not any_read:
            raise outage
        return Layer(entities=entities, fetched_at=utc_now(), problems=self._problems)

    def _entities(self, kind: EntityKind, source: EntityType) -> list[Entity]:
        found: dict[str, Entity] = {}
        size = 0
        for row in self._rows(source.object_type):
            each = entity(row, kind, source)
            size += len(each.model_dump_json())
            if size > MOST_BYTES_OF_A_TYPE or (len(found) == MOST_OF_A_TYPE and each.id not in found):
                limits = f"{MOST_OF_A_TYPE:,} objects or {MOST_BYTES_OF_A_TYPE >> 20} MiB"
                self._problems.append(f"{source.object_type}: only the first {limits} are shown")
                break
            found[each.id] = each
        return list(found.values())

    def _rows(self, object_type: str) -> Iterator[Json]:
        token, asked = None, set[int]()
        while hash(token) not in asked and not self._worker.stopped:  # The last page gives none, as the first had.
            if len(asked) == MOST_PAGES:
                self._problems.append(f"{object_type}: only the first {MOST_PAGES:,} pages are shown")
                return
            asked.add(hash(token))
            rows, token = self._page(object_type, token)
            yield from rows

    def _page(self, object_type: str, token: str | None) -> tuple[list[Json], str | None]:
        backoff = Backoff(0.25, 2)
        for _ in range(PAGE_ATTEMPTS - 1):
            try:
                return self._foundry.page(object_type, token)
            except Throttled as outage:
                self._worker.pause(max(outage.retry_after_s, backoff.next()))
                if self._worker.stopped:
                    raise
        return self._foundry.page(object_type, token)
