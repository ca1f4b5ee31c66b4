"""What the user has chosen, in one private JSON file."""

import json
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationError

from beacon.air.contract import MAX_CITY, Shape
from beacon.air.language.spelling import fold
from beacon.core.errors import StorageError, describe
from beacon.core.files import read_text, write_private

FORMAT = 1
MAX_FILE_BYTES = 1 << 20
DEFAULT_MODEL = "llama-3.3-70b-versatile"

Voice = Literal["sarcastic_meme", "caring_friend", "serious_analyst", "strict_amma", "dry_humor", "motivational_mentor"]
Language = Literal["Tanglish", "English", "Tamil", "Mixed"]


def _or_first(choices: tuple[str, ...]) -> BeforeValidator:
    by_spelling = {fold(choice): choice for choice in choices}
    return BeforeValidator(lambda value: by_spelling.get(fold(str(value)), choices[0]))


def _plain_address(url: str) -> str:
    if url and not re.fullmatch(r"https?://[^@?\s]+", url):
        raise ValueError("should be like http://127.0.0.1:11434, with no password or query: a key goes in api_key")
    return url


Text = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=500), BeforeValidator(lambda v: "" if v is None else v)
]


class Coordinates(Shape):
    lat: float | None = Field(None, ge=-90, le=90)
    lon: float | None = Field(None, ge=-180, le=180)
    country: Text = ""


class Nudging(Shape):
    notifications_enabled: bool = True
    nudge_interval_minutes: int = Field(60, ge=1, le=7 * 24 * 60)
    notify_aqi_threshold: int = Field(100, ge=0, le=1000)
    """On the European scale."""
    sensitive_groups: list[Text] = Field([], max_length=20)
    background_mode: bool = False


class ModelChoice(Shape):
    provider: Text = "groq"
    model: Text = DEFAULT_MODEL
    base_url: Annotated[Text, AfterValidator(_plain_address)] = ""


class Preferences(ModelChoice):
    """All that may be shown."""

    city: Text = Field("", max_length=MAX_CITY)
    coordinates: Coordinates = Coordinates()
    personality: Annotated[Voice, _or_first(get_args(Voice))] = "sarcastic_meme"
    language: Annotated[Language, _or_first(get_args(Language))] = "Tanglish"
    preferences: Nudging = Nudging()


class Shown(Preferences):
    api_key_set: bool


class SavedReply(Shape):
    ok: Literal[True]
    preferences: Shown


class Keyed(ModelChoice):
    api_key: Text = Field("", repr=False)


class ModelTrial(Keyed):
    provider: Text
    model: Text = ""


class Change(Preferences, Keyed):
    """What the settings page sends."""


class _Versioned(Shape):
    format: int = FORMAT


class Saved(Change, _Versioned):
    """What the file holds."""

    quiet_until: float = 0
    """No nudge is given before this Unix time."""

    def shown(self) -> Shown:
        """Without the key, which is write-only."""
        return Shown(**self.model_dump(), api_key_set=bool(self.api_key))

    def key_for(self, choice: Keyed) -> str:
        """The key that is given, else the saved one if the same service is named. It never follows to another."""
        if "api_key" in choice.model_fields_set or "provider" not in choice.model_fields_set:
            return choice.api_key
        return self.api_key if (choice.provider, choice.base_url) == (self.provider, self.base_url) else ""


class PreferenceFile:
    """Read anew for each reply, so that a change holds at once, in every process."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()

    def load(self) -> Saved:
        """The defaults, until something is saved."""
        if not self._path.exists():
            return Saved()
        text = read_text(self._path, MAX_FILE_BYTES)
        try:
            if (version := _Versioned.model_validate_json(text).format) > FORMAT:
                raise StorageError(f"{self._path} has format {version}, newer than this release's: upgrade Beacon")
            return Saved.model_validate_json(text)
        except ValidationError as error:
            raise StorageError(f"{self._path} is damaged ({describe(error.errors())}): mend or delete it") from None

    def replace(self, change: Change) -> Saved:
        """Save these, with the defaults for what they omit. That also ends a pause in the nudges."""
        return self._update(lambda old: Saved(**change.model_dump() | {"api_key": old.key_for(change)}))

    def keep_quiet(self, until: float) -> None:
        """Pause the nudges."""
        self._update(lambda old: old.model_copy(update={"quiet_until": until}))

    def _update(self, changed: Callable[[Saved], Saved]) -> Saved:
        with self._lock:
            saved = changed(self.load())
            write_private(self._path, json.dumps(saved.model_dump(), indent=2).encode())
        return saved
