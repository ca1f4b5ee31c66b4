"""The way of a message: stored, read, fitted into its conversation, and answered."""
