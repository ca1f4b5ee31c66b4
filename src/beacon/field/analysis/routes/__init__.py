"""Which way is still open."""
