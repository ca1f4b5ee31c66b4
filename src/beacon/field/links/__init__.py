"""Links to other nodes and other systems. Each follows a lane of the log."""
