"""What becomes of a reading in the light of earlier messages."""

from dataclasses import dataclass, field

from beacon.field.forms import Span
from beacon.field.log.payloads import Doubt
from beacon.field.reader.result import Draft


@dataclass
class Outcome:
    """What became of a reading, apart from its new records."""

    drafts: list[Draft] = field(default_factory=list)
    """Those that are about nothing earlier."""
    changed: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    unread: list[Span] = field(default_factory=list)
    """What the reader could not read, or nothing earlier could take."""
    warnings: list[str] = field(default_factory=list)
