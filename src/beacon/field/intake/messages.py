"""What a text must be to count as a message."""

import re

from beacon.core.errors import InvalidInput, TooLarge
from beacon.core.text import without_surrogates

MAX_CHARACTERS = 20_000

_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\x7f\ufffd]")


def within_limit(text: str) -> str:
    """The text as it is read and stored, if it is not too long."""
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"the message has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}: split it")
    return without_surrogates(text)


def as_message(text: str) -> str:
    """As `within_limit`, and refuse what is empty or binary. A few garbled characters cost no report."""
    text = within_limit(text)
    if not text.strip():
        raise InvalidInput("the message is empty")
    if len(_NOT_TEXT.findall(text)) > len(text) / 10:
        raise InvalidInput("the message is binary data, not text")
    return text
