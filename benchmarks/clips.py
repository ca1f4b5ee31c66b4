"""Spoken messages for the voice benchmark: made once with Piper, and kept under `.cache/`."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from beacon.core import inference
from beacon.core.hub import fetch
from beacon.field.voice.audio import RATE, Samples, as_wav, decode

CACHE = Path(__file__).parents[1] / ".cache" / "voice"
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
RADIO_BAND_HZ = (300, 3400)
RADIO_SNR_DB = 10


def clean(text: str, voice: str) -> bytes:
    """The text as WAV. Piper varies its delivery, so a clip that is made again is not the same."""
    path = CACHE / f"{voice}-{hashlib.sha256(text.encode()).hexdigest()[:12]}.wav"
    if not path.exists():
        chunks = list(_speaker(voice).synthesize(text))
        rate = chunks[0].sample_rate
        pause = np.zeros(rate // 4, np.float32)
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_wav(np.concatenate([part for c in chunks for part in (c.audio_float_array, pause)]), rate))
    return path.read_bytes()


def over_radio(wav: bytes) -> bytes:
    """The clip in a voice radio's band, with hiss."""
    speech = _in_band(decode(wav, "the clip"))
    hiss = _in_band(np.random.default_rng(0).standard_normal(len(speech)))
    mixed = speech + hiss * speech.std() / hiss.std() / 10 ** (RADIO_SNR_DB / 20)
    return as_wav(mixed * (0.9 / np.abs(mixed).max()))


def _in_band(samples: Any) -> Samples:
    low, high = RADIO_BAND_HZ
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    return np.fft.irfft(np.fft.rfft(samples) * ((low <= hertz) & (hertz <= high)), len(samples)).astype(np.float32)


@cache
def _speaker(voice: str) -> Any:
    name = f"en/{voice.replace('-', '/')}/{voice}.onnx"
    model, config = fetch("rhasspy/piper-voices", [name, f"{name}.json"]).values()
    session = inference.session(model)
    from piper import PiperConfig, PiperVoice  # Only now, with the runtime's telemetry off.

    return PiperVoice(session=session, config=PiperConfig.from_dict(json.loads(config.read_bytes())))
