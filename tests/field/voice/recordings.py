"""Recordings in the formats that browsers and recorders make."""

import io
from pathlib import Path

import av
import numpy as np

from beacon.field.voice.audio import RATE, as_wav, decode

# Piper's LJ Speech voice: "Bravo company at 38SMB12345678. Two wounded, urgent surgical, marked with purple smoke."
SPOKEN = Path(__file__).with_name("report.webm")
SPEECH = decode(SPOKEN.read_bytes(), SPOKEN.name)

_TICKS = np.arange(3 * RATE)
NO_SPEECH = {
    "nothing": as_wav(np.zeros(0)),
    "silence": as_wav(np.zeros(3 * RATE)),
    "hiss": as_wav(np.random.default_rng(0).normal(0, 0.2, 3 * RATE)),
    "tone": as_wav(0.5 * np.sin(2 * np.pi * 440 * _TICKS / RATE)),
    "clicks": as_wav((_TICKS % 4000 < 20) * 0.9),
}


class _Pipe(io.BytesIO):
    """A recorder cannot go back to write the length into its header."""

    def seekable(self):
        return False


def encoded(samples, container, codec, rate=48_000, layout="stereo", **options):
    file = _Pipe()
    with av.open(file, "w", format=container, options=options) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), format="flt", layout="mono")
        frame.sample_rate = RATE
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
