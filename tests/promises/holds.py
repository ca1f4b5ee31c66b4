"""Comparing what a sample held with what it holds today."""


def holds(whole, part):
    """Whether JSON has all that another has. A later release may add keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return len(whole) == len(part) and all(map(holds, whole, part)) if isinstance(part, list) else whole == part
