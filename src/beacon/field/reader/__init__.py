"""Text in, drafts with evidence out. Pure: no state, and no I/O beyond its own data files."""
