"""The only way to a workspace: what may be seen of its files and its history. Nothing here writes to it."""
