"""Finds full grids and latitude-longitude pairs, and makes each one token."""

from bisect import bisect_left

from beacon.field.reader.degrees import HEMISPHERES, LAT_LON, MINUS, lat_lon
from beacon.field.reader.grid_forms import full_grid_at, partial_grid
from beacon.field.reader.tokens import Position, Token, Tokens, text_of, word_at


def with_positions(text: str, tokens: Tokens) -> list[Token]:
    """The tokens, with one in the place of each full grid or latitude and longitude."""
    found: dict[int, tuple[int, Position]] = {}
    for index, token in enumerate(tokens):
        if token.word.isalpha() and (grid := full_grid_at(tokens, index)):
            found[grid[0]] = grid[1:]
    starts = [token.start for token in tokens]
    for match in LAT_LON.finditer(text):
        first, end = bisect_left(starts, match.start()), bisect_left(starts, match.end())
        if position := lat_lon(tokens[first:end]):
            found.setdefault(first, (end, position))
    merged: list[Token] = []
    index = 0
    while index < len(tokens):
        token, end = tokens[index], index + 1
        if index in found:
            end, position = found[index]
            stop = tokens[end - 1].end
            token = Token("location", text[token.start : stop], token.start, stop, token.glued, position)
        merged.append(token)
        index = end
    return merged


def position_in(tokens: Tokens, start: int, end: int) -> Position:
    """What words that are known to be a location say."""
    words = tokens[start:end]
    if known := next((token.position for token in words if token.position), None):
        return known
    start -= word_at(tokens, start - 1) in MINUS and tokens[start].glued and not tokens[start - 1].glued
    end += word_at(tokens, end) in HEMISPHERES
    found = lat_lon(tokens[start:end]) or partial_grid(tokens, start, end)
    return found or Position(warning=f"{text_of(words)!r} seems to be a location, but is no grid")
