"""Valid samples made a little wrong, which reaches further into a parser than random bytes do."""

import copy
from functools import reduce

ODD_TIMES = [
    *("1970-01-01T00:00:00Z", "0001-01-01T00:00:00+14:00", "1000-01-01T00:00:00+14:00", "1000-01-01T00:00:00Z"),
    *("9000-12-31T23:59:59Z", "9000-12-31T23:00:00-05:00", "9999-12-31T23:59:59-12:00", "2026-03-09T12:00:00"),
]
ODD_TEXTS = ["", " ", "0", "-1", "1.5", "NaN", "inf", "1e400", "9" * 5000, "ǅß٣\u202e", "'\"%_*<&", "a", *ODD_TIMES]
ODD_VALUES = [
    *ODD_TEXTS,
    *(None, True, False, 0, -1, 1, 5, 91, 0.5, 1e-320, 1e308, 2**62 - 1, 2**63, 10**400, "\0", "x" * 30_000),
    *(float("nan"), float("inf"), [], {}, [None], [[]], ["a"], [[5, 1]], [[-1, 10**20]], {"": None}, {"a": {"b": 1}}),
    *(reduce(lambda inner, _: [inner], range(depth), []) for depth in (60, 195, 300)),
]


def places(value):
    """Each container in a JSON value with each of its keys."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        if not any(value[key] is odd for odd in ODD_VALUES):
            yield from places(value[key])


def mutated_json(chance, sample, odd=ODD_VALUES):
    """A copy in which one to three values are gone, odd, or those of another place."""
    holder = [copy.deepcopy(sample)]
    own = [container[key] for container, key in places(sample)]
    for _ in range(chance.randint(1, 3)):
        container, key = chance.choice(list(places(holder)))
        if container is not holder and chance.random() < 0.15:
            del container[key]
        else:
            container[key] = copy.deepcopy(chance.choice(own)) if own and chance.random() < 0.2 else chance.choice(odd)
    return holder[0]


def mutated_bytes(chance, sample):
    """A copy in which up to four stretches are cut, doubled or overwritten."""
    data = bytearray(sample)
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        end = start + chance.choice([1, 1, 1, 2, 4, 8, 100])
        size = len(data[start:end])
        overwritten = [chance.randbytes(size), bytes(size), b"\xff" * size, b"\x7f" * size]
        data[start:end] = chance.choice([b"", data[start:end] * 2, *overwritten])
    return bytes(data)
