"""What turns speech into words: Whisper in this process, or a server."""

import re
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import BaseModel, Field, ValidationError

from beacon.core import hub
from beacon.core.errors import BeaconError, TooLarge
from beacon.core.network import bounded, may_use_proxy

if TYPE_CHECKING:
    from beacon.field.voice.audio import Samples

LOCAL_MODEL = "openai/whisper-base"
SERVER_MODEL = "Whisper-Base"
SERVER_TIMEOUT_S = 120
MAX_REPLY_BYTES = 1 << 20
MAX_HEARD = 5000
"""Characters. Nobody says so much in 30 s."""

# Whisper takes this for what was said just before, and so expects its words and its way of writing numbers.
PROMPT = (
    "Dustoff, this is Bravo two. MEDEVAC nine line. Line one, grid three seven Tango Kilo Golf, four two niner, zero "
    "eight six. Line two, four one decimal five. Two wounded, urgent surgical, priority, routine, litter, ambulatory, "
    "hoist. LZ is secure. Break. LOGSTAT: platoon has four hundred gallons of diesel, rounds of ammo, MREs, amber. "
    "Convoy, mortar, drone, IED on route Gold. Adjust fire. Alpha, Charlie, Delta, Echo, Foxtrot, Hotel, India, "
    "Juliet, Lima, Mike, November, Oscar, Papa, Quebec, Romeo, Sierra, Uniform, Victor, Whiskey, X-ray, Yankee, Zulu. "
    "Over."
)
MAX_TOKENS = 220
NON_SPEECH = -1
"""faster-whisper's name for its own list of tokens to suppress."""


class SpeechError(BeaconError):
    """The speech backend is not set up, cannot be reached, or gave no usable reply."""

    status = 502


class Backend(Protocol):
    """One way of transcribing."""

    model: str

    def fault(self) -> str | None:
        """Why it cannot work, as far as that shows without trying."""

    def hear(self, speech: "Samples") -> str:
        """The words of at most 30 s of speech."""


def pull(models: Path, name: str, source: Path | None = None) -> Path:
    """Put a Whisper model in the folder of models, from the hub or from a copy of its repository."""
    from beacon.field.voice import conversion

    target = hub.folder_for(models, name)
    files = hub.fetch(source or name, conversion.FILES)
    with hub.installing(target) as staged:
        conversion.convert(files, staged)
    return target


class LocalWhisper:
    """faster-whisper on the CPU, loaded on first use."""

    def __init__(self, models: Path, model: str) -> None:
        self.model = model
        self._folder = hub.folder_for(models, model)
        self._lock = threading.Lock()
        self._whisper: Any = None
        self._numerals: list[int] = []

    def fault(self) -> str | None:
        # Without its tokenizer in the folder, faster-whisper would go and download one.
        if all((self._folder / name).is_file() for name in ("model.bin", "tokenizer.json")):
            return None
        return f"the speech model {self.model} is not on this machine: run `beacon models pull`"

    def hear(self, speech: "Samples") -> str:
        with self._lock:
            if self._whisper is None:
                self._load()
            segments, _ = self._whisper.transcribe(
                speech,
                language="en",
                initial_prompt=PROMPT,
                temperature=0,  # Sampling again after a doubtful result gives a fluent guess.
                # Numbers stay words, as spoken. As numerals a count runs into a grid, and "niner" becomes "9R".
                suppress_tokens=[NON_SPEECH, *self._numerals],
                without_timestamps=True,
                max_new_tokens=MAX_TOKENS,
            )
            return " ".join(segment.text for segment in segments)

    def _load(self) -> None:
        from faster_whisper import WhisperModel

        try:
            self._whisper = WhisperModel(str(self._folder), device="cpu", compute_type="int8")
        except Exception as error:  # The tokenizer's library raises Exception itself.
            raise SpeechError(
                f"the speech model in {self._folder} cannot be loaded: run `beacon models pull --force`"
            ) from error
        vocabulary = self._whisper.hf_tokenizer.get_vocab(with_added_tokens=False)
        self._numerals = [id for token, id in vocabulary.items() if re.search("[0-9]", token)]


class SpeechServer:
    """An OpenAI-style `/audio/transcriptions` route."""

    def __init__(self, url: str, model: str, key: str | None) -> None:
        self.model = model
        self._url = url.rstrip("/").removesuffix("/audio/transcriptions") + "/audio/transcriptions"
        self._headers = {"Authorization": f"Bearer {key.strip()}"} if key else {}

    def fault(self) -> str | None:
        return None

    def hear(self, speech: "Samples") -> str:
        import httpx2

        from beacon.field.voice.audio import as_wav

        url = httpx2.URL(self._url)
        server = f"the speech server at {url.scheme}://{url.netloc.decode()}{url.path}"
        try:
            with httpx2.stream(
                "POST",
                url,
                headers=self._headers | {"Accept-Encoding": "identity"},
                data={"model": self.model, "language": "en", "prompt": PROMPT, "response_format": "json"},
                files={"file": ("speech.wav", as_wav(speech), "audio/wav")},
                timeout=httpx2.Timeout(SERVER_TIMEOUT_S, connect=5),
                trust_env=may_use_proxy(self._url),
            ) as response:
                deadline = time.monotonic() + SERVER_TIMEOUT_S
                reply = b"".join(bounded(response.iter_raw(), f"the reply of {server}", MAX_REPLY_BYTES, deadline))
        except TooLarge as error:
            raise SpeechError(f"{error}: check BEACON_VOICE_URL") from None
        except (httpx2.HTTPError, TimeoutError) as error:
            raise SpeechError(
                f"{server} did not answer ({type(error).__name__}): start it, or check BEACON_VOICE_URL"
            ) from None
        if not response.is_success:
            setting = "BEACON_VOICE_API_KEY" if response.status_code in (401, 403) else "its log and BEACON_VOICE_MODEL"
            raise SpeechError(f"{server} answered {response.status_code} for {self.model}: check {setting}")
        try:
            return _Heard.model_validate_json(reply).text
        except ValidationError:
            raise SpeechError(
                f"{server} sent no transcript of up to {MAX_HEARD:,} characters: check BEACON_VOICE_URL"
            ) from None


class _Heard(BaseModel):
    text: str = Field(max_length=MAX_HEARD)
