"""The order that issues ask for, as phases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from beacon.core.text import listed
from beacon.ship.forges.forge import Issue
from beacon.ship.shapes import ISSUE_NUMBER

MAX_PREREQUISITES = 100
"""Each can cost a request at every poll."""

_CODE = re.compile(r"```.*?```|<!--(?:(?!<!--).)*?-->", re.S)
_ORDER = re.compile(
    r"\b(?P<word>depends[ -]on|blocked[ -]by|after|blocks)\b[*_: \t]*+"
    rf"(?P<numbers>(?:(?:[ \t,&]|and\b|issues?\b|\n\s*+[-*] (?:\[.\])?)*+#{ISSUE_NUMBER}\b)++)",
    re.I,
)


def prerequisites(issues: Iterable[Issue]) -> dict[int, set[int]]:
    """For each issue, those that must come first."""
    needs: dict[int, set[int]] = defaultdict(set)
    for issue in issues:
        for found in _ORDER.finditer(_CODE.sub("", f"{issue.title}\n{issue.body}")):
            for other in map(int, re.findall(f"#({ISSUE_NUMBER})", found["numbers"])):
                later, earlier = (other, issue.number) if found["word"].lower() == "blocks" else (issue.number, other)
                needs[later].add(earlier)
    return dict(needs)


def layers(needs: Mapping[int, set[int]], obstacles: Mapping[int, str]) -> tuple[dict[int, int], dict[int, str]]:
    """The phase of each issue in `needs` that can have one, and for each of the others, why not.

    `obstacles` says what is the matter with prerequisites that will not get done. Any other that is not in `needs`
    has been done.
    """
    phases: dict[int, int] = {}
    crowded = [number for number, earlier in needs.items() if len(earlier) > MAX_PREREQUISITES]
    held = dict.fromkeys(crowded, f"has more than the limit of {MAX_PREREQUISITES} prerequisites")
    obstacles, needs = {**obstacles, **held}, {number: needs[number] for number in needs if number not in held}
    waiting = {number: {n for n in earlier if n in needs or n in obstacles} for number, earlier in needs.items()}
    phase = 1
    while ready := [number for number, earlier in waiting.items() if earlier <= phases.keys()]:
        for number in ready:
            phases[number] = phase
            del waiting[number]
        phase += 1
    reach = {number: _reach(number, waiting) for number in waiting}
    for number, earlier in waiting.items():
        if number in reach[number]:
            cycle = sorted(other for other in reach[number] if number in reach.get(other, ()))
            held[number] = f"in a dependency cycle: {listed([f'#{other}' for other in cycle])}"
        else:
            first = min(earlier - phases.keys())
            held[number] = f"depends on #{first}, which {obstacles.get(first, 'is held up too')}"
    return phases, held


def _reach(start: int, needs: Mapping[int, set[int]]) -> set[int]:
    reached: set[int] = set()
    edge = needs[start]
    while edge:
        reached |= edge
        edge = {earlier for number in edge for earlier in needs.get(number, ())} - reached
    return reached
