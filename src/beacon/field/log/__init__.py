"""The append-only log, what is projected from it, and its two lanes."""
