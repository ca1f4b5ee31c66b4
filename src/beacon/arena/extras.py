"""The packages that the base install lacks."""

from importlib.util import find_spec

from beacon.core.errors import Conflict


def require(extra: str, purpose: str, *packages: str) -> None:
    """Say in one line how to install what `purpose` needs, if it is not there."""
    try:
        present = all(find_spec(package) for package in packages)
    except ModuleNotFoundError:  # The parent of a dotted name is absent.
        present = False
    if not present:
        raise Conflict(f"{purpose} needs an extra: in Beacon's checkout, run `pip install '.[{extra}]'`")
