"""The reader: a message in, drafts with evidence out."""

from typing import Literal

from beacon.field.reader.result import Reading
from beacon.field.reader.vocabulary import Vocabulary


class Reader:
    """Reads messages. One reader may serve many threads."""

    def __init__(self, lettering: Literal["us", "nato"] = "us", vocabulary: Vocabulary | None = None) -> None:
        self.lettering = lettering
        self.vocabulary = vocabulary or Vocabulary.load()

    def read(self, text: str) -> Reading:
        """Everything that the message states."""
        return Reading(unread=[(0, len(text))] if text.strip() else [])
