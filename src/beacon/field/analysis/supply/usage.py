"""From levels, amounts used and amounts received to how much was used when, and how fast it will go on.

Times are hours on any one axis, and amounts are in one unit of measure.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean, median
from typing import Literal, NamedTuple

SHORT_HALF_LIFE_HOURS = 10.0
LONG_HALF_LIFE_HOURS = 96.0
SHORT_SHARE = 0.6
"""The rate blends two means: one that follows the present tempo, and one that knows what a surge returns to."""
SHORTEST_HISTORY_HOURS = 0.25
# How much use differs from one period to the next, as a share of its mean, until a unit's own reports say otherwise.
USUAL_VARIATION = 0.35
USUAL_VARIATION_WEIGHT = 2.0
TEMPO_DRIFT = 0.3
"""The part of that variance that does not average out, because a change of tempo lasts."""
Z_80 = 1.2816


class Entry(NamedTuple):
    """One reported amount. `hours` is the period that a used amount covers, where it was stated."""

    at: float
    measure: Literal["used", "received", "on_hand"]
    amount: float
    hours: float | None = None


class Span(NamedTuple):
    """An amount that was used between two times."""

    start: float
    end: float
    amount: float

    @property
    def hours(self) -> float:
        return self.end - self.start

    def overlap(self, start: float, end: float) -> float:
        """The hours that it shares with another period."""
        return max(0.0, min(self.end, end) - max(self.start, start))


class Pace(NamedTuple):
    """A rate of use per hour, and how far it can be trusted."""

    rate: float
    variation: float = USUAL_VARIATION
    periods: float = 1.0
    """How many equally weighted periods the history is worth."""
    period_hours: float = 24.0

    def interval(self, hours: float) -> tuple[float, float]:
        """The 80% interval around a forecast of `hours`."""
        periods_ahead = max(1.0, hours / self.period_hours)
        spread = Z_80 * self.variation * math.sqrt(TEMPO_DRIFT + 1 / self.periods + 1 / periods_ahead)
        return hours / math.exp(spread), hours * math.exp(spread)


class Stock(NamedTuple):
    """What is on hand at a time: as counted, or worked out from the last count."""

    at: float
    amount: float
    counted: bool


def spans(entries: Sequence[Entry]) -> list[Span]:
    """The use that the entries show. A rise that no delivery explains is a resupply, and says nothing of use."""
    found = list(_stated(entries))
    start, available = None, 0.0
    for entry in _in_order(entries):
        if entry.measure == "received":
            if start is not None and not available:
                start = entry.at  # A unit that had nothing could use nothing.
            available += entry.amount
        elif entry.measure == "on_hand":
            if start is not None and start < entry.at and available:
                found = _reconciled(found, Span(start, entry.at, available - entry.amount))
            start, available = entry.at, entry.amount
    return found


def pace(used: Sequence[Span]) -> Pace | None:
    """The mean rate, in which each hour counts less the longer ago it was. `None` if too little time is covered."""
    if sum(span.hours for span in used) < SHORTEST_HISTORY_HOURS:
        return None
    period = median(span.hours for span in used)
    # Where reports are rare, a half-life in hours alone would leave only the last of them.
    short = _shares(used, max(SHORT_HALF_LIFE_HOURS, period))
    long = _shares(used, max(LONG_HALF_LIFE_HOURS, 4 * period))
    shares = [SHORT_SHARE * one + (1 - SHORT_SHARE) * other for one, other in zip(short, long, strict=True)]
    rates = [span.amount / span.hours for span in used]
    rate, usual = fmean(rates, shares), fmean(rates, long)
    if not rate or not usual:
        return Pace(0.0)
    # One wild period, such as a minute between two counts, counts as three times the usual at most.
    squares = len(used) * fmean([min(own / usual - 1, 2) ** 2 for own in rates], long)
    variance = (squares + USUAL_VARIATION_WEIGHT * USUAL_VARIATION**2) / (len(used) - 1 + USUAL_VARIATION_WEIGHT)
    return Pace(rate, math.sqrt(variance), 1 / sum(share**2 for share in shares), period)


def stocks(entries: Sequence[Entry], rate: float) -> list[Stock]:
    """What was on hand after each entry, from the first count on. `rate` stands in where no use is reported."""
    stated = list(_stated(entries))
    found: list[Stock] = []
    for at, group in groupby(_in_order(entries), key=lambda entry: entry.at):
        together = list(group)
        received = sum(entry.amount for entry in together if entry.measure == "received")
        if together[-1].measure == "on_hand":
            found.append(Stock(at, together[-1].amount, counted=True))
        elif found:
            since, left, _ = found[-1]
            used = _share(stated, since, at) + rate * sum(end - start for start, end in _gaps(stated, since, at))
            # A delivery that is reported with use may have been drawn on; one that comes alone finds the unit as it is.
            left = left + received - used if together[0].measure == "used" else max(0.0, left - used) + received
            found.append(Stock(at, max(0.0, left), counted=False))
    return found


def _shares(used: Sequence[Span], half_life: float) -> list[float]:
    """Each span's share of a weight that halves with every `half_life` back in time."""
    latest, decay = max(span.end for span in used), math.log(2) / half_life
    weights = [math.exp(decay * (span.end - latest)) * -math.expm1(-decay * span.hours) for span in used]
    total = sum(weights)
    return [weight / total for weight in weights]


