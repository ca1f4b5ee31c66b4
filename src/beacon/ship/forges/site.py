"""Which forge a clone belongs to, and the token for it."""

import base64
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from beacon.core.errors import InvalidInput
from beacon.core.extras import require
from beacon.core.network import host_of
from beacon.ship.config import Config, ForgeKind
from beacon.ship.forges.forge import Forge
from beacon.ship.settings import ShipSettings

_REMOTE = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:[^/]*@)?(?P<host>\[[\da-f:]+\]|[\w-][\w.-]*)(?(scheme)(?P<port>:\d+)?/|:/?)"
    r"(?P<prefix>.*/)?(?P<repo>[\w.-]+/[\w.-]+?)(?:\.git)?/?"
)
_GITHUB_TOKEN = re.compile(r"gh[pousr]_|github_pat_")


@dataclass(frozen=True)
class Site:
    """A repository's place on a forge. `remote` is the address of `origin`."""

    kind: ForgeKind
    url: str
    repo: str
    remote: str

    @property
    def host(self) -> str:
        return (urlsplit(self.url).hostname or "").removeprefix("api.")

    def token(self, settings: ShipSettings) -> str:
        token = (settings.forge_token.get_secret_value() if settings.forge_token else self._borrowed_token()).strip()
        if not token:
            others = ", or GH_TOKEN, or run `gh auth login`" if self.kind == "github" else ""
            raise InvalidInput(f"no token for {self.host}: set BEACON_FORGE_TOKEN{others}")
        if not re.fullmatch(r"[!-~]+", token):
            raise InvalidInput("the forge token holds a character that no token has: copy it again")
        return token

    def forge(self, token: str, config: Config) -> Forge:
        if self.kind == "gitea":
            from beacon.ship.forges.gitea import Gitea

            return Gitea(self.url, self.repo, token)
        require("ship", "GitHub", "githubkit")
        from beacon.ship.forges.github import GitHub

        return GitHub(self.url, self.repo, token, config.github_write_gap_ms / 1000)

    def git_credentials(self, token: str) -> list[tuple[str, str]]:
        """Git's settings for fetching and pushing with the token. Any other remote is left to the user's own."""
        remote = urlsplit(self.remote)
        same_host = remote.hostname == self.host or {remote.hostname, self.host} == {"localhost", "127.0.0.1"}
        if remote.scheme not in ("https", urlsplit(self.url).scheme) or not same_host:
            return []
        key = f"http.{remote.scheme}://{remote.netloc.rpartition('@')[2]}/.extraHeader"
        basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        return [(key, ""), (key, f"Authorization: Basic {basic}")]  # The empty one drops any that the clone has.

    def _borrowed_token(self) -> str:
        token = os.environ.get("GH_TOKEN", "")
        if token and (self.kind == "github" or not _GITHUB_TOKEN.match(token)):  # Gitea never sees one of GitHub's.
            return token
        if self.kind == "github" and shutil.which("gh"):
            return subprocess.run(
                ["gh", "auth", "token", "--hostname", self.host], capture_output=True, text=True
            ).stdout
        return ""


def find_site(root: Path, config: Config) -> Site:
    """What the configuration says, and for the rest, what `origin` shows."""
    asked = subprocess.run(["git", "config", "remote.origin.url"], cwd=root, capture_output=True, text=True)
    if asked.returncode:
        raise InvalidInput("this repository has no remote called origin: add it with `git remote add origin URL`")
    return site_of(asked.stdout.strip(), config)


def site_of(remote: str, config: Config) -> Site:
    """A host with `github` in its name is taken for GitHub, and any other for Gitea."""
    parts = _REMOTE.fullmatch(remote)
    url, repo = config.forge_url, config.repo
    if parts and not url:
        web = parts["scheme"] in ("http", "https")
        url = f"{parts['scheme']}://{parts['host']}{parts['port'] or ''}/{parts['prefix'] or ''}"
        url = url if web else f"https://{parts['host']}"
    repo = repo or (parts and parts["repo"])
    if not (url and repo):
        raise InvalidInput("origin does not show where the forge is: set forge_url and repo in .beacon/config.json")
    if not (host := host_of(url)):
        raise InvalidInput(f"{url} is not a forge's address: set forge_url in .beacon/config.json")
    url = url.rstrip("/")
    kind = config.forge or ("github" if "github" in host else "gitea")
    if kind == "gitea":
        url = url.removesuffix("/api/v1")
    elif host.removeprefix("ssh.").removeprefix("www.") == "github.com":
        url = "https://api.github.com"
    elif not config.forge_url:
        url += "/api/v3"
    return Site(kind, url, repo, remote)
