"""The two kinds that ask and store nothing."""

from typing import Literal

from beacon.field.forms.base import Form, Name, SupplyClass, Text


class Forecast(Form):
    """A question about how long a supply will last."""

    kind = "forecast"
    heading = "Forecast question"

    supply_class: SupplyClass | None = None
    """The class of supply, I to X."""
    item: Name | None = None
    """The item as named."""


class Query(Form):
    """Any other question about the situation or the manuals."""

    kind = "query"
    heading = "Question"

    about: Literal["medevac", "consumption", "event", "fires", "reroute", "pending", "doctrine"] | None = None
    """The subject of the question."""
    text: Text | None = None
    """The question in its own words."""
