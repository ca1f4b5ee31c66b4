"""The packages that the base install lacks."""

from importlib.util import find_spec

from beacon.core.errors import InvalidInput


def lacking(extra: str, purpose: str, *packages: str) -> str | None:
    """One line on how to install what `purpose` needs; `None` if it is there."""
    try:
        present = all(find_spec(package) for package in packages)
    except ModuleNotFoundError:  # The parent of a dotted name is absent.
        present = False
    return None if present else f"{purpose} needs the {extra} extra: run `pip install '.[{extra}]'` in the checkout"


def require(extra: str, purpose: str, *packages: str) -> None:
    """Refuse to go on without it."""
    if remedy := lacking(extra, purpose, *packages):
        raise InvalidInput(remedy)
