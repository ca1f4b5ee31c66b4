"""Sets of events. An origin's numbers are cut into pages, and a set within one page is the bits of an integer."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

PAGE_SIZE = 4096
TAG_BYTES = 8


class Page(NamedTuple):
    """4,096 consecutive numbers of one origin."""

    tag: bytes
    """The start of the origin's key."""
    ordinal: int


Bits = int
"""Bit `i` stands for the page's `i`th number."""


def locate(origin: bytes, number: int) -> tuple[Page, int]:
    """The page of an event, and its place there."""
    ordinal, place = divmod(number, PAGE_SIZE)
    return Page(origin[:TAG_BYTES], ordinal), place


def span(start: int, length: int) -> Bits:
    """Consecutive places."""
    return ((1 << length) - 1) << start


def runs(bits: Bits) -> Iterator[tuple[int, int]]:
    """The start and length of each run of consecutive places, lowest first."""
    while bits:
        lowest = bits & -bits
        carried = bits + lowest  # The carry clears the run and stops just above it.
        start = lowest.bit_length() - 1
        yield start, (carried & -carried).bit_length() - 1 - start
        bits &= carried


def places(bits: Bits, highest_first: bool = False) -> Iterator[int]:
    """Each place in a set."""
    while bits:
        place = (bits if highest_first else bits & -bits).bit_length() - 1
        yield place
        bits ^= 1 << place


def add(sets: dict[Page, Bits], page: Page, bits: Bits) -> None:
    """Put places in a set of many pages."""
    if bits:
        sets[page] = sets.get(page, 0) | bits


def remove(sets: dict[Page, Bits], page: Page, bits: Bits = -1) -> None:
    """Take places, or the whole page, out of a set of many pages. No empty page is left."""
    add(sets, page, sets.pop(page, 0) & ~bits)


def count_beyond(sets: Mapping[Page, Bits], other: Mapping[Page, Bits]) -> int:
    """How many places the first set has that the other lacks."""
    return sum((bits & ~other.get(page, 0)).bit_count() for page, bits in sets.items())
