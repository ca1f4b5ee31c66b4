"""A scripted, fictional exercise."""
