"""Which number counts which patients."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from beacon.field.reader import labels
from beacon.field.reader.drafting import is_corrected
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.numerals import count
from beacon.field.reader.tokens import word_at

UNLINKED = -3.0
_RETURNED = re.compile(r"\brtd\b|\b(?:back|returned) (?:to|on|at) (?:duty|work)")
_JOINERS = frozenset({"x", "-", ":", "=", "(", ")", "is", "are", "on", "times"})


@dataclass(frozen=True)
class Tally:
    """The stated total, the size of each part (none for "the rest"), and the count that stands right beside a word."""

    stated: Mention | None
    groups: dict[Mention, int | None]
    partners: dict[Mention, Mention]


def tally(cluster: Cluster) -> Tally:
    """The tagger's word on which count is the total yields to arithmetic."""
    sizes = _sizes(cluster)
    partners = dict(_partners(cluster, sizes))
    sums = {
        sum(sizes[partner] or 0 for fact, partner in partners.items() if fact.role in sorts)
        for sorts in (labels.PRECEDENCES, labels.PATIENT_TYPES)
    }
    totals = [mention for mention in sizes if mention.role == "total"]
    if len(totals) > 1:
        sums.add(sum(size or 0 for mention, size in sizes.items() if mention not in totals))
    cues = cluster.all("cue")
    of_casualties = [total for total in totals if any(0 <= cue.start - total.end <= 1 for cue in cues)]
    free = [m for m in sizes if m.role in ("total", "some") and m not in partners.values()]
    whole = next((m for m in free if sizes[m] in sums - {0} and (m in totals or not totals)), None)
    if len(totals) > 1 and (is_corrected(*totals[-2:]) or word_at(totals[-1].context, totals[-1].start - 1) == "total"):
        whole = totals[-1]
    elif not whole and len(of_casualties) == 1 and of_casualties[0] is totals[-1] is not totals[0]:
        whole = totals[-1]  # "nine aboard, six hurt"
    elif not whole and totals:
        whole = max(totals, key=lambda total: sizes[total] or 0)
        others = [sizes[m] or 0 for m in totals if sizes[m] != sizes[whole]]
        exceeded = any((size or 0) > (sizes[whole] or 0) for size in sizes.values())
        if exceeded or (others and whole is not totals[0] and sum(others) != sizes[whole]):
            return Tally(None, sizes, partners)
    # Another "total" is the same one again, a wrong one, or a part where a word stands beside it.
    parts = {
        m: size
        for m, size in sizes.items()
        if m is not whole and (m not in totals or (m in partners.values() and whole and size != sizes[whole]))
    }
    return Tally(whole, parts, partners)


def sorted_groups(cluster: Cluster, sorts: Sequence[str], counted: Tally) -> dict[Mention, Mention]:
    """For each group, the word of one breakdown that is said of it. A word that is said of all has no group."""
    facts = cluster.all(*sorts)
    several = len({fact.role for fact in facts}) > 1

    def odds(fact: Mention, group: Mention) -> float:
        if fact in counted.partners:
            return 99 if counted.partners[fact] is group else -99
        return cluster.counts.get((fact, group), 2 * UNLINKED)

    def is_general(fact: Mention) -> bool:
        before = {token.word for token in fact.context[max(0, fact.start - 2) : fact.start + 1]}
        total = counted.stated
        return bool(
            before & {"all", "everyone"} or (total and all(odds(fact, g) < odds(fact, total) for g in counted.groups))
        )

    if not several and any(map(is_general, facts)):
        return {}
    taken: dict[Mention, Mention] = {}
    for group in counted.groups:
        if linked := [fact for fact in facts if odds(fact, group) > 0]:
            surgical = [fact for fact in linked if fact.role == "urgent_surgical"]
            taken[group] = max(surgical or linked, key=lambda fact: odds(fact, group))
    for fact in facts if several else ():
        free = [group for group in counted.groups if group not in taken and odds(fact, group) > UNLINKED]
        if free and not any(fact.role == other.role for other in taken.values()):
            taken[max(free, key=lambda group: odds(fact, group))] = fact
    return taken


def _sizes(cluster: Cluster) -> dict[Mention, int | None]:
    """Each count once: not the figure of "three (3)", a person named again, or a number that is then corrected."""
    sizes: dict[Mention, int | None] = {}
    last = None
    for mention in cluster.all("total", *labels.GROUPS):
        size = 1 if mention.role == "one" else count(mention.tokens)
        in_brackets = "(" in (mention.context[mention.start - 1].word, mention.words[0])
        restates = last and sizes[last] == size and mention.start - last.end < 2 and in_brackets
        named_before = _is_named_again(mention, size, sizes)
        if last and last.role == "total" and size and mention.role != "some" and _returned_between(last, mention):
            del sizes[last]
            last = None
        if (size is not None or mention.role == "rest") and not restates and not named_before:
            sizes[last := mention] = size
    return sizes


def _is_named_again(mention: Mention, size: int | None, earlier: dict[Mention, int | None]) -> bool:
    """As in "a captain" and then "the captain", or "two children" and then "the 2 children"."""
    if mention.role == "some":
        return word_at(mention.context, mention.start - 1) == "the" and size in earlier.values()
    again = mention.words[0] == "the" and mention.words[-1] != "other"
    same = (
        other for other in earlier if mention.words == other.words or (again and mention.words[-1] == other.words[-1])
    )
    return mention.role == "one" and any(same)


def _returned_between(total: Mention, later: Mention) -> bool:
    """A total that includes people who went back to duty is not that of the patients."""
    between = " ".join(token.word for token in later.context[total.end : later.start])
    return bool(_RETURNED.search(between))


def _partners(cluster: Cluster, sizes: dict[Mention, int | None]) -> Iterator[tuple[Mention, Mention]]:
    """Words with the count beside them, where a run of both shows which comes first: "1 urgent 2 routine"."""
    numbers = [mention for mention in sizes if mention.role in ("total", "some")]
    runs: list[list[Mention]] = []
    for mention in sorted([*numbers, *cluster.all(*labels.PATIENT_FACTS)], key=lambda mention: mention.span):
        last = runs[-1][-1] if runs else None
        between = [token.word for token in mention.context[last.end : mention.start]] if last else []
        if last and (last in sizes) != (mention in sizes) and len(between) <= 2 and _JOINERS.issuperset(between):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    for run in (run for run in runs if len(run) % 2 == 0):
        for first, second in zip(run[::2], run[1::2], strict=True):
            yield (second, first) if first in sizes else (first, second)
