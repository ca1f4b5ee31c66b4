"""The list of imports, which every node shares."""

from beacon.core.errors import Conflict, NotFound
from beacon.field.log.records import View
from beacon.field.log.registers import Registers
from beacon.field.log.store import Log
from beacon.field.times import Instant


class Import(View):
    """One file that was brought in. Its records and messages carry its id as their `batch`."""

    id: str
    name: str
    imported_at: Instant
    by: str
    messages: int
    records: int
    retracted_at: Instant | None = None
    replaced_by: str | None = None
    unfinished: str | None = None
    """Until all of the file is written, the fingerprint by which it is known again."""
    scope: str = ""
    """What its entries that have no date are told apart under."""
    undated: int = 0
    """How many of those the file had."""

    @property
    def short_id(self) -> str:
        """The start of its id, which is enough to name it in a command."""
        return self.id[:8]


class Imports:
    """Reads and writes the list."""

    def __init__(self, log: Log) -> None:
        self._registers = Registers(log, "import", Import)

    def all(self) -> list[Import]:
        """Every import, newest first."""
        imports = self._registers.all().values()
        return sorted(imports, key=lambda known: (known.imported_at, known.id), reverse=True)

    def find(self, wanted: str) -> Import:
        """An import by its id or a start of it, or one that stands by its file's name."""
        found = [
            known
            for known in self.all()
            if wanted and (known.id.startswith(wanted.lower()) or (known.name == wanted and not known.retracted_at))
        ]
        if not found:
            raise NotFound(f"no import has the id or name {wanted!r}: `beacon import --list` shows them")
        if len(found) > 1:
            raise Conflict(f"{wanted!r} fits more than one import: give its id, which `beacon import --list` shows")
        return found[0]

    def put(self, known: Import, by: str | None) -> None:
        """Add an import, or change it."""
        self._registers.set(known.id, known, by)
