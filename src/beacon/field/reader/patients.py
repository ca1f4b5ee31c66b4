"""Counts the patients of a MEDEVAC: by precedence, by type, by status, and in all."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from beacon.field.reader import labels
from beacon.field.reader.drafting import is_corrected, put, standing, warn
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.nine_line import Lettering, decode
from beacon.field.reader.numerals import count
from beacon.field.reader.result import Draft

BREAKDOWNS = (("line3", labels.PRECEDENCES), ("line5", labels.PATIENT_TYPES), ("line8", labels.STATUSES))
BESIDE = 3


@dataclass
class Share:
    """So many patients of one sort. With no `size` it is all of them, or with a `rest` all that are not counted."""

    sort: str
    size: int | None
    evidence: list[Mention]
    group: Mention | None = None


@dataclass
class Total:
    size: int = 0
    evidence: list[Mention] = field(default_factory=list)


def put_patients(draft: Draft, cluster: Cluster, lettering: Lettering) -> None:
    """Stated counts are kept even where they disagree."""
    groups = _groups(cluster)
    breakdowns = [
        _merged(_lettered(draft, cluster, line, lettering), _worded(cluster, sorts, groups))
        for line, sorts in BREAKDOWNS
    ]
    total = _stated(cluster, groups) or _summed(groups, breakdowns)
    if total.size:
        put(draft, "patients", total.size, *total.evidence)
    for shares in breakdowns:
        counted = sum(share.size or 0 for share in shares)
        uncounted = [share for share in shares if share.size is None]
        for share in shares:
            size, evidence = share.size, share.evidence
            if size is None:
                size, evidence = _uncounted(share, total.size, counted, uncounted, groups), evidence + total.evidence
            if size > 0:
                earlier = draft.evidence.get(share.sort, [])
                put(draft, share.sort, draft.fields.get(share.sort, 0) + size, *evidence)
                draft.evidence[share.sort] = sorted({*earlier, *draft.evidence[share.sort]})
            elif share.size is None and not counted:
                warn(draft, f"{share.evidence[0].text!r} is stated, but not for how many patients")


def _groups(cluster: Cluster) -> dict[Mention, int | None]:
    """The size of each part of the patients. Totals that differ and are no correction are parts too."""
    totals = cluster.all("total")
    are_parts = len(totals) > 1 and len({count(m.tokens) for m in totals}) > 1 and not is_corrected(*totals[-2:])
    whole = (
        totals[0]
        if are_parts and (count(totals[0].tokens) or 0) >= sum(count(m.tokens) or 0 for m in totals[1:])
        else None
    )
    parts = cluster.all(*labels.GROUPS) + [total for total in totals if are_parts and total is not whole]
    return {part: {"one": 1, "rest": None}.get(part.role, count(part.tokens)) for part in parts}


def _stated(cluster: Cluster, groups: dict[Mention, int | None]) -> Total | None:
    totals = [total for total in cluster.all("total") if total not in groups]
    total = totals[0] if len(totals) == 1 else standing(cluster, "total") if totals else None
    size = count(total.tokens) if total else None
    return Total(size, [total]) if total and size else None


def _summed(groups: dict[Mention, int | None], breakdowns: list[list[Share]]) -> Total:
    """Line 3's sum, else line 5's; people who are named one by one, or of whom nothing more is said, add to it."""
    described = {share.group for shares in breakdowns for share in shares}
    counted = [[share for share in shares if share.size] for shares in breakdowns]
    whole = [shares for shares, every in zip(counted, breakdowns, strict=True) if len(shares) == len(every)]
    shares = next(filter(None, [*whole[:2], *counted]), [])
    within = {share.group for share in shares}
    size = sum(share.size or 0 for share in shares)
    evidence = [mention for share in shares for mention in share.evidence]
    apart = {
        group: n
        for group, n in groups.items()
        if n and group not in within and (group.role == "one" or group not in described)
    }
    if None in within or (
        within and all(group and group.role != "one" for group in within) and sum(apart.values()) == size
    ):
        return Total(size, evidence)
    return Total(size + sum(apart.values()), evidence + list(apart))


def _uncounted(
    share: Share, total: int, counted: int, uncounted: list[Share], groups: dict[Mention, int | None]
) -> int:
    if share.group and share.group.role == "rest":
        before = [size or 0 for group, size in groups.items() if group.span < share.group.span]
        left = total - sum(before)
        return left if 0 < left <= total - counted else total - counted
    if len(uncounted) == 1:
        return total - counted
    # "2 wounded, urgent and priority" is one of each; of one patient, the later word holds.
    return int(total - counted == len(uncounted) or (total == 1 and share is uncounted[-1]))


def _lettered(draft: Draft, cluster: Cluster, line: str, lettering: Lettering) -> list[Share]:
    shares: dict[str, Share] = {}
    earlier = None
    for mention in cluster.all(line):
        if earlier and (
            is_corrected(earlier, mention) or "line" in (t.word for t in mention.context[earlier.end : mention.start])
        ):
            shares.clear()
        codes, unknown = decode(line, mention.tokens, lettering)
        shares |= {sort: Share(sort, size, [mention]) for sort, size in codes}
        if unknown:
            warn(draft, f"line {line[-1]} has no letter {unknown[0]} in {lettering.upper()} lettering")
        earlier = mention
    return list(shares.values())


def _worded(cluster: Cluster, sorts: Sequence[str], groups: dict[Mention, int | None]) -> list[Share]:
    """Each group has one sort in a breakdown, and each sort is said of all patients once."""
    facts = cluster.all(*sorts)
    several = len({fact.role for fact in facts}) > 1
    taken: dict[Mention, Mention] = {}
    for group in groups:
        odds = {fact: cluster.counts.get((fact, group), -99.0) for fact in facts}
        if odds and max(odds.values()) > 0:
            linked = [fact for fact in facts if odds[fact] > 0]
            surgical = [fact for fact in linked if fact.role == "urgent_surgical"]
            taken[group] = max(surgical or linked, key=odds.__getitem__)
    for fact in facts:
        free = [group for group in groups if group not in taken]
        if several and free and not any(fact.role == other.role for other in taken.values()):
            group = max(free, key=lambda group: cluster.counts.get((fact, group), -99.0))
            if cluster.counts.get((fact, group), -99.0) > -3:
                taken[group] = fact
    shares = _without_repeats([Share(fact.role, groups[group], [fact, group], group) for group, fact in taken.items()])
    general = {fact.role: fact for fact in facts if not any(fact.role == share.sort for share in shares)}
    if "urgent_surgical" in general:
        general.pop("urgent", None)
    return shares + [Share(sort, None, [fact]) for sort, fact in general.items()]


def _without_repeats(shares: list[Share]) -> list[Share]:
    """After "I say again" or "correction", a count replaces the earlier one of its sort."""

    def replaces(later: Share, earlier: Share) -> bool:
        if not (later.group and earlier.group and later.sort == earlier.sort and later.group.span > earlier.group.span):
            return False
        between = later.group.context[earlier.group.end : later.group.start]
        return is_corrected(earlier.group, later.group) or any(token.word in ("again", "repeat") for token in between)

    return [share for share in shares if not any(replaces(other, share) for other in shares)]


def _merged(lettered: list[Share], worded: list[Share]) -> list[Share]:
    """Words beat letters. In "2B (priority)" the word says what, and the letter's count how many."""
    shares = [share for share in worded if share.size is not None or share.group]
    for word in (share for share in worded if share not in shares):
        fact = word.evidence[0]
        beside = [code for code in lettered if 0 <= fact.start - code.evidence[0].end <= BESIDE]
        if beside and not any(code.sort == word.sort for code in beside):
            beside[-1].sort = word.sort
            beside[-1].evidence.append(fact)
        elif not beside and not any(code.sort == word.sort for code in lettered):
            shares.append(word)
    counted = {share.sort for share in shares if share.size is not None}
    return shares + [code for code in lettered if code.sort not in counted and not (counted and code.size is None)]
