"""The field app: free-form reports in, checked records out. `from beacon.field import Node` is its Python API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from beacon.field.node import Node

__all__ = ["Node"]


def __getattr__(name: str) -> object:
    # Lazy, so that `beacon read` does not pay for a whole node.
    if name == "Node":
        from beacon.field.node import Node

        return Node
    raise AttributeError(name)
