"""A read-only memory of a codebase for coding agents."""
