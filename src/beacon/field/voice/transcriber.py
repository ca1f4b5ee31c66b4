"""A recording in, its text out, by the one backend that the settings name."""

import re
import threading
import time
from typing import Literal

from beacon.core.errors import Busy
from beacon.core.extras import lacking
from beacon.core.models.settings import LEMONADE_URL
from beacon.field.log.records import View
from beacon.field.settings import Settings
from beacon.field.voice.backends import (
    LOCAL_MODEL,
    PROMPT,
    SERVER_MODEL,
    Backend,
    LocalWhisper,
    SpeechError,
    SpeechServer,
)

# Each holds a thread of the server, and a speech server that hangs must leave threads for decisions.
MOST_AT_ONCE = 4
ECHO_WORDS = 20
"""A real message can open as the prompt does, but does not go on to share its grid."""

# No grid or read-back says one thing this often in a row.
_LOOP = re.compile(r"(\b\w+(?: \w+){0,5}? )\1{11,}|(\w)\2{15,}")
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|♪")
_NINER = re.compile(r"\b(nine) or(?=,? (?:zero|one|two|three|four|five|six|seven|eight|nine|niner)\b)", re.IGNORECASE)


class VoiceStatus(View):
    """Whether speech can be transcribed. A server is not asked until there is something to transcribe."""

    ready: bool
    backend: Literal["local", "server"]
    model: str
    detail: str | None
    """What is wrong, and what to do about it."""


class Transcript(View):
    """What a recording says."""

    text: str
    """Empty where no speech was made out."""
    engine: str
    seconds: float
    """The length of the recording."""
    ms: int
    """How long transcribing took."""
    warnings: list[str]


def lacking_extra() -> str | None:
    """How to install the `voice` extra, if it is not there."""
    return lacking("voice", "voice", "faster_whisper", "safetensors")


class Transcriber:
    """Nothing is loaded until there is something to transcribe."""

    def __init__(self, settings: Settings) -> None:
        self._kind = settings.voice_backend
        self._backend = _backend(settings)
        self._places = threading.BoundedSemaphore(MOST_AT_ONCE)

    def status(self) -> VoiceStatus:
        """Whether `transcribe` can work."""
        fault = lacking_extra() or self._backend.fault()
        return VoiceStatus(ready=fault is None, backend=self._kind, model=self._backend.model, detail=fault)

    def transcribe(self, data: bytes, name: str = "the recording") -> Transcript:
        """Transcribe a file in any usual format."""
        if not self._places.acquire(blocking=False):
            raise Busy(f"{MOST_AT_ONCE} other recordings are being transcribed: send this one again later")
        try:
            return self._transcribe(data, name)
        finally:
            self._places.release()

    def _transcribe(self, data: bytes, name: str) -> Transcript:
        if remedy := lacking_extra():
            raise SpeechError(remedy)
        from beacon.field.voice import audio

        started = time.perf_counter()
        samples = audio.decode(data, name)
        if fault := self._backend.fault():
            raise SpeechError(fault)
        heard = [_SOUND.sub(" ", self._backend.hear(speech)) for speech in audio.speech_in(samples)]
        kept = [text for text in heard if not is_made_up(text)]
        text = _NINER.sub(r"\1r", " ".join(" ".join(kept).split()))
        warnings = []
        if len(kept) < len(heard):
            warnings.append("some of the recording could not be made out, and is left out")
        elif not text:
            warnings.append("no speech was heard")
        return Transcript(
            text=text,
            engine=f"{self._backend.model} ({self._kind})",
            seconds=round(len(samples) / audio.RATE, 2),
            ms=round((time.perf_counter() - started) * 1000),
            warnings=warnings,
        )


def is_made_up(text: str) -> bool:
    """Whisper's two ways with sound that it cannot make out: it goes round in a loop, or recites its prompt."""
    words, prompt = _words(text), " ".join(_words(PROMPT))
    runs = (" ".join(words[start : start + ECHO_WORDS]) for start in range(len(words) - ECHO_WORDS + 1))
    return bool(_LOOP.search(" ".join([*words, ""]))) or any(run in prompt for run in runs)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _backend(settings: Settings) -> Backend:
    if settings.voice_backend == "local":
        return LocalWhisper(settings.models, settings.voice_model or LOCAL_MODEL)
    key = settings.voice_api_key.get_secret_value() if settings.voice_api_key else None
    return SpeechServer(str(settings.voice_url or LEMONADE_URL), settings.voice_model or SERVER_MODEL, key)
