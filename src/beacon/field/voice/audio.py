"""Recordings as browsers and recorders make them, and the stretches of speech in them."""

import io
import os
import wave
from collections.abc import Iterable, Iterator
from itertools import chain

import av
import numpy as np
from numpy.typing import NDArray

from beacon.core.errors import TooLarge, UnusableFile
from beacon.core.text import counted

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from faster_whisper.vad import VadOptions, get_speech_timestamps

Samples = NDArray[np.float32]

RATE = 16_000
MAX_SECONDS = 300
MAX_FRAMES = 150_000
"""Opus makes the shortest, 400 to a second."""
MAX_CHANNELS = 8
RATES = range(4000, 192_001)
WINDOW_SECONDS = 28
"""Whisper hears 30 s at a time."""

# FFmpeg also reads playlists, which would have it open the files and addresses that an upload names.
_CONTAINERS = "wav,w64,matroska,webm,ogg,mov,mp4,m4a,mp3,flac,aac,aiff,caf,amr,au,asf"


def decode(data: bytes, name: str) -> Samples:
    """One channel at 16 kHz."""
    try:
        pieces = list(_pieces(data, name))
    except (av.FFmpegError, ValueError):
        raise UnusableFile(f"{name} is not audio, or is damaged: send WAV, WebM, Ogg, MP4, MP3 or FLAC") from None
    return np.concatenate([np.empty(0, np.int16), *pieces]).astype(np.float32) / np.float32(32768)


def speech_in(samples: Samples) -> list[Samples]:
    """The speech, cut at pauses into pieces that Whisper hears whole. Given silence or noise, it makes words up."""
    if not samples.any():
        return []
    level = samples * (0.9 / np.abs(samples).max())  # The detector misses a quiet microphone.
    options = VadOptions(min_speech_duration_ms=200, min_silence_duration_ms=600, max_speech_duration_s=WINDOW_SECONDS)
    windows: list[Samples] = []
    for stretch in get_speech_timestamps(level, options):
        speech = level[stretch["start"] : stretch["end"]]
        if windows and len(windows[-1]) + len(speech) <= WINDOW_SECONDS * RATE:
            speech = np.concatenate([windows.pop(), speech])
        windows.append(speech)
    return windows


def as_wav(samples: Samples, rate: int = RATE) -> bytes:
    """16-bit WAV, the one format that every speech server takes."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        wav.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def _pieces(data: bytes, name: str) -> Iterator[NDArray[np.generic]]:
    # Opening a file decodes the start of every track, and a picture's size is whatever its header says.
    options = {"format_whitelist": _CONTAINERS, "max_pixels": "1"}
    with av.open(io.BytesIO(data), "r", options=options, metadata_errors="ignore") as file:
        if not file.streams.audio:
            raise UnusableFile(f"{name} has no sound track")
        resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
        for frame in chain(_within_limits(file.decode(file.streams.audio[0]), name), [None]):
            yield from (piece.to_ndarray()[0] for piece in resampler.resample(frame))


def _within_limits(frames: Iterable[av.AudioFrame], name: str) -> Iterator[av.AudioFrame]:
    """Checked before resampling, which makes hours of one frame whose rate is said to be 1 Hz."""
    seconds = 0.0
    for count, frame in enumerate(frames, 1):
        if frame.sample_rate not in RATES or frame.layout.nb_channels > MAX_CHANNELS:
            raise UnusableFile(
                f"{name} has {counted(frame.layout.nb_channels, 'channel')} at {frame.sample_rate:,} Hz: "
                f"send up to {MAX_CHANNELS}, at {RATES[0]:,} to {RATES[-1]:,} Hz"
            )
        seconds += frame.samples / frame.sample_rate
        if round(seconds, 3) > MAX_SECONDS:
            raise TooLarge(f"{name} is longer than {MAX_SECONDS // 60} minutes: send one message at a time")
        if count > MAX_FRAMES:
            raise TooLarge(f"{name} has more than {MAX_FRAMES:,} frames: save it again as WAV")
        yield frame
