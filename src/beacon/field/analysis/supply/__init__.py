"""Who runs dry first."""
