"""Every setting of the field app."""

import socket
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, HttpUrl, SecretStr, field_validator

from beacon.core.models.settings import ModelSettings
from beacon.core.settings import CommaList
from beacon.field.grids import parse_grid
from beacon.field.lettering import Lettering

Engine = Literal["builtin", "model", "auto"]


class Settings(ModelSettings):
    """Each is also a `BEACON_*` variable and a key in `beacon.toml`."""

    db_path: Path | None = None
    """The database. Default: `field.db` in the home folder."""
    node_name: str = Field(default_factory=socket.gethostname, min_length=1, max_length=64)
    """What other nodes and the log call this one. Default: the machine's name."""
    timezone: str = "UTC"
    """The zone of a clock time that names none, such as `Europe/Tallinn`."""
    area: str | None = None
    """A grid near the middle of the area of work, or its square (`38SMB`). It completes grids that lack their zone."""
    tls_cert: Path | None = None
    """A PEM certificate, with which the server speaks HTTPS. `beacon init --tls` makes one."""
    tls_key: Path | None = None
    """Its private key, unless the certificate's file holds it."""
    host_names: CommaList = []
    """Names that the server answers to besides the machine's own, such as that of a proxy. They need operators."""
    basemap: Path | None = None
    """A PMTiles file, vector or raster, for the dashboard's map to draw under its symbols."""
    lettering: Lettering = "us"
    """What a bare letter on a 9-line means: `us`, or `nato` (line 3: A urgent, B priority, C routine)."""
    vocabulary: Path | None = None
    """A TOML file of the unit's own call signs and items. Default: `vocabulary.toml` in the home folder, if there."""
    voice_backend: Literal["local", "server"] = "local"
    """What turns speech into text: Whisper in this process, or a server's OpenAI-style audio route."""
    voice_model: str | None = None
    """The speech model. Default: `openai/whisper-base`, or `Whisper-Base` on a server."""
    voice_url: HttpUrl | None = None
    """The speech server. Default: Lemonade on this machine."""
    voice_api_key: SecretStr | None = None
    """The speech server's key, if it needs one."""
    mesh: bool | None = None
    """1 starts the mesh, and 0 locks it off. Default: off until it is enabled."""
    mesh_id: str = Field("beacon", min_length=1, max_length=64)
    """The name of the pool: the nodes that sync with each other."""
    mesh_key: SecretStr | None = None
    """The pool's secret, as `beacon mesh keygen` prints it."""
    mesh_listen: CommaList = []
    """Where the mesh listens: `udp/HOST:PORT` at the edge; `tcp/`, `tls/` or `quic/` on Zenoh."""
    mesh_peers: CommaList = []
    """Whom the mesh calls, written the same way."""
    mesh_discovery: bool = False
    """Find peers on the local network by multicast."""
    mesh_rate: int = Field(0, ge=0)
    """The bits a second that each UDP link may send, such as 9600. Default: no limit."""
    mesh_position: str | None = None
    """This node's grid, for its peers' maps."""
    mesh_ca: Path | None = None
    """A PEM file of the authority behind a Zenoh router that is no Beacon node, for `tls/` and `quic/`."""
    tak_url: str | None = None
    """The TAK server: `tcp://HOST:PORT`, `tls://` or `udp://`. Without it or a package, nothing is sent."""
    tak_package: Path | None = None
    """A connection data package (zip), which gives the server's address and the certificates."""
    tak_cert: Path | None = None
    """The client certificate for `tls://`: PEM or PKCS#12."""
    tak_key: Path | None = None
    """Its PEM key, unless the certificate's file holds it."""
    tak_ca: Path | None = None
    """The authority behind the TAK server's certificate: PEM or PKCS#12. Default: the system's authorities."""
    tak_password: SecretStr | None = None
    """The password of those files. Default: none, else `atakatak`."""
    tak_server_name: str | None = None
    """The name in the TAK server's certificate, if it is not the host's."""
    tak_callsign: str = Field("Beacon", min_length=1, max_length=64)
    """What TAK users see this node as, and address chat to."""
    aip_base_url: str | None = Field(None, validation_alias="AIP_BASE_URL")
    """The Foundry stack, such as `https://example.palantirfoundry.com`. Without it, nothing is sent."""
    aip_ontology: str | None = Field(None, validation_alias="AIP_ONTOLOGY")
    """The API name or RID of the ontology."""
    aip_token: SecretStr | None = Field(None, validation_alias="AIP_TOKEN")
    """A Foundry token."""
    aip_client_id: str | None = Field(None, validation_alias="AIP_CLIENT_ID")
    """An OAuth client, in place of a token."""
    aip_client_secret: SecretStr | None = Field(None, validation_alias="AIP_CLIENT_SECRET")
    """That client's secret."""
    aip_mapping: Path | None = Field(None, validation_alias="AIP_MAPPING")
    """A TOML file that names the actions, their parameters and the object types. Default: the shipped names."""
    aip_timeout_s: float = Field(15, gt=0, allow_inf_nan=False, validation_alias="AIP_TIMEOUT_S")
    """The most that one call waits for Foundry."""
    links_in_exercise: bool = False
    """Let an exercise database use the TAK and Foundry links. What it sends is marked as an exercise."""
    engine: Engine | None = None
    """What reads messages. Default: `auto` if a model is set, else `builtin`."""
    agent_timeout_s: float = Field(90, ge=0, allow_inf_nan=False)
    """The most that one message waits for the model; 0 is no limit."""
    defer_agent: bool = False
    """Prepare the model on first use, not when the server starts."""
    model_insights: bool = True
    """Let the model remark on each burst of new records, unless the engine is `builtin`."""

    @property
    def chosen_engine(self) -> Engine:
        """The engine that is in use."""
        return self.engine or ("auto" if self.names_a_model else "builtin")

    @property
    def database(self) -> Path:
        """Where the database is."""
        return (self.db_path or self.home / "field.db").expanduser()

    @property
    def vocabulary_files(self) -> list[Path]:
        """The unit's own words, if it has any."""
        own = self.vocabulary or self.home / "vocabulary.toml"
        return [own] if self.vocabulary or own.exists() else []

    @property
    def zone(self) -> ZoneInfo:
        """The time zone as an object."""
        return ZoneInfo(self.timezone)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone, such as UTC or Europe/Tallinn") from None
        return name

    @field_validator("mesh_position")
    @classmethod
    def _grid(cls, position: str | None) -> str | None:
        return position and parse_grid(position).text

    @field_validator("area")
    @classmethod
    def _full_grid(cls, area: str | None) -> str | None:
        if area is None:
            return None
        return parse_grid(area if area.strip()[-1:].isdigit() else f"{area} 50 50").text
