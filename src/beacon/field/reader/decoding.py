"""Turns the model's scores for tokens into mentions."""

import numpy as np

from beacon.field.reader.certainties import Scores, overrule
from beacon.field.reader.labels import GROUPS, LINES, PATIENT_FACTS, ROLES, TOPICS
from beacon.field.reader.links import Links
from beacon.field.reader.mentions import Mention, Tagging
from beacon.field.reader.numerals import SCALES
from beacon.field.reader.tokens import Tokens, word_at
from beacon.field.reader.vocabulary import CLASSES
from beacon.field.reader.words import LETTER_NAMES, ONES, TENS

_Span = tuple[int, int, int]
"""Start, end and role."""

# A topic that the message as a whole shows gets its likeliest token as a cue, even where no token is sure to be one.
PRESENT = 0.5
# Two of these never stand side by side with nothing between them.
_UNBROKEN = np.isin(ROLES, ("freq", "period", "count", "uom", *LINES))


def decode(tokens: Tokens, by_token: list[Scores], present: Scores, links: Scores) -> Tagging:
    """The mentions that the model's raw outputs give, and how they hang together."""
    roles, begins, scopes, classes, topics = map(_chances, by_token)
    overrule(tokens, roles, scopes)
    present = 1 / (1 + np.exp(-present.clip(-30, 30)))

    def mention(start: int, end: int, role: int) -> Mention:
        size = end - start
        void, own, shared = (scopes[start:end].sum(0) / size).tolist()
        return Mention(
            ROLES[role],
            tokens,
            start,
            end,
            confidence=sum(roles[start:end, role].tolist()) / size,
            asserted=1 - void,
            own=own / (own + shared),
            topics=np.log(topics[start:end].sum(0) / size).tolist(),
            supply_class=(*CLASSES, None)[_greatest(classes[start:end].sum(0))],
        )

    mentions = [mention(*span) for span in _whole_names(tokens, _spans(tokens, roles, begins[:, 1]), 1 - scopes[:, 0])]
    shown = {TOPICS[found.topics.index(max(found.topics))] for found in mentions if found.asserted > 0.5}
    for n, topic in enumerate(TOPICS):
        if present[n] > PRESENT and topic not in shown:
            cue = ROLES.index("cue")
            at = int((roles[:, cue] * (1 - scopes[:, 0]) * topics[:, n]).argmax())
            if not any(found.start <= at < found.end for found in mentions):
                mentions.append(mention(at, at + 1, cue))
    mentions.sort(key=lambda found: found.start)

    share, counts = _between(mentions, links).transpose(2, 0, 1)
    facts = [(n, found) for n, found in enumerate(mentions) if found.role in PATIENT_FACTS]
    numbers = [(n, found) for n, found in enumerate(mentions) if found.role in ("total", *GROUPS)]
    return Tagging(
        mentions,
        Links(mentions, (share + share.T) / 2),
        {(fact, number): counts.item(row, column) for row, fact in facts for column, number in numbers},
        dict(zip(TOPICS, present.tolist(), strict=True)),
    )


def _between(mentions: list[Mention], links: Scores) -> Scores:
    """The mean of the links between two mentions' tokens. A matrix product would wake numpy's threads."""
    if not mentions:
        return links[:0, :0]
    at = np.array([index for found in mentions for index in range(found.start, found.end)])
    sizes = np.array([found.end - found.start for found in mentions])
    starts = sizes.cumsum() - sizes
    sums = np.add.reduceat(np.add.reduceat(links[at[:, None], at], starts), starts, axis=1)
    means: Scores = sums / (sizes[:, None] * sizes)[:, :, None]
    return means


def _greatest(scores: Scores) -> int:
    """`argmax` gives up the GIL however small the array, and in a busy server must then wait to get it back."""
    values: list[float] = scores.tolist()
    return values.index(max(values))


def _chances(scores: Scores) -> Scores:
    odds: Scores = np.exp(scores - scores.max(-1, keepdims=True)) + np.float32(1e-9)
    return odds / odds.sum(-1, keepdims=True)  # type: ignore[no-any-return]


def _whole_names(tokens: Tokens, spans: list[_Span], asserted: Scores) -> list[_Span]:
    """Two names with nothing between them are one, and a spoken call sign keeps its last digit."""
    whole: list[_Span] = []
    starts = {start for start, _, role in spans if ROLES[role] != "cue"}
    for start, end, role in spans:
        if whole and end <= whole[-1][1]:
            continue
        is_name = ROLES[role] in ("unit", "callsign", "route", "place")
        if is_name and whole and whole[-1][1:] == (start, role) and min(asserted[start - 1 : start + 1]) > 0.5:
            start = whole.pop()[0]
        cut_short = is_name and end not in starts and tokens[end - 1].word in ONES and word_at(tokens, end) in ONES
        whole.append((start, end + cut_short, role))
    return whole


def _goes_on(tokens: Tokens, index: int, role: str) -> bool:
    """Whether a token goes on with the value before it: "thirty two", "four hundred", "44.10", "8 7 1", "jay pee"."""
    before, token = tokens[index - 1].word, tokens[index]
    spelt = before in TENS or (before in ONES and role in ("unit", "callsign"))
    return (
        (spelt and token.word in ONES)
        or token.word in SCALES
        or (token.glued and before in ".:")
        or (role == "amount" and before.isdecimal() and token.is_numeral and len(token.word) == 3)
        or (role == "loc" and len(before) == len(token.word) == 1 and (before + token.word).isdecimal())
        or (role == "item" and before in LETTER_NAMES and token.word in LETTER_NAMES)
    )


def _spans(tokens: Tokens, roles: Scores, begins: Scores) -> list[_Span]:
    """The likeliest division into spans of one role each, by Viterbi. Role 0 is the text between spans."""
    role_scores, opens, goes_on = np.log(roles), np.log(begins), np.log(np.maximum(1 - begins, 1e-9))
    best = np.full(len(ROLES), -np.inf)
    best[0] = 0
    steps = []
    for index in range(len(tokens)):
        leader = _greatest(best)
        continued, opened = best + goes_on[index], best[leader] + opens[index]
        if _UNBROKEN[leader] or (leader and _goes_on(tokens, index, ROLES[leader])):
            continued[leader] = best[leader]
        continues = continued >= opened
        continues[0] = False
        scores = np.maximum(continued, opened)
        scores[0] = best[leader]
        best = scores + role_scores[index]
        steps.append((leader, continues))
    spans = []
    role, end = int(best.argmax()), len(tokens)
    for index, (leader, continues) in reversed(list(enumerate(steps))):
        if not continues[role]:
            if role and not all(token.is_mark for token in tokens[index:end]):
                spans.append((index, end, role))
            role, end = leader, index
    return spans[::-1]
