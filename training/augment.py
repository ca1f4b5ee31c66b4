"""Makes a different message of each written one, every time it is shown to the tagger."""

import re
import string
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from beacon.field.reader import labels
from training.forms import Forms
from training.markup import Message, Part
from training.speech import say

NAMED = ("unit", "callsign", "route", "place", "from", "to", "avoid")
# How often a span is swapped for another of its role from any message.
SWAP_ODDS = {
    **dict.fromkeys(NAMED, 0.6),
    **dict.fromkeys((*labels.PATIENT_FACTS, *labels.MISSIONS, *labels.CONTROLS), 0.25),
    **dict.fromkeys((*labels.EQUIPMENT, *labels.SECURITY, *labels.MARKINGS, *labels.CONTAMINATION), 0.2),
    **{"item": 0.5, "injury": 0.4, "time": 0.5, "freq": 0.5, "period": 0.4, "class": 0.4, "loc": 0.3, "cue": 0.08},
}
# Roles that can stand in each other's place, so that the rare ones are seen as often as the common.
_FAMILIES = (
    labels.PRECEDENCES,
    labels.STATUSES,
    labels.SECURITY,
    labels.CONTAMINATION[1:],
    labels.MISSIONS,
    labels.CONTROLS,
    ("panels", "pyro", "smoke", "other_marking"),
    labels.EQUIPMENT[1:],
)
_CORRECTIONS = (
    ", correction, ",
    " correction ",
    ", sorry, ",
    ", make that ",
    ", scratch that, ",
    ", I mean ",
    "... no, ",
    ", sorry I mean ",
    ". Correction: ",
    " no wait ",
    ", wrong, ",
)
# The words of the printed card, which writers who seek variety use less than operators do.
_CARD_WORDS = {
    "us_military": "US military, US mil, U.S. military",
    "us_civilian": "US civilian, US civ, US civilians",
    "non_us_military": "non-US military, non-US mil, non US military",
    "non_us_civilian": "non-US civilian, non-US civ, non US civilians",
    "epw": "EPW, enemy prisoner of war",
    "panels": "panels, VS-17, v s seventeen panel",
    "pyro": "pyro, pyrotechnic signal, flare",
    **{role: role for role in labels.CONTAMINATION[1:]},
}
_COUNTED = ("total", "some", "count")
_FILLERS = ("uh", "um", "erm", "like", "uh", "so", "yeah", "okay")


