"""This node's road network. It is local state in the database, so a backup holds it and a rebuild leaves it alone."""

from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from beacon.core.text import counted, without_surrogates
from beacon.field.analysis.routes.geojson import read_geojson
from beacon.field.log.records import View
from beacon.field.log.store import Log

if TYPE_CHECKING:
    from beacon.field.analysis.routes.network import Network


class RoadsStatus(View):
    """What is loaded."""

    loaded: bool = False
    digest: str | None = None
    """Equal on two nodes that hold the same roads and places."""
    file: str | None = None
    imported_at: datetime | None = None
    edges: int = 0
    km: float = 0
    places: int = 0
    bounds: tuple[float, float, float, float] | None = None
    """West, south, east and north."""
    warnings: list[str] = []


class Roads:
    """Importing and loading. The libraries for arrays and graphs are imported only once there are roads."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._loaded = lru_cache(maxsize=1)(self._load)

    def status(self) -> RoadsStatus:
        """What is loaded, without loading it."""
        with self._log.database.read() as db:
            row = db.execute("SELECT summary FROM roads").fetchone()
        return RoadsStatus.model_validate_json(row["summary"]) if row else RoadsStatus()

    def digest(self) -> str | None:
        """What nodes compare to tell whether they have the same roads; `None` with no roads."""
        return self.status().digest

    def network(self) -> "Network | None":
        """The network, if one has been imported."""
        with self._log.database.read():
            digest = self.digest()
            return self._loaded(digest) if digest else None

    def import_geojson(self, data: bytes, name: str = "the file") -> RoadsStatus:
        """Replace the network. A file that cannot be used changes nothing."""
        from beacon.field.analysis.routes.geometry import lengths_m
        from beacon.field.analysis.routes.network import Network

        survey = read_geojson(data, name)
        network = Network.of(survey)
        (south, west), (north, east) = network.nodes.min(axis=0), network.nodes.max(axis=0)
        warnings = [f"passed over {counted(count, 'feature')}: {cause}" for cause, count in survey.skipped.items()]
        if parts := int(network.parts.max()):
            warnings.append(f"the roads form {parts + 1} separate parts: lines join only where they share a position")
        status = RoadsStatus(
            loaded=True,
            digest=network.digest(),
            file=without_surrogates(name),
            imported_at=self._log.clock(),
            edges=len(network.edges),
            km=round(lengths_m(network.stretches.starts, network.stretches.ends).sum() / 1000, 1),
            places=len(network.places),
            bounds=(west, south, east, north),
            warnings=warnings,
        )
        stored = network.to_bytes()
        with self._log.write() as db:
            db.execute("DELETE FROM roads")
            db.execute("INSERT INTO roads VALUES (?, ?)", (status.model_dump_json(), stored))
        return status

    def _load(self, digest: str) -> "Network":
        from beacon.field.analysis.routes.network import Network

        with self._log.database.read() as db:
            return Network.from_bytes(db.execute("SELECT network FROM roads").fetchone()["network"])
