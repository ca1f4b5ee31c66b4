"""The MCP tools, and the routes beside them."""

NAME = "live-memory"