class Augmenter:
    """Swaps names and values, joins messages, and changes how they are typed or spoken."""

    def __init__(self, messages: Sequence[Message], names: Sequence[str], rng: Random) -> None:
        self.messages = messages
        self.names = names
        self.rng = rng
        self.pools: dict[str, list[Part]] = defaultdict(list)
        for message in messages:
            for part in message.parts:
                if part.role and part.text != "@" and (part.records or part.role == "unit"):
                    self.pools[self._pool(part, message)].append(part)
        self.pools["item"] = [part for message in messages for part in message.asserted("item")]
        for role, names in _CARD_WORDS.items():
            self.pools[role] += [Part(name, role) for name in names.split(", ")] * (1 + len(self.pools[role]) // 12)
        self.forms = Forms(lambda pool: rng.choice(self.pools[pool]), rng)

    def epoch(self) -> list[Message]:
        """Every message once, some joined to another, with made-up forms among them."""
        messages = [self._swapped(message) for message in self.messages]
        messages = [self._permuted(message) if self.rng.random() < 0.25 else message for message in messages]
        messages = [self._corrected(message) if self.rng.random() < 0.04 else message for message in messages]
        messages = [self._joined(message) if self.rng.random() < 0.12 else message for message in messages]
        messages += [self.forms.nine_line() for _ in range(len(self.messages) // 20)]
        messages += [self.forms.table() for _ in range(len(self.messages) // 120)]
        return [self._restyled(self._located(message)) for message in messages]

    def _pool(self, part: Part, message: Message) -> str:
        if part.role == "unit" and not part.records and message.topics:
            return "called"
        if part.role == "cue" and part.records:
            return f"cue {message.topics[min(part.records)]}"
        return f"item {part.supply_class}" if part.role == "item" else part.role

    def _swapped(self, message: Message) -> Message:
        swaps: dict[str, Part] = {}
        parts = []
        for part in message.parts:
            if part.role and part.text != "@":
                key = f"{part.role in NAMED or part.role} {part.text.lower()}"
                other = swaps.setdefault(key, self._other(part, message))
                part = replace(part, text=other.text, supply_class=other.supply_class)
            parts.append(part)
        return replace(message, parts=tuple(parts))

    def _other(self, part: Part, message: Message) -> Part:
        rng, pool = self.rng, self.pools.get(self._pool(part, message))
        if part.text.isdigit() and part.text not in "01" and part.role in (*_COUNTED, "amount"):
            value = rng.randint(2, 9) if part.role in _COUNTED else rng.randint(2, 99) * rng.choice((1, 1, 5, 10, 100))
            return replace(part, text=str(value))
        if not pool or rng.random() >= SWAP_ODDS.get(part.role, 0):
            return part
        other = rng.choice(self.pools["item"] if part.role == "item" and rng.random() < 0.2 else pool)
        text = other.text
        if part.role in NAMED and rng.random() < 0.4:
            text = re.sub(
                r"^[A-Z][a-z]+(?= \d)|(?<= )[A-Z][a-z]+$" if part.role != "unit" else r"^[A-Z][a-z]+",
                rng.choice(self.names).title(),
                text,
            )
        if message.text.islower():
            text = text.lower() if any(map(str.isdigit, message.text)) else say(text, part.role, rng).lower()
        return replace(other, text=text.upper() if message.text.isupper() else text)

    def _permuted(self, message: Message) -> Message:
        roles = {
            old: new
            for family in _FAMILIES
            for old, new in zip(family, self.rng.sample(family, len(family)), strict=True)
        }
        parts = (
            replace(part, role=roles[part.role], text=self.forms.draw(roles[part.role]).text)
            if part.role in roles
            else part
            for part in message.parts
        )
        return replace(message, parts=tuple(parts))

    def _corrected(self, message: Message) -> Message:
        """One value is first given wrongly."""
        values = message.asserted("loc", "time", "freq", "total", "amount", "count", "route", "to", *labels.PRECEDENCES)
        if not values:
            return message
        right = self.rng.choice(values)
        text = "@" if right.text == "@" else self.forms.draw(right.role).text
        at = message.parts.index(right)
        slip = Part(text, right.role), Part(self.rng.choice(_CORRECTIONS))
        return replace(message, parts=(*message.parts[:at], *slip, *message.parts[at:]))

    def _joined(self, first: Message) -> Message:
        """Two messages as one, where it stays plain what belongs to which."""
        for _ in range(8):
            second = self._swapped(self.rng.choice(self.messages))
            if _can_follow(first, second):
                break
        else:
            return first
        added = frozenset(range(len(first.topics), len(first.topics + second.topics)))
        inherits = not second.asserted("unit")
        parts = [
            replace(part, records=part.records | added) if inherits and part.role == "unit" and part.records else part
            for part in first.parts
        ]
        ended = first.text[-1] in ".!?"
        parts.append(
            Part(self.rng.choice(("\n", " ", " ", " Also, ", " Break. ") if ended else ("\n", ". ", ". Also ", " // ")))
        )
        parts += [
            replace(part, records=frozenset(n + len(first.topics) for n in part.records)) for part in second.parts
        ]
        return Message(first.topics + second.topics, tuple(parts))

    def _located(self, message: Message) -> Message:
        """Rules read a full grid, so any one will do; a partial one the tagger must find."""
        rng = self.rng

        def location() -> str:
            if rng.random() < 0.88:
                return rng.choices(("38SMB12345678", "38SMB1234567", "34.1234 N 44.1234 E"), (30, 1, 2))[0]
            size = rng.choice((3, 3, 4, 4, 5))
            square = rng.choice(("", "".join(rng.choices("ABCDEFGHJKLMNPQRSTUV", k=2))))
            return (
                rng.choice((" ", " ", ""))
                .join([square, *("".join(rng.choices(string.digits, k=size)) for _ in "EN")])
                .strip()
            )

        return replace(
            message, parts=tuple(replace(p, text=location()) if p.text == "@" and p.role else p for p in message.parts)
        )

    def _restyled(self, message: Message) -> Message:
        rng = self.rng
        style = 1 if re.search(r"[|\t]|\n.*[,;]\w.*\n.*[,;]\w", message.text) else rng.random()
        if style < 0.1:
            message = _edited(
                message, lambda part: part.text if part.text.startswith("38SMB") else say(part.text, part.role, rng)
            )
            message = _edited(message, lambda part: part.text if part.role else self._hesitant(part.text))
        if style < 0.08 or 0.1 < style < 0.17:
            message = _edited(
                message, lambda part: re.sub(r" +", " ", re.sub(r"[,.:;!?](?!\w)|\n| - ", " ", part.text))
            )
        case = str.lower if style < 0.07 else rng.choices((str, str.lower, str.upper), (75, 15, 10))[0]
        slips = rng.choices((0, 0.03, 0.15), (75, 18, 7))[0]
        return _edited(
            message, lambda part: case(re.sub(r"[A-Za-z]{4,}", lambda m: self._slip(m[0], slips), part.text))
        )

    def _hesitant(self, text: str) -> str:
        return re.sub(" ", lambda _: f" {self.rng.choice(_FILLERS)} " if self.rng.random() < 0.04 else " ", text)

    def _slip(self, word: str, odds: float) -> str:
        if self.rng.random() >= odds:
            return word
        at = self.rng.randrange(1, len(word) - 1)
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        wrong = self.rng.choice(string.ascii_lowercase)
        return head + self.rng.choice((tail, letter * 2 + tail, tail[0] + letter + tail[1:], wrong + tail))


def _edited(message: Message, edit: Callable[[Part], str]) -> Message:
    return replace(message, parts=tuple(replace(part, text=edit(part)) for part in message.parts))


def _can_follow(first: Message, second: Message) -> bool:
    """Not where a unit, a location or an item of one would seem to hold for the other."""
    units = [{part.text for part in message.asserted("unit")} for message in (first, second)]
    if len(first.text + second.text) > 420 or any(part.role in labels.ACTS for part in first.parts + second.parts):
        return False
    if not first.topics or not second.topics:
        aside = second if first.topics else first
        return not any(part.role == "unit" for part in aside.parts)
    if len(units[0]) != 1 or units[0] & units[1]:
        return False
    kinds = [set(map(labels.kind_of, message.topics)) for message in (first, second)]
    placed = [bool(kind & {"medevac", "event", "fires"}) for kind in kinds]
    if all(placed) and not (first.asserted("loc") and second.asserted("loc")):
        return False
    return (
        "consumption" not in kinds[0]
        or not kinds[1] & {"consumption", "forecast"}
        or bool(second.asserted("item", "class"))
    )
