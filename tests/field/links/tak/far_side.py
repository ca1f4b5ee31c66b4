"""A bare CoT server on loopback, and fictional events in the shapes that TAK clients send."""

import socket
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from xml.etree.ElementTree import fromstring

from tests.support import eventually

CASEVAC, CHAT, DELETE = "b-r-f-h-c", "b-t-f", "t-x-d-d"
NINE_LINE = 'freq="38.25" urgent="2" litter="2" hoist="true" security="1" hlz_marking="2"'


class FarSide:
    """Takes one connection at a time, and keeps every byte."""

    def __init__(self, port=0, context=None):
        self.data = b""
        self.connections = 0
        self._listener = socket.create_server(("127.0.0.1", port))
        self._context = context
        self._connection = None
        self.port = self._listener.getsockname()[1]
        self.url = f"{'tls' if context else 'tcp'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._serve, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.hang_up()

    def hang_up(self):
        with suppress(OSError, AttributeError):
            self._connection.shutdown(socket.SHUT_RDWR)

    def events(self, kind=None):
        events = [fromstring(piece + b"</event>") for piece in self.data.split(b"</event>")[:-1]]
        return [event for event in events if kind in (None, event.get("type"))]

    def wait_for(self, kind, containing=""):
        """The last event of this type that holds the text."""

        def found():
            return [e for e in self.events(kind) if any(containing in text for text in texts_of(e))]

        return eventually(found)[-1]

    def send(self, *events):
        eventually(lambda: self.data)
        self._connection.sendall("".join(events).encode())

    def _serve(self):
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                self.connections += 1
                with suppress(OSError), connection:
                    wrap = self._context.wrap_socket if self._context else lambda plain, server_side: plain
                    with wrap(connection, server_side=True) as self._connection:
                        while data := self._connection.recv(1 << 16):
                            self.data += data


def texts_of(event):
    return [text for element in event.iter() for text in (element.text or "", *element.attrib.values())]


def stamp(seconds=0):
    return f"{datetime.now(UTC) + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S.%fZ}"


def event(uid, kind, detail="", lat=33.25, lon=44.5, sent=0, lasts=120):
    return (
        '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
        f'<event version="2.0" uid="{uid}" type="{kind}" how="h-g-i-g-o" access="Undefined" time="{stamp(sent)}"'
        f' start="{stamp(sent)}" stale="{stamp(sent + lasts)}">'
        f'<point lat="{lat}" lon="{lon}" hae="9999999.0" ce="9999999.0" le="9999999.0"/>'
        f"<detail>{detail}</detail></event>"
    )


def casevac(uid="casevac-1", attributes=NINE_LINE, mists="", detail="", **where):
    detail += (
        '<contact callsign="MED.22.131607"/><archive/><archive/><status readiness="true"/><remarks/>'
        '<link uid="ANDROID-1" type="a-f-G-U-C" parent_callsign="Viper 6" relation="p-p"/>'
        f'<_medevac_ title="MED.22.131607" casevac="false" {attributes}><zMistsMap>{mists}</zMistsMap></_medevac_>'
    )
    return event(uid, CASEVAC, detail, **where)


def position(uid="ANDROID-1", callsign="Viper 6", **where):
    detail = (
        f'<takv os="30" version="4.6" device="test" platform="ATAK-CIV"/><uid Droid="{callsign}"/>'
        f'<contact endpoint="*:-1:stcp" callsign="{callsign}"/><__group role="Team Lead" name="Cyan"/>'
    )
    return event(uid, "a-f-G-U-C", detail, **where)


def chat(text, id="m1", room="Beacon", room_id="Beacon"):
    detail = (
        f'<__chat parent="RootContactGroup" messageId="{id}" chatroom="{room}" id="{room_id}" senderCallsign="Viper 6">'
        f'<chatgrp uid0="ANDROID-1" uid1="{room_id}" id="{room_id}"/></__chat>'
        '<link uid="ANDROID-1" type="a-f-G-U-C" relation="p-p"/>'
        f'<remarks source="BAO.F.ATAK.ANDROID-1" to="{room_id}" time="{stamp()}">{text}</remarks>'
    )
    return event(f"GeoChat.ANDROID-1.{room_id}.{id}", CHAT, detail)


def deletion(uid, force=False):
    detail = f'<link uid="{uid}" relation="p-p" type="a-f-G-U-C"/>{"<__forcedelete/>" * force}'
    return event("delete-1", DELETE, detail, lat=0, lon=0)
