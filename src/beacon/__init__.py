"""Beacon: local-first apps in which code checks what a model says. Here are the errors that every app raises."""

from beacon.core.errors import (
    BeaconError,
    Busy,
    Conflict,
    Forbidden,
    InvalidInput,
    NotFound,
    StorageError,
    TooLarge,
    UnusableFile,
)

__all__ = [
    "BeaconError",
    "Busy",
    "Conflict",
    "Forbidden",
    "InvalidInput",
    "NotFound",
    "StorageError",
    "TooLarge",
    "UnusableFile",
]
