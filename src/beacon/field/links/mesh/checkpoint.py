"""The ledger as it stood at some `seq`, kept in the database so that a start need not go through the whole log."""

import logging
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from beacon.core.errors import StorageError
from beacon.field.links.mesh.pages import Bits
from beacon.field.log.store import Log

_KEY = "mesh_ledger"

Era = tuple[bool, str | None]
"""Whether the log is an exercise, and when it was last emptied."""

logger = logging.getLogger(__name__)


class Entry(NamedTuple):
    """One page. Its tag is in hex."""

    tag: str
    ordinal: int
    ids_summed: int
    held: Bits
    casualties: Bits
    pressing: Bits


class Checkpoint(BaseModel):
    """It only saves time: the log gives the same."""

    era: Era
    seq: int = 0
    events: int = 0
    origins: list[str] = []
    entries: list[Entry] = []

    @classmethod
    def load(cls, log: Log, era: Era) -> "Checkpoint":
        """The stored one if it is of this log and this release can read it, else that of an empty log."""
        try:
            stored = cls.model_validate_json(log.meta(_KEY) or "")
        except ValidationError:
            return cls(era=era)
        return stored if stored.era == era else cls(era=era)

    def save(self, log: Log) -> None:
        """Store it. A node whose disk is full must still be able to send."""
        try:
            log.set_meta(_KEY, self.model_dump_json())
        except StorageError as error:
            logger.warning("the mesh's next start will be slower: %s", error)
