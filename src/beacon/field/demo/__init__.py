"""Fictional data: a few seeded reports, and a scripted exercise."""
