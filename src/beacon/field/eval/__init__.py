"""Measuring the field app: a labelled corpus and multi-step scenarios, scored by code."""
