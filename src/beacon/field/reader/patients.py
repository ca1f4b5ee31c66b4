"""Counts the patients of a MEDEVAC: by precedence, by type, by status, and in all."""

from collections.abc import Sequence
from dataclasses import dataclass

from beacon.field.lettering import Lettering
from beacon.field.reader import labels
from beacon.field.reader.drafting import is_corrected, put, warn
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.nine_line import decode
from beacon.field.reader.numerals import count
from beacon.field.reader.result import Draft
from beacon.field.reader.tallies import Tally, sorted_groups, tally
from beacon.field.reader.tokens import word_at

BREAKDOWNS = (("line3", labels.PRECEDENCES), ("line5", labels.PATIENT_TYPES), ("line8", labels.STATUSES))
BESIDE = 3
SURE = 0.75
_ONE_PERSON = frozenset(
    {"he", "hes", "she", "shes", "his", "her", "him", "male", "female", "casualty", "patient", "age"}
)
_SEVERAL = frozenset({"they", "them", "their", "all", "both", "casualties", "patients"})

Groups = dict[Mention, int | None]
"""The size of each part of the patients; none for "the rest"."""


@dataclass(eq=False)
class Share:
    """So many patients of one sort. With no `size` it is all that are not otherwise counted."""

    sort: str
    size: int | None
    evidence: list[Mention]
    group: Mention | None = None
    link: float | None = None
    """The tagger's log odds, where only they tie the group to the sort."""


def put_patients(draft: Draft, cluster: Cluster, lettering: Lettering) -> None:
    """Stated counts are kept even where they disagree."""
    counted = tally(cluster)
    stated, groups = counted.stated, counted.groups
    breakdowns = [
        _merged(_lettered(draft, cluster, line, lettering), _worded(cluster, sorts, counted))
        for line, sorts in BREAKDOWNS
    ]
    total = Share("patients", count(stated.tokens), [stated]) if stated else _summed(cluster, counted, breakdowns)
    if total.size:
        put(draft, "patients", total.size, *total.evidence)
    for shares in breakdowns:
        _put_breakdown(draft, _within_total(shares, total.size or 0), total, groups)


def _put_breakdown(draft: Draft, shares: list[Share], total: Share, groups: Groups) -> None:
    for sort in dict.fromkeys(share.sort for share in shares):
        own = [share for share in shares if share.sort == sort]
        size = sum(_size(share, shares, total.size or 0, groups) for share in own)
        evidence = [mention for share in own for mention in share.evidence]
        if size > 0:
            put(draft, sort, size, *evidence, *(total.evidence if any(s.size is None for s in own) else ()))
        elif not total.size and own[0].size is None:
            draft.uncounted[sort] = [evidence[0].span]
            warn(draft, f"{evidence[0].text!r} is stated, but not for how many patients")


def _size(share: Share, shares: list[Share], total: int, groups: Groups) -> int:
    if share.size is not None:
        return share.size
    left = total - sum(other.size or 0 for other in shares)
    if share.group:
        rest = total - sum(size or 0 for group, size in groups.items() if group.span < share.group.span)
        return rest if 0 < rest <= left else left
    uncounted = [other for other in shares if other.size is None]
    if len(uncounted) == left:  # "2 wounded, urgent and priority"
        return 1
    return left if share is max(uncounted, key=lambda other: other.evidence[0].sureness) else 0


def _summed(cluster: Cluster, parts: Tally, breakdowns: list[list[Share]]) -> Share:
    """Line 3's sum, else line 5's; people who are named one by one, or of whom nothing more is said, add to it."""
    described = {share.group for shares in breakdowns for share in shares} | set(parts.partners.values())
    counted = [[share for share in shares if share.size] for shares in breakdowns]
    whole = [shares for shares, every in zip(counted, breakdowns, strict=True) if len(shares) == len(every)]
    shares = next(filter(None, [*whole[:2], *counted]), [])
    within = {share.group for share in shares}
    size = sum(share.size or 0 for share in shares)
    evidence = [mention for share in shares for mention in share.evidence]
    apart = {g: n for g, n in parts.groups.items() if n and g not in within and (g.role == "one" or g not in described)}
    harms = [mention.start for mention in cluster.all("injury", "cue")]
    harmed = [
        g for g in apart if g.role == "one" or not size or any(0 <= start - g.end <= 2 * BESIDE for start in harms)
    ]
    sure = {group: apart[group] for group in harmed if group.sureness > SURE}
    apart = sure if sure or size else dict(list(apart.items())[:1])
    is_form = any(group is None or group.role == "some" for group in within) and cluster.all(*labels.LINES)
    told_twice = within and all(g and g.role != "one" for g in within) and sum(apart.values()) == size
    if size + len(apart) == 0:
        return _one_person(cluster)
    if is_form or told_twice:
        return Share("patients", size, evidence)
    return Share("patients", size + sum(apart.values()), evidence + list(apart))


