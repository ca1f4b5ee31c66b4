"""Settings of any app: flag, then `BEACON_*` variable, then file, then default."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import platformdirs
import tomli_w
from pydantic import BeforeValidator, Field, ValidationError, field_validator
from pydantic.fields import FieldInfo
from pydantic_settings import BaseSettings, InitSettingsSource, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from beacon.core.errors import BeaconError, InvalidInput, describe
from beacon.core.files import read_text, write_private
from beacon.core.parsing import parse_toml
from beacon.core.text import listed

FILE_NAME = "beacon.toml"
MAX_FILE_BYTES = 64 << 10


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


CommaList = Annotated[list[str], NoDecode, BeforeValidator(_split)]
"""A list that a variable gives with commas between its items."""


class AppSettings(BaseSettings):
    """The base of each app's settings. All apps share one file, so each ignores the others' keys."""

    model_config = SettingsConfigDict(
        env_prefix="BEACON_",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
        use_attribute_docstrings=True,
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("beacon", appauthor=False))
    """The folder for all state. Default: the platform's user data folder."""
    models_dir: Path | None = None
    """Where the speech, embedding and entailment models are kept. Default: `models` in the home folder."""

    @property
    def models(self) -> Path:
        """The folder of local models, which all apps share."""
        return (self.models_dir or self.home / "models").expanduser()

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """Read the settings. A flag that is `None` was not given."""
        if unknown := flags.keys() - cls.model_fields.keys():
            raise InvalidInput(f"no such setting: {', '.join(sorted(unknown))}")
        try:
            return cls(**{name: value for name, value in flags.items() if value is not None})
        except ValidationError as error:
            raise InvalidInput(cls._explained(error)) from None

    @field_validator("home")
    @classmethod
    def _expanded(cls, home: Path) -> Path:
        """No shell has seen a variable that a service manager or an MCP client sets."""
        return Path(os.path.expanduser(home))  # noqa: PTH111 - a `Path` would raise for an unknown user

    @classmethod
    def _explained(cls, error: ValidationError) -> str:
        """Names each bad setting by its key and by its variable. Pydantic gives only one or the other."""
        variables = {key: variable_of(key, field) for key, field in cls.model_fields.items()}
        keys: dict[int | str, str] = {name: key for key, variable in variables.items() for name in (key, variable)}
        faults = [fault | {"loc": [keys.get(part, part) for part in fault["loc"]]} for fault in error.errors()]
        bad = {keys.get(part) for fault in error.errors() for part in fault["loc"][:1]}
        named = [variable for key, variable in variables.items() if key in bad]
        return f"bad setting ({listed(['flag', *(named or ['variable']), FILE_NAME], 'or')}): {describe(faults)}"

    def save(self, values: Mapping[str, Any]) -> Path:
        """Put values in the settings file, beside those it holds."""
        path = self.home / FILE_NAME
        write_private(path, tomli_w.dumps(_read_file(path) | dict(values)).encode())
        return path

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        home = init_settings().get("home") or os.environ.get("BEACON_HOME")
        folder = cls._expanded(Path(home or cls.model_fields["home"].get_default(call_default_factory=True)))
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_file(folder / FILE_NAME))


def variable_of(key: str, field: FieldInfo) -> str:
    """The environment variable of a setting."""
    return str(field.validation_alias or f"BEACON_{key.upper()}")


def _read_file(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_FILE_BYTES) if path.exists() else ""
    try:
        return parse_toml(text, str(path))
    except BeaconError as error:  # It is a bad setting like any other.
        raise InvalidInput(str(error)) from None