def _in_order(entries: Sequence[Entry]) -> list[Entry]:
    """A level comes after the use and the delivery that are reported with it."""
    return sorted(entries, key=lambda entry: (entry.at, ("used", "received", "on_hand").index(entry.measure)))


def _stated(entries: Sequence[Entry]) -> Iterator[Span]:
    """Use without a stated period covers the time since the last report of use or of a level."""
    previous = None
    reports = [entry for entry in _in_order(entries) if entry.measure != "received"]
    for at, group in groupby(reports, key=lambda entry: entry.at):
        since: dict[float | None, float] = {}
        for entry in group:
            if entry.measure == "used":
                start = at - entry.hours if entry.hours else previous
                since[start] = since.get(start, 0.0) + entry.amount
        yield from (Span(start, at, amount) for start, amount in since.items() if start is not None and start < at)
        previous = at


def _reconciled(stated: list[Span], drop: Span) -> list[Span]:
    """Add what two levels show beyond the stated use. Where the two disagree the larger holds: it runs dry first."""
    rest = drop.amount - _share(stated, drop.start, drop.end)
    gaps = _gaps(stated, drop.start, drop.end)
    open_hours = sum(end - start for start, end in gaps)
    if rest < 0:
        return stated
    if open_hours >= min(SHORTEST_HISTORY_HOURS, drop.hours):
        return [*stated, *(Span(start, end, rest * (end - start) / open_hours) for start, end in gaps)]
    if math.isclose(rest, 0, abs_tol=1e-6 * drop.amount):
        return stated
    return [*(span for span in stated if span.overlap(drop.start, drop.end) < span.hours / 2), drop]


def _share(used: Sequence[Span], start: float, end: float) -> float:
    """The use between two times. Where periods overlap, as those of rolling totals do, an hour counts once."""
    total, reached = 0.0, start
    for span in sorted((span for span in used if span.start < end and span.end > start), key=lambda span: span.end):
        total += span.amount * span.overlap(reached, end) / span.hours
        reached = span.end
    return total


def _gaps(used: Sequence[Span], start: float, end: float) -> list[tuple[float, float]]:
    """The parts of a period that no span covers."""
    gaps = []
    for span in sorted(span for span in used if span.start < end and span.end > start):
        if span.start > start:
            gaps.append((start, span.start))
        start = max(start, span.end)
    return [*gaps, (start, end)] if start < end else gaps
