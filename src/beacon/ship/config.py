"""`.beacon/config.json`, over the front matter of `BEACON.md`, over what the repository itself shows."""

import difflib
import re
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from beacon.core.console import note
from beacon.core.errors import InvalidInput, describe
from beacon.core.files import read_text
from beacon.core.parsing import parse_json, parse_yaml
from beacon.ship.folder import Folder
from beacon.ship.stored import VERSION, from_later, is_later

Complexity = Literal["simple", "medium", "complex"]
TaskType = Literal["research", "docs", "simple_code", "medium_code", "complex", "mechanical", "ci_fix"]
ForgeKind = Literal["github", "gitea"]

Number = Annotated[int, BeforeValidator(lambda given: re.sub(r"^(issue-|#)", "", str(given)))]
"""An issue's number, also written `"42"`, `"#42"` or `"issue-42"`."""
Word = Annotated[str, Field(pattern=r"^[^\x00]*$")]
"""Text that can be handed to a program."""
Command = Annotated[list[Word], BeforeValidator(lambda given: shlex.split(given) if isinstance(given, str) else given)]

MAX_FILE_BYTES = 1 << 20
YEAR_MS = 365 * 86_400_000
Milliseconds = Annotated[int, Field(gt=0, le=YEAR_MS)]

CI_PATHS = (
    *(".github/workflows/*", ".github/actions/*", ".gitea/workflows/*", ".gitea/actions/*", ".forgejo/*"),
    *(".ci/*", ".circleci/*", ".buildkite/*", ".woodpecker*", ".drone.*", ".gitlab-ci.yml", ".travis.yml"),
    *("jenkinsfile", "azure-pipelines.yml", "appveyor.yml", ".appveyor.yml", "bitbucket-pipelines.yml"),
)
OWN_PATHS = (".beacon", ".beacon/*", "beacon.md")


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, use_attribute_docstrings=True)


class AgentConfig(_Section):
    """Any program that takes a prompt on stdin and works in the current folder."""

    command: Command = Field(min_length=1)
    review_command: Command | None = None
    """Its read-only form, for when it reviews or advises."""
    classes: list[Complexity] = ["simple", "medium", "complex"]
    """The issues on which it makes the first attempt."""
    metered: bool = False
    """Whether each dispatch is taken from its daily quota."""


class Thresholds(_Section):
    """Percentages of quota. At `low` an agent is the last resort; at `exhausted` it is not used."""

    low: int = 10
    exhausted: int = 0


class Config(_Section):
    """Each key is explained in docs/ship.md."""

    version: int = VERSION
    forge: Annotated[ForgeKind, BeforeValidator(lambda given: str(given).strip().lower())] | None = None
    forge_url: str | None = Field(None, pattern=r"^https?://[^/@\s]+(/\S*)?$")
    repo: str | None = Field(None, pattern=r"^[\w.-]+/[\w.-]+$")
    base_branch: Word | None = None
    ready_label: str = Field("agent:ready", min_length=1)
    excluded_labels: list[str] = []
    excluded_issues: list[Number] = []
    test_command: Word | list[Word] | None = None
    agents: dict[str, AgentConfig] | None = Field(None, min_length=1)
    models: dict[str, Word] = {}
    routing: dict[TaskType, list[str]] = {}
    quota_thresholds: Thresholds = Thresholds()
    reviewer: str | None = None
    advisor: str | None = None
    memory: bool = False
    tmux: bool = False
    max_concurrent: int = Field(20, ge=1, le=50)
    max_attempts: int = Field(3, ge=1)
    require_ci: bool = True
    auto_merge: bool = True
    protected_paths: list[str] = []
    stall_timeout_ms: Milliseconds = 300_000
    agent_timeout_ms: Milliseconds = 3_600_000
    test_timeout_ms: Milliseconds = 1_800_000
    ci_start_ms: Milliseconds = 15_000
    ci_timeout_ms: Milliseconds = 3_600_000
    quota_rest_ms: Milliseconds = 900_000
    poll_ms: Milliseconds = 10_000
    github_write_gap_ms: int = Field(1000, ge=0, le=YEAR_MS)
    discord_channel_id: str | None = Field(None, pattern="^[0-9]{0,20}$")
    discord_webhook_channel_id: str | None = Field(None, pattern="^[0-9]{0,20}$")
    discord_allowed_users: list[str] = []

    @property
    def test_line(self) -> str:
        """The test command as a shell would take it. It is the maintainer's own text, so a shell may."""
        return shlex.join(self.test_command) if isinstance(self.test_command, list) else self.test_command or ""

    @model_validator(mode="after")
    def _no_agent_is_called_none(self) -> Self:
        if "none" in (self.agents or {}):
            raise ValueError('agents: "none" means no agent, so give this one another name')
        return self


def load_config(folder: Folder) -> Config:
    """The repository's configuration. It needs no file."""
    given = _front_matter(folder.root / "BEACON.md") | _known_keys(folder.config)
    if "test_command" not in given:
        given["test_command"] = detect_test_command(folder.root)
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        raise InvalidInput(f"correct {folder.config}: {describe(error.errors())}") from None


def detect_test_command(root: Path) -> str | None:
    """How a project of this kind is usually tested."""
    signs = (
        ("package.json", r'"test"\s*:\s*"(?!echo \\"Error: no test)', "npm test"),
        ("Makefile", r"(?m)^test\s*:(?!=)", "make test"),
        ("Cargo.toml", "", "cargo test"),
        ("pyproject.toml", "", "pytest"),
        ("setup.py", "", "pytest"),
        ("go.mod", "", "go test ./..."),
    )
    found = (
        command for name, sign, command in signs if (root / name).is_file() and re.search(sign, read_text(root / name))
    )
    return next(found, None)


def _known_keys(path: Path) -> dict[str, Any]:
    given = parse_json(read_text(path, MAX_FILE_BYTES).strip() or "{}", str(path)) if path.exists() else {}
    if is_later(given):
        raise from_later(path)
    if not isinstance(given, dict):
        raise InvalidInput(f"{path} should hold one JSON object")
    for key in sorted(given.keys() - Config.model_fields.keys()):
        # A slip such as `test_comand` would switch a safeguard off. Other keys may be another tool's.
        if meant := difflib.get_close_matches(key.lower(), Config.model_fields, n=1, cutoff=0.88):
            raise InvalidInput(f"{path} has no key {key}: did you mean {meant[0]}?")
        note(f"{path}: {key} is not a key of Beacon's, and has no effect.")
    return {key: value for key, value in given.items() if key in Config.model_fields and value is not None}


def _front_matter(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_FILE_BYTES) if path.is_file() else ""
    match = re.match(r"\s*---[ \t]*\n(.*?)^---", text, re.S | re.M)
    matter = parse_yaml(match[1], f"the front matter of {path}") if match else None
    keys = {key: key for key in ("routing", "quota_thresholds", "stall_timeout_ms")}
    keys["max_concurrent_agents"] = "max_concurrent"
    given = {ours: matter[key] for key, ours in keys.items() if key in matter} if isinstance(matter, dict) else {}
    try:
        Config.model_validate(given)
    except ValidationError as error:
        raise InvalidInput(f"correct the front matter of {path}: {describe(error.errors())}") from None
    return given
