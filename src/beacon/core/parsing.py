"""JSON, TOML and YAML from users' files, read within limits."""

import tomllib
from typing import Any

from pydantic_core import from_json

from beacon.core.errors import TooLarge, UnusableFile

MAX_JSON_DEPTH = 200
"""That of the parser."""
MAX_YAML_DEPTH = 32
MAX_YAML_CHARACTERS = 65_536


def parse_json(text: str | bytes, name: str) -> Any:
    """Any JSON value that UTF-8 can hold, or an error that says where it breaks."""
    try:
        return from_json(text)
    except ValueError as error:
        if str(error).startswith("recursion limit"):
            raise TooLarge(f"{name} is nested more than {MAX_JSON_DEPTH} deep") from None
        raise UnusableFile(f"{name} is not valid JSON: {error}") from None


def parse_toml(text: str, name: str) -> dict[str, Any]:
    """The tables, or an error that says where they break."""
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise TooLarge(f"{name} is nested too deep") from None
    except ValueError as error:
        raise UnusableFile(f"{name} is not valid TOML: {error}") from None


def parse_yaml(text: str, name: str) -> Any:
    """Plain YAML. An alias is refused, since a few of them can stand for gigabytes."""
    import yaml

    if len(text) > MAX_YAML_CHARACTERS:
        raise TooLarge(f"{name} is longer than the limit of {MAX_YAML_CHARACTERS:,} characters")
    try:
        depth = 0
        for event in yaml.parse(text, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_YAML_DEPTH:
                raise TooLarge(f"{name} is nested more than {MAX_YAML_DEPTH} deep")
            if isinstance(event, yaml.AliasEvent):
                raise UnusableFile(f"{name} has the alias *{event.anchor}: write it out, or put the text in quotes")
        return yaml.safe_load(text)
    # PyYAML lets out whatever its conversions raise, as for 2025-13-01 or `!!bool maybe`.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, ArithmeticError) as error:
        raise UnusableFile(f"{name} is not valid YAML: {error}") from None
