"""Events in few bytes: ids go as binary, the rest is deflated with a dictionary, and what is still large is cut up."""

import hashlib
import re
import zlib
from typing import NamedTuple

from beacon.field.links.mesh.seal import Dropped
from beacon.field.links.mesh.wire import ID_BYTES, ROOM, Cursor, Fragment, sized

SIGNATURE_BYTES = 64
MAX_EVENT_BYTES = 4 << 20
MAX_UNPACKED_BYTES = 2 * MAX_EVENT_BYTES
MAX_FRAGMENTS = 4096
MAX_WAITING_FRAGMENTS = 2 * MAX_FRAGMENTS
_PIECE_BYTES = ROOM - ID_BYTES - 8

# Part of the wire format: a change needs a new `seal.FORMAT`. The commonest strings stand last, where they cost least.
DICTIONARY = (
    b'"type":"register.set","value":{"aliases":[],"name":"roster/"type":"chat.said""type":"record.retracted""reason":'
    b'"type":"record.staged""stage":"dispatched""picked_up""delivered""type":"record.amended""warnings":["questions":'
    b'"unread":[["changed":["client_id":"batch":"source":"kind":"fires""mission":"target":"kind":"reroute""from":"to":'
    b'"kind":"event""description":"type":"position""route":"place":"partial_grid":"lat":"lon":"time":"occurred_at":'
    b'"ambulatory":"callsign":"equipment":"frequency":"injuries":"litter":"marking":"nationality":"priority":"routine":'
    b'"security":"patients":"urgent_surgical":"urgent":"kind":"medevac""engine":"form","fields":{"grid":"'
    b'"data":{"of":"request","verdict":"confirmed"},"type":"record.decided","v":1}'
    b'"data":{"created":["],"engine":"builtin","sender":"],"seen":1,"subject":"","type":"report.read","v":1}'
    b'"data":{"reported_at":"Z","text":"","type":"report.received","v":1}'
    b'{"at":"+00:00","by":"operator@","data":{"engine":"builtin","evidence":{"grid":[[]],"item":[[]],"measure":[[]],'
    b'"quantity":[[]],"supply_class":[[]],"unit":[[0,]],"uom":[[]]},"fields":{"item":"","measure":"on_hand","used",'
    b'"quantity":,"supply_class":"III","unit":"","uom":"gal"},"kind":"consumption","report_uuid":"","reported_at":"'
    b'Z","sender":""},"n":,"origin":"","parents":[],"seen":0,"subject":"","type":"record.created","v":1}'
)
# JSON holds no raw control bytes, so these two can mark sixteen bytes that were a UUID or plain hex.
_UUID, _HEX = b"\x01", b"\x02"
_SPELLED = re.compile(rb"[0-9a-f]{8}(?:[0-9a-f]{24}|(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_MARKED = re.compile(rb"[\x01\x02].{16}", re.DOTALL)


class Signed(NamedTuple):
    """An event as it is stored and sent."""

    body: bytes
    signature: bytes


class Packer:
    """Makes one stream, which can be cut off after any event."""

    def __init__(self) -> None:
        self._deflate = zlib.compressobj(wbits=-13, memLevel=6, zdict=DICTIONARY)

    def pack(self, event: Signed) -> bytes:
        """The next bytes of the stream."""
        plain = sized(_SPELLED.sub(_binary, event.body)) + event.signature
        return self._deflate.compress(plain) + self._deflate.flush(zlib.Z_SYNC_FLUSH)


def unpack(packed: bytes) -> list[Signed]:
    """The events in a stream, byte for byte as they were signed."""
    inflate = zlib.decompressobj(wbits=-13, zdict=DICTIONARY)
    try:
        cursor = Cursor(inflate.decompress(packed, MAX_UNPACKED_BYTES))
    except zlib.error:
        raise Dropped("malformed") from None
    if inflate.unconsumed_tail:
        raise Dropped("overflow")
    events = []
    while cursor:
        events.append(Signed(_MARKED.sub(_spelled, cursor.sized()), cursor.take(SIGNATURE_BYTES)))
    return events


def cut(packed: bytes) -> list[Fragment]:
    """The same pieces each time and on every node, so that those of several attempts add up."""
    whole, starts = _hash(packed), range(0, len(packed), _PIECE_BYTES)
    return [Fragment(whole, i, len(starts), packed[start : start + _PIECE_BYTES]) for i, start in enumerate(starts)]


class Reassembly:
    """Pieces that wait for their fellows. Past a limit, the event that has waited longest is forgotten."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[bytes, int], dict[int, bytes]] = {}
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, fragment: Fragment) -> bytes | None:
        """The packed event, if this piece completes it."""
        if not fragment.position < fragment.total <= MAX_FRAGMENTS:
            raise Dropped("overflow")
        key = fragment.whole, fragment.total
        pieces = self._waiting.pop(key, {})
        self._count -= len(pieces)
        pieces[fragment.position] = fragment.piece
        if len(pieces) == fragment.total:
            return b"".join(pieces[position] for position in range(fragment.total))
        self._waiting[key] = pieces
        self._count += len(pieces)
        while self._count > MAX_WAITING_FRAGMENTS:
            self._count -= len(self._waiting.pop(next(iter(self._waiting))))
        return None


def _hash(packed: bytes) -> bytes:
    return hashlib.blake2b(packed, digest_size=ID_BYTES).digest()


def _binary(match: re.Match[bytes]) -> bytes:
    return (_UUID if b"-" in match[0] else _HEX) + bytes.fromhex(match[0].replace(b"-", b"").decode())


def _spelled(match: re.Match[bytes]) -> bytes:
    digits = match[0][1:].hex().encode()
    if match[0].startswith(_HEX):
        return digits
    return b"-".join((digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]))
