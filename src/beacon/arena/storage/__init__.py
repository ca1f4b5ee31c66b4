"""Where world models are kept. Each adapter passes the same tests."""

from beacon.arena.storage.adapter import StorageAdapter
from beacon.arena.storage.files import JSONAdapter
from beacon.arena.storage.firestore import FirestoreAdapter

__all__ = ["FirestoreAdapter", "JSONAdapter", "StorageAdapter"]