def _one_person(cluster: Cluster) -> Share:
    """A report that gives no number, and speaks of "him" or of one age, is of one patient."""
    injuries = cluster.all("injury")
    words = {token.word for token in injuries[0].context} if injuries else set()
    return Share("patients", 1 if words & _ONE_PERSON and not words & _SEVERAL else None, injuries)


def _lettered(draft: Draft, cluster: Cluster, line: str, lettering: Lettering) -> list[Share]:
    shares: dict[str, Share] = {}
    earlier: Mention | None = None
    for mention in cluster.all(line):
        between = [token.word for token in mention.context[earlier.end if earlier else 0 : mention.start]]
        if earlier and (is_corrected(earlier, mention) or "line" in between):
            shares.clear()
        codes, unknown = decode(line, mention.tokens, lettering)
        shares |= {sort: Share(sort, size, [mention]) for sort, size in codes}
        if unknown:
            warn(draft, f"line {line[-1]} has no letter {unknown[0]} in {lettering.upper()} lettering")
        earlier = mention
    return list(shares.values())


def _worded(cluster: Cluster, sorts: Sequence[str], counted: Tally) -> list[Share]:
    facts, taken, groups = cluster.all(*sorts), sorted_groups(cluster, sorts, counted), counted.groups
    shares = [
        Share(
            fact.role,
            groups[group],
            [fact, group],
            group,
            None if fact in counted.partners else cluster.counts.get((fact, group)),
        )
        for group, fact in taken.items()
    ]
    general = {fact.role: fact for fact in facts if not any(fact.role == share.sort for share in shares)}
    changed = [
        fact
        for fact in facts[1:]
        if word_at(fact.context, fact.start - 1) in ("now", "to") or is_corrected(facts[0], fact)
    ]
    if changed and not shares:
        general = {changed[-1].role: changed[-1]}
    if "urgent_surgical" in general:
        general.pop("urgent", None)
    said_again = [share for share in shares if any(_replaces(other, share) for other in shares)]
    return [s for s in shares if s not in said_again] + [Share(sort, None, [fact]) for sort, fact in general.items()]


def _replaces(later: Share, earlier: Share) -> bool:
    """After "I say again", "correction" or "I read back", a count replaces the earlier one of its sort."""
    if not (later.group and earlier.group and later.sort == earlier.sort and later.group.span > earlier.group.span):
        return False
    between = {token.word for token in later.group.context[earlier.group.end : later.group.start]}
    read_back = later.size == earlier.size and bool(between & {"copy", "roger", "read", "confirm"})
    return is_corrected(earlier.group, later.group) or read_back or bool(between & {"again", "repeat"})


def _within_total(shares: list[Share], total: int) -> list[Share]:
    """Counts may exceed the total only by the writer's doing: not by a read-back, nor by one link too many."""
    excess = sum(share.size or 0 for share in shares) - total
    once = list({(share.sort, share.size): share for share in shares}.values())
    if excess > 0 and sum(share.size or 0 for share in once) <= total:
        return once
    guessed = [share for share in shares if share.link is not None and share.size == excess > 0]
    wrong = min(guessed, key=lambda share: share.link or 0, default=None)
    return [share for share in shares if share is not wrong]


def _merged(lettered: list[Share], worded: list[Share]) -> list[Share]:
    """Words beat letters. In "2B (priority)" the word says what, and the letter's count how many."""
    shares = [share for share in worded if share.group]
    for word in (share for share in worded if not share.group):
        fact = word.evidence[0]
        beside = [code for code in lettered if 0 <= fact.start - code.evidence[0].end <= BESIDE]
        if beside and fact.sureness > SURE and not any(code.sort == word.sort for code in beside):
            beside[-1].sort = word.sort
            beside[-1].evidence.append(fact)
        elif not beside and not any(code.sort == word.sort for code in lettered):
            shares.append(word)
    counted = {share.sort for share in shares if share.size is not None}
    return shares + [code for code in lettered if code.sort not in counted and not (counted and code.size is None)]
