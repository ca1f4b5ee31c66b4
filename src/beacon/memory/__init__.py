"""A read-only memory of a codebase for coding agents. `from beacon.memory import Memory` is its Python API."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from beacon.memory.memory import Memory

__all__ = ["Memory"]

EXTRA = ("mcp", "regex", "Stemmer", "tree_sitter", "tree_sitter_python", "wcmatch")


def __getattr__(name: str) -> object:
    # Lazy, so that `beacon memory --help` is quick and needs no extra.
    if name != "Memory":
        raise AttributeError(name)
    from beacon.core.extras import require

    require("memory", "`beacon memory`", *EXTRA)
    from beacon.memory.memory import Memory

    return Memory
