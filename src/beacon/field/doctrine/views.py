"""What the library hands out."""

from datetime import datetime
from typing import Literal

from beacon.field.log.records import View

Source = Literal["added", "folder", "reference"]
Method = Literal["words", "words+embeddings"]


class Document(View):
    """One document in the library."""

    name: str
    source: Source
    """Added by someone, found in the `doctrine` folder, or shipped with Beacon."""
    digest: str
    """The file's SHA-256."""
    size: int
    pages: int | None
    """`None` for a text that has no pages."""
    passages: int
    added_at: datetime
    warnings: list[str] = []


class Passage(View):
    """A piece of a document that bears on a question."""

    document: str
    page: int
    """Counted from the file's first page, whatever is printed on it; 1 in a text that has no pages."""
    heading: str | None
    text: str
    score: float
    """From 0 to 1. It orders the results of one query."""
    citation: str
    """Such as `sop.pdf, page 12`, or `notes.md, "Water"`."""


class Findings(View):
    """The passages that answer a question, best first. There are none if no passage is good."""

    results: list[Passage]
    method: Method


class Intake(View):
    """A file that is being read."""

    name: str
    pages_read: int = 0
    pages: int | None = None


class LibraryStatus(View):
    """What the library holds, and how it is searched now."""

    method: Method
    detail: str
    """The same in words, with what to do about it."""
    documents: int
    passages: int
    embedded: int
    """How many of the passages have an embedding. They are used once all have."""
    embedding_model: str | None
    """`None` until `beacon models pull` has fetched it."""
    reading: list[Intake]
    folder: str
    problems: list[str]
    """Why files in the folder were left out."""
