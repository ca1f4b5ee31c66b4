"""What the process that runs the mesh posts for all processes on its database, itself after a restart included."""

from typing import Annotated, Literal

from pydantic import BaseModel, PlainSerializer, PlainValidator

from beacon.field.links.mesh import wire
from beacon.field.links.mesh.pages import Bits, Page
from beacon.field.links.mesh.peer import Profile
from beacon.field.links.mesh.seal import Dropped
from beacon.field.links.mesh.views import Fault, Traffic
from beacon.field.times import Instant

MAX_REMEMBERED = 256

_Rows = list[tuple[str, int, str]]


def _as_rows(held: dict[Page, Bits]) -> _Rows:
    return [(page.tag.hex(), page.ordinal, wire.ranges(bits).hex()) for page, bits in held.items()]


def _from_rows(rows: _Rows | dict[Page, Bits]) -> dict[Page, Bits]:
    if isinstance(rows, dict):
        return dict(rows)
    try:
        return {Page(bytes.fromhex(tag), at): wire.Cursor(bytes.fromhex(bits)).ranges() for tag, at, bits in rows}
    except (Dropped, TypeError):
        raise ValueError("these are no pages") from None


class Sighting(BaseModel):
    """A peer as it was last heard."""

    profile: Profile
    address: str
    connected: bool
    last_heard: Instant
    rtt_ms: float | None
    digest: str
    events: int
    held: Annotated[dict[Page, Bits], PlainValidator(_from_rows), PlainSerializer(_as_rows)]


class Bulletin(BaseModel):
    """The mesh as its process last saw it."""

    phase: Literal["off", "locked", "error", "waiting", "running"] = "off"
    error: str | None = None
    mesh_id: str = ""
    profile: Profile | None = None
    digest: str = ""
    listening: list[str] = []
    problems: list[str] = []
    traffic: Traffic = Traffic()
    dropped: dict[Fault, int] = {}
    sightings: list[Sighting] = []

    def earlier_sightings(self) -> list[Sighting]:
        """Its peers, for when nothing is listening to them any more."""
        return [sighting.model_copy(update={"connected": False}) for sighting in self.sightings]


def latest(sightings: list[Sighting]) -> list[Sighting]:
    """One for each node, though it be heard on two links, or have taken a new id after a restore."""
    by_id: dict[str, Sighting] = {}
    for sighting in sorted(sightings, key=lambda s: (s.connected, s.last_heard), reverse=True):
        by_id.setdefault(sighting.profile.node_id, sighting)
    present = {sighting.profile.name for sighting in sightings if sighting.connected}
    kept = [sighting for sighting in by_id.values() if sighting.connected or sighting.profile.name not in present]
    return sorted(kept[:MAX_REMEMBERED], key=lambda s: (s.profile.name, s.profile.node_id))
