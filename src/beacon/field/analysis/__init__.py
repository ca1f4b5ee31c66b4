"""Forecasts, routes and cautions: pure functions of a snapshot, and the loaders that take snapshots from the log."""
