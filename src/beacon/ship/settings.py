"""The secrets of `beacon ship`. All else belongs to a repository, and is in its `.beacon/config.json`."""

import os
from collections.abc import Iterable

from pydantic import HttpUrl, SecretStr

from beacon.core.models.settings import ModelSettings

_CREDENTIALS = frozenset(
    "BEACON_FORGE_TOKEN BEACON_DISCORD_TOKEN GH_TOKEN GH_ENTERPRISE_TOKEN GITHUB_TOKEN GITHUB_ENTERPRISE_TOKEN "
    "GITEA_TOKEN GIT_ASKPASS SSH_AUTH_SOCK".split()
)
# Set inside a git hook, these would turn every git command towards the user's own checkout.
_GIT_PLACES = frozenset(("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"))


class ShipSettings(ModelSettings):
    """The settings of `beacon ship`. A model, if one is named, sorts issues into classes."""

    forge_token: SecretStr | None = None
    """The token for GitHub or Gitea. Default: `GH_TOKEN`, then what `gh auth token` prints."""
    discord_token: SecretStr | None = None
    """The Discord bot's token."""
    discord_url: HttpUrl = HttpUrl("https://discord.com/api/v10")
    """Discord's API."""


def own_environment() -> dict[str, str]:
    """The variables for Beacon's own git commands."""
    return {name: value for name, value in os.environ.items() if name not in _GIT_PLACES}


def guest_environment(secrets: Iterable[str]) -> dict[str, str]:
    """The variables for agents and tests: none that opens the forge, and none that holds a secret under any name."""
    hidden = [secret for secret in secrets if secret]
    return {
        name: value
        for name, value in own_environment().items()
        if name not in _CREDENTIALS
        and not name.startswith(("GIT_CONFIG_COUNT", "GIT_CONFIG_KEY", "GIT_CONFIG_VALUE", "GIT_CONFIG_PARAMETERS"))
        and not any(secret in value for secret in hidden)
    }
