"""The MCP tools, and the routes beside them."""

NAME = "live-memory"
SERVE = ("-P", "-m", "beacon", "memory", "serve")
"""Python's arguments. Clients start it in the project, whose modules would be imported in place of ours without -P."""
