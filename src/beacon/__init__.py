"""Beacon: local-first apps in which code checks what a model says."""
