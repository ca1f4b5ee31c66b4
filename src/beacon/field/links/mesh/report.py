"""The status that operators see: what was last heard of each peer, set against the log as it is now."""

from collections.abc import Iterator
from typing import get_args

from beacon.core.text import counted
from beacon.field.links.mesh import pages
from beacon.field.links.mesh.bulletin import Bulletin, Sighting
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.peer import Profile
from beacon.field.links.mesh.views import Fault, MeshStatus, PeerStatus, State

_STRANGERS: dict[Fault, str] = {
    "wrong_key": "could not be opened: if a node is missing, check its BEACON_MESH_KEY",
    "other_pool": "came from another pool: if a node is missing, check its BEACON_MESH_ID",
    "other_format": "came from a node of this pool in a later format: upgrade Beacon",
    "other_kind": "came from a node of the other kind: real and exercise databases never sync",
}


def mesh_status(bulletin: Bulletin, own: Profile, ledger: Ledger, exercise: bool, conflicts: int) -> MeshStatus:
    """Everything about the mesh."""
    peers = [_peer_status(sighting, own, ledger) for sighting in bulletin.sightings]
    strangers = [
        f"{counted(count, 'datagram')} {text}"
        for fault, text in _STRANGERS.items()
        if (count := bulletin.dropped.get(fault))
    ]
    state, detail = condition(bulletin, ledger.digest.hex())
    return MeshStatus(
        enabled=bulletin.phase in ("running", "waiting"),
        state=state,
        detail=detail,
        node_id=own.node_id,
        name=own.name,
        mesh_id=bulletin.mesh_id,
        exercise=exercise,
        point=own.point,
        listening=bulletin.listening,
        peers=peers,
        events=ledger.events,
        log_digest=ledger.digest.hex(),
        conflicts=conflicts,
        warnings=[*bulletin.problems, *(f"{p.name} {text}" for p in peers for text in p.warnings), *strangers],
        traffic=bulletin.traffic,
        dropped={fault: bulletin.dropped.get(fault, 0) for fault in get_args(Fault)},
    )


def condition(bulletin: Bulletin, digest: str) -> tuple[State, str | None]:
    """The state in a word, and what there is to add."""
    if bulletin.phase != "running":
        notes = {
            "locked": "BEACON_MESH=0 keeps it off",
            "waiting": "it runs with `beacon serve` or `beacon mesh relay`",
        }
        return bulletin.phase, bulletin.error or notes.get(bulletin.phase)
    heard = [sighting.digest for sighting in bulletin.sightings if sighting.connected]
    if not heard:
        return "alone", "no peer is heard"
    return "synced" if set(heard) == {digest} else "syncing", f"{counted(len(heard), 'peer')} heard"


def _peer_status(sighting: Sighting, own: Profile, ledger: Ledger) -> PeerStatus:
    in_sync = sighting.digest == ledger.digest.hex()
    return PeerStatus(
        node_id=sighting.profile.node_id,
        name=sighting.profile.name,
        address=sighting.address,
        connected=sighting.connected,
        last_heard=sighting.last_heard,
        rtt_ms=sighting.rtt_ms,
        point=sighting.profile.point,
        events=sighting.events,
        in_sync=in_sync,
        backlog=0 if in_sync else pages.count_beyond(ledger.held, sighting.held),
        behind=0 if in_sync else pages.count_beyond(sighting.held, ledger.held),
        warnings=list(_differences(sighting.profile, own)),
    )


def _differences(theirs: Profile, own: Profile) -> Iterator[str]:
    if theirs.lettering != own.lettering:
        yield f"reads 9-lines by {theirs.lettering} lettering and this node by {own.lettering}: a bare letter differs"
    if theirs.roads != own.roads:
        which = "other roads than this node" if own.roads else "roads, and this node has none"
        yield f"has {which if theirs.roads else 'no roads'}: routes will differ"
