"""One record's events as a causal graph: which came after which, and which were concurrent."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from beacon.field.log.events import Content, Event
from beacon.field.log.payloads import Payload, payload_of

P_co = TypeVar("P_co", bound=Payload | None, covariant=True)
P = TypeVar("P", bound=Payload)


@dataclass(frozen=True)
class Step(Generic[P_co]):
    """One event, with the ids of all that its author had seen."""

    id: str
    content: Content
    payload: P_co
    past: frozenset[str]

    def saw(self, other: "Step[Payload | None]") -> bool:
        """Whether this came after `other`, knowing of it."""
        return other.id in self.past

    def concurrent_with(self, other: "Step[Payload | None]") -> bool:
        """Whether neither author knew of the other's event."""
        return self.id != other.id and not self.saw(other) and not other.saw(self)


class History:
    """The same events give the same history in whatever order they arrived. Clocks play no part."""

    def __init__(self, events: Iterable[Event]) -> None:
        contents = {event.id: event.content for event in events if event.content}
        steps: dict[str, Step[Payload | None]] = {}
        for event_id, content in sorted(contents.items(), key=lambda item: (item[1].seen, item[0])):
            # An event that overtook its parents on the way waits for them.
            if all(parent in steps for parent in content.parents):
                past = frozenset(content.parents).union(*(steps[parent].past for parent in content.parents))
                # One that claims more than it follows would sort after the answers to it, and so freeze its subject.
                if content.seen <= len(past):
                    steps[event_id] = Step(event_id, content, payload_of(content), past)
        self.steps = list(steps.values())

    @property
    def version(self) -> int:
        """The number of events so far."""
        return len(self.steps)

    def heads(self) -> list[str]:
        """The ids of the events that no other follows: the parents of the next one."""
        followed = {parent for step in self.steps for parent in step.content.parents}
        return [step.id for step in self.steps if step.id not in followed]

    def of(self, kind: type[P]) -> list[Step[P]]:
        """The steps of one type, causes before their effects."""
        # Not `isinstance`, which is slow on Pydantic's classes; no payload has a subclass.
        return cast("list[Step[P]]", [step for step in self.steps if type(step.payload) is kind])
