"""What the mesh tells operators about itself."""

from typing import Literal

from beacon.field.log.records import View
from beacon.field.times import Instant

State = Literal["off", "locked", "error", "waiting", "alone", "syncing", "synced"]
Fault = Literal[
    "malformed",
    "other_format",
    "other_pool",
    "other_kind",
    "wrong_key",
    "replayed",
    "echo",
    "forged",
    "unusable",
    "overflow",
]
"""Why something that arrived was dropped."""


class Traffic(View):
    """Counts since the mesh started. Bytes are those of the datagrams, without IP and UDP headers."""

    datagrams_sent: int = 0
    datagrams_received: int = 0
    bytes_sent: int = 0
    bytes_received: int = 0
    events_sent: int = 0
    events_received: int = 0
    """Those that were new here."""


class PeerStatus(View):
    """A node that this one has talked to directly."""

    node_id: str
    name: str
    address: str
    connected: bool
    last_heard: Instant
    """By this node's clock."""
    rtt_ms: float | None
    point: tuple[float, float] | None
    """Latitude and longitude, if it has been given a position."""
    events: int
    in_sync: bool
    """Whether its log equalled this node's present one when it was last heard."""
    backlog: int
    """How many of this node's events it is not known to hold."""
    behind: int
    """How many of its events this node lacks."""
    warnings: list[str]


class MeshStatus(View):
    """How the mesh stands. Equal digests mean equal logs."""

    enabled: bool
    state: State
    """`locked` by `BEACON_MESH=0`; `waiting` for a server to run it; `alone` while no peer is heard."""
    detail: str | None
    node_id: str
    name: str
    mesh_id: str
    exercise: bool
    point: tuple[float, float] | None
    listening: list[str]
    peers: list[PeerStatus]
    events: int
    log_digest: str
    conflicts: int
    """How many records have a conflict that nobody has reviewed."""
    warnings: list[str]
    traffic: Traffic
    dropped: dict[Fault, int]


class Holder(View):
    """What one peer is known to hold of a record."""

    node_id: str
    name: str
    current: bool
    """It has every event of the record; otherwise only an earlier version."""


class PingResult(View):
    """One peer's answer to a ping."""

    node_id: str
    name: str
    rtt_ms: float | None
    """`None` if it did not answer in time."""


class ChatMessage(View):
    """A line of operator chat."""

    id: str
    seq: int
    text: str
    by: str
    node_id: str
    to: str | None
    """The id of the node that it is for; `None` for all."""
    at: Instant
    """By its author's clock."""
    mine: bool
    test: bool
    """It is a test event, and no person's words."""
