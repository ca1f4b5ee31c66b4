"""The coding agents: which there are, how they are run, and what they are told."""
