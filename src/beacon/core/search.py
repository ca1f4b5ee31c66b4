"""Turning a user's words into an FTS5 query in which they are only words."""

import re


def all_words(text: str) -> str | None:
    """A query for rows that hold every word, each perhaps unfinished; `None` if the text has no words."""
    phrases = (" ".join(re.findall(r"[^\W_]+", word)) for word in text.split())
    return " ".join(f'"{phrase}"*' for phrase in phrases if phrase) or None
