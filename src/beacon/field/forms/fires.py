"""A call for fire, written down as its observer sent it. Beacon derives nothing from it and tasks nobody."""

from collections.abc import Iterator
from typing import Literal

from beacon.field.forms.base import LOCATION, Located, Rows, Text, given, phrase, words
from beacon.field.lettering import Lettering


class Fires(Located):
    """A call for fire that an observer sent, held for a person's decision."""

    kind = "fires"
    heading = "Call for fire, as sent"
    needs_confirmation = True
    groups = ((*LOCATION, "place"),)

    mission: (
        Literal["adjust_fire", "fire_for_effect", "suppress", "immediate_suppression", "immediate_smoke"] | None
    ) = None
    """The mission that the observer named."""
    control: Literal["when_ready", "at_my_command", "time_on_target"] | None = None
    """The method of control that the observer named."""
    danger_close: bool | None = None
    """True where the observer said so."""
    description: Text | None = None
    """The observer's description."""
    remarks: Text | None = None
    """Anything else."""

    def missing(self) -> list[str]:
        needs = {"unit": self.unit, "grid": self.point(), "mission": self.mission}
        return [name for name, value in needs.items() if not value]

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        if self.danger_close:
            yield "the observer said DANGER CLOSE"
        if self.partial_grid and not self.point():
            yield "the grid lacks its zone, and that of a call for fire is never completed: ask the observer"

    def obstacle(self) -> str | None:
        return None if self.point() else "a call for fire needs a full grid from its observer"

    def likeness(self) -> tuple[object, ...] | None:
        return (self.spot(),) if self.spot() else None

    def summary(self) -> str:
        return phrase(
            words(self.mission or "call for fire"),
            self.where() and f"grid {self.where()}",
            self.control and words(self.control),
            self.danger_close and "danger close",
            separator=", ",
        )

    def rows(self, lettering: Lettering) -> Rows:
        return [
            ("Observer", self.unit),
            ("Mission", self.mission and words(self.mission)),
            ("Location", self.where()),
            *given(
                ("Description", self.description),
                ("Engagement", "DANGER CLOSE" if self.danger_close else None),
                ("Control", self.control and words(self.control)),
                ("Remarks", self.remarks),
            ),
        ]
