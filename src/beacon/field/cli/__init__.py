"""The commands of the field app: each parses, calls the node and prints."""
