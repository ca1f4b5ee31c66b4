"""Settings of any app: flag, then `BEACON_*` variable, then file, then default."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import platformdirs
import tomli_w
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from beacon.core.errors import InvalidInput, describe
from beacon.core.files import read_text, write_private

FILE_NAME = "beacon.toml"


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

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """Read the settings. A flag that is `None` was not given."""
        if unknown := flags.keys() - cls.model_fields.keys():
            raise InvalidInput(f"no such setting: {', '.join(sorted(unknown))}")
        try:
            return cls(**{name: value for name, value in flags.items() if value is not None})
        except ValidationError as error:
            raise InvalidInput(
                f"bad setting (flag, BEACON_* variable or {FILE_NAME}): {describe(error.errors())}"
            ) from None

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
        folder = Path(home or cls.model_fields["home"].get_default(call_default_factory=True))
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_file(folder / FILE_NAME))


def _read_file(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InvalidInput(f"{path} is not valid TOML: {error}") from None
