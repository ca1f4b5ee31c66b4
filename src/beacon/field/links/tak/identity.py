"""Who this node is on TAK, and how a pool knows its own events."""

import hashlib
from dataclasses import dataclass
from typing import Self
from uuid import UUID, uuid5

from beacon.field.grids import parse_grid
from beacon.field.settings import Settings

# Part of the stored format: every gateway must derive the same id from the same uid.
TAK_NAMESPACE = UUID("b3a5d0c4-7e19-4f62-8c3b-52e0a6f1d974")
UID_PREFIX = "beacon-"


@dataclass(frozen=True)
class Identity:
    """One gateway."""

    uid: str
    callsign: str
    pool: str
    """The same on every node of a pool, and it tells nothing of the pool's key."""
    point: tuple[float, float] | None
    exercise: bool

    @classmethod
    def of(cls, settings: Settings, exercise: bool) -> Self:
        """The gateway that these settings make."""
        key = settings.mesh_key.get_secret_value().strip() if settings.mesh_key else ""
        return cls(
            uid=f"BEACON-{digest(settings.node_name, str(settings.database.absolute()))}",
            callsign=settings.tak_callsign,
            pool=digest("tak", settings.mesh_id, key),
            point=parse_grid(settings.mesh_position).point if settings.mesh_position else None,
            exercise=exercise,
        )


def uid_of(record_uuid: str) -> str:
    """The uid under which every gateway sends a record."""
    return UID_PREFIX + record_uuid


def record_of(uid: str) -> str:
    """The id under which every gateway stores a CASEVAC that came from TAK."""
    return str(uuid5(TAK_NAMESPACE, uid))


def digest(*parts: str) -> str:
    """A short name for these texts."""
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()
