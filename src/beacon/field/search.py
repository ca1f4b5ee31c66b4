"""Users' words as queries for SQLite's text search."""

import re


def words_in(text: str) -> list[str]:
    """Runs of letters and digits, which is all that FTS5 indexes and none of its syntax."""
    return re.findall(r"[^\W_]+", text)


def all_words(text: str) -> str | None:
    """An FTS5 query for rows that hold every word, each perhaps unfinished; `None` if the text has no words."""
    phrases = (" ".join(words_in(word)) for word in text.split())
    return " ".join(f'"{phrase}"*' for phrase in phrases if phrase) or None
