"""Logs and sheets in; records and the shift handover out."""
