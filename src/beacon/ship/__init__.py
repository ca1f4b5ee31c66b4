"""`beacon ship`: from open issues to verified, merged pull requests. `machine.py` is the place to start reading."""

__all__: list[str] = []
"""It has commands and files, but no Python interface."""
