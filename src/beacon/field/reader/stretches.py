"""Cuts a message into the stretches that the tagger takes at a time."""

from collections.abc import Iterator

from beacon.field.reader.tokens import Token

MOST_ROWS = 250
HEADING_TOKENS = 24


def stretches(tokens: list[Token], sizes: list[int]) -> Iterator[tuple[list[Token], list[Token]]]:
    """A long message in stretches that end where a line or sentence does, each after the message's heading."""
    opening = [token.word for token in tokens[:HEADING_TOKENS]]
    heading = tokens[: next((n + 1 for n, word in enumerate(opening) if word in "\n.:" and n > 1), 0)]
    heading = heading if all(token.raw for token in heading) else []  # a table's rows bring their own
    start = 0
    while start < len(tokens):
        end, rows = start, 0
        while end < len(tokens) and rows + sizes[end] <= MOST_ROWS:
            end, rows = end + 1, rows + sizes[end]
        if end < len(tokens):
            end = max(range((start + end) // 2 + 1, end + 1), key=lambda cut: (_pause(tokens, cut), cut))
        yield heading if start else [], tokens[start:end]
        start = end


def _pause(tokens: list[Token], cut: int) -> int:
    """How good a place the one before `tokens[cut]` is to stop."""
    last = tokens[cut - 1]
    if last.word == "\n":
        return 3 + (last.raw.count("\n") > 1)
    return 0 if tokens[cut].glued else 2 if last.word in ".!?" else int(last.word in ",;")
