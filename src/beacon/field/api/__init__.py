"""The HTTP routes of the field app: each parses, calls the node and returns."""
