"""Checking a model's tool call against the message. What is found there gets its evidence; the rest is dropped."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from rapidfuzz import fuzz

from beacon.core.errors import InvalidInput
from beacon.field.agent import wording
from beacon.field.agent.figures import Figures, overlaps, unsupported_figures
from beacon.field.agent.tools import parameters
from beacon.field.forms import FORMS, Fields, Span, salvage
from beacon.field.forms.medevac import BREAKDOWNS
from beacon.field.grids import GridError, parse_grid, parse_partial_grid
from beacon.field.log.roster import Units
from beacon.field.names import name_key
from beacon.field.reader.result import Draft, Reading
from beacon.field.reader.sentences import sentences_around
from beacon.field.reader.tokens import span_of
from beacon.field.reader.vocabulary import Vocabulary

LIKE_ENOUGH = 85
SAME_DEGREES = 1e-4

_PLACES = ("grid", "partial_grid", "lat", "lon")
_NAMES = ("unit", "callsign", "item", "route", "place", "from", "to", "avoid", "zap")
_AMOUNTS = ("frequency", "time", "hours", "percent", "quantity")
_COUNTS = ("count", *(name for names in BREAKDOWNS.values() for name in names), "patients")
_CHOICES = ("type", "measure", "supply_class", "uom", "status", "equipment", "security", "marking", "cbrn")
_CHOICES_OF_FIRES = ("mission", "control", "danger_close")
_BY_VALUE = ("type", "mission", "control")
# A model that fills in "all clear" for a line that was never sent is worse than one that leaves it open.
_REASSURING = ("none", ["none"], "no_enemy")
_NOT_GIVEN: tuple[object, ...] = (None, "", [], "null", "unknown", "n/a", "N/A")

Found = list[Span]


class Unfounded(InvalidInput):
    """The message does not bear out a tool call at all."""


class Source:
    """One message as the measure of a model's calls. `reading` is what the built-in reader made of it."""

    def __init__(self, text: str, sender: str | None, reading: Reading, vocabulary: Vocabulary, units: Units) -> None:
        self.text = text
        self.sender = sender
        self.reading = reading
        self.vocabulary = vocabulary
        self.units = units

    @cached_property
    def figures(self) -> Figures:
        """Its numbers and grids."""
        return Figures(self.text)

    def ground(self, kind: str, arguments: Mapping[str, Any]) -> Draft:
        """The part of a call that the message bears out, with a warning for each value that it does not."""
        return _Call(self, kind).check(arguments)

    def spans_of(self, name: str, key: Callable[[str], str]) -> Found:
        """Where a name stands, however it is spelled; a slip of a letter is forgiven, one of a digit is not."""
        wanted, words = key(name), [token for token in self.figures.tokens if not token.is_mark]
        spans = (
            span_of(words[start:end])
            for start in range(len(words))
            for end in range(start + 1, min(len(words), start + len(name.split()) + 4) + 1)
            if "the" not in (words[start].word, words[end - 1].word)
        )
        keys = {span: key(said) for span in spans if (said := self.text[span[0] : span[1]]) != "a"}
        exact = [span for span, said in keys.items() if said == wanted]
        if exact:
            return sorted(exact, key=lambda span: (span[0], -span[1]))
        close = [span for span, said in keys.items() if _is_misspelling(said, wanted)]
        return sorted(close, key=lambda span: -fuzz.ratio(keys[span], wanted))[:1]


class _Call:
    """Values are checked in an order in which each sets its digits aside: "Viper 6" is not six patients."""

    def __init__(self, source: Source, kind: str) -> None:
        self._source = source
        self._text = source.text
        self._figures = source.figures
        self._draft = Draft(kind)
        self._aside: Found = []
        self._alike = [draft for draft in source.reading.records if draft.kind == kind]

    def check(self, arguments: Mapping[str, Any]) -> Draft:
        draft = self._draft
        call_for_fire = wording.call_for_fire(self._text)
        if draft.kind == "fires" and not (self._alike or call_for_fire):
            raise Unfounded("the message holds no call for fire")
        fields = self._valid(arguments)
        for name in (*_PLACES, *_NAMES, *_AMOUNTS):
            if name in fields:
                self._keep(name, fields.pop(name))
        self._keep_counts({name: fields.pop(name) for name in _COUNTS if name in fields})
        choices = {name: fields.pop(name) for name in (*_CHOICES, *_CHOICES_OF_FIRES) if name in fields}
        for name, value in fields.items():
            self._settle(name, value, self._quotation(value))
        judged = {name: value for name, value in choices.items() if not self._keep_choice(name, value)}
        told = [span for name, spans in draft.evidence.items() if name != "unit" for span in spans]
        if draft.kind == "fires" and call_for_fire:
            told.append(call_for_fire)
        if not told:
            raise Unfounded("; ".join(["nothing in it is found in the message", *draft.warnings]))
        for name, value in judged.items():
            self._settle(name, value, [sentences_around(self._text, told)])
        return draft

    def _valid(self, arguments: Mapping[str, Any]) -> Fields:
        allowed = parameters(FORMS[self._draft.kind])["properties"]
        given = {name: value for name, value in arguments.items() if name in allowed and value not in _NOT_GIVEN}
        if isinstance(grid := given.get("grid"), str) and (partial := _normal(parse_partial_grid, grid)):
            given = {name: value for name, value in given.items() if name != "grid"} | {"partial_grid": partial}
        form, self._draft.warnings = salvage(self._draft.kind, given)
        if strange := [name for name in arguments if name not in allowed]:
            self._draft.warnings.append(f"the model gave {', '.join(strange):.80}, which it cannot set: dropped")
        return {name: value for name, value in form.stated().items() if name in given and value is not False}

    def _keep(self, name: str, value: Any) -> None:
        if name == "avoid" and isinstance(value, list):
            found = {one: self._name(name, one)[:1] for one in value}
            for one in [one for one in value if not found[one]]:
                self._settle(name, one, [])
            if kept := [one for one in value if found[one]]:
                self._settle(name, kept, [span for one in kept for span in found[one]])
            return
        find = self._place if name in _PLACES else self._name if name in _NAMES else self._amount
        everywhere = find(name, value)
        spans = self._as_read(name, value) or everywhere[:1]
        self._aside += [*spans, *everywhere] if name in _NAMES else spans
        sender, key = self._source.sender, self._source.units.key
        if spans or not (name == "unit" and sender and key(sender) == key(value)):  # The sender is added anyway.
            self._settle(name, value, spans)
        if name == "grid" and not spans:
            self._keep_partial_of(value)

    def _settle(self, name: str, value: Any, spans: Found) -> None:
        if spans:
            self._draft.fields[name], self._draft.evidence[name] = value, sorted(set(spans))
        else:
            self._draft.warnings.append(f"the model gave {name} {value!r:.80}, which is not in the message: dropped")

    def _as_read(self, name: str, value: Any) -> Found:
        """The reader's evidence, where it read the same."""
        return next((d.evidence[name] for d in self._alike if d.fields.get(name) == value and name in d.evidence), [])

    def _place(self, name: str, value: Any) -> Found:
        if name == "partial_grid":
            return [span for reference, span in self._figures.partial_grids() if reference == value]
        positions = [(fields[name], span) for fields, span in self._figures.positions() if name in fields]
        if name == "grid":
            return [span for grid, span in positions if grid == value]
        return [span for degrees, span in positions if abs(degrees - value) < SAME_DEGREES]

    def _keep_partial_of(self, grid: str) -> None:
        """Where a model has made up the zone, the sender's own digits still count."""
        for reference, span in self._figures.partial_grids():
            if reference in (re.sub(r"^\d+[A-Z]", "", grid), re.sub(r"^\d+[A-Z]+", "", grid)):
                self._settle("partial_grid", reference, [span])
                self._aside.append(span)
                return

    def _name(self, name: str, value: str) -> Found:
        if grid := _normal(lambda text: parse_grid(text).text, value):
            return self._place("grid", grid)
        keys = {"unit": self._source.units.key, "item": self._source.vocabulary.item_key}
        return self._source.spans_of(value, keys.get(name, name_key))

    def _amount(self, name: str, value: Any) -> Found:
        figures, aside = self._figures, self._aside
        if name == "time":
            for stated, span in figures.clock_times(aside):
                if stated.get("time") == value:
                    for part in stated.keys() - {"time"}:
                        self._settle(part, stated[part], [span])
                    return [span]
            return []
        if name == "frequency":
            return _equal(figures.frequencies(aside), value)
        if name == "hours":
            return _equal(figures.periods(aside), value) or self._said(wording.IMPLIED_HOURS.get(value))
        if name == "percent":
            fraction = _equal(figures.amounts(aside), value / 100, within=0.01) if 1 < value < 99 else []
            return _equal(figures.amounts(aside), value) or fraction or self._said(wording.IMPLIED_LEVELS.get(value))
        return _equal(figures.amounts(aside), value) or self._said(wording.IMPLIED_AMOUNTS.get(value))

    def _keep_counts(self, given: Mapping[str, int]) -> None:
        """A count is stated, or is a sum or a rest of stated ones."""
        counts = {name: value for name, value in given.items() if value}
        spans = {name: self._as_read(name, value) or self._count(name, value) for name, value in counts.items()}
        total = counts.get("patients")
        lines = [line for names in BREAKDOWNS.values() if (line := [name for name in names if name in counts])]
        adding_up = [line for line in lines if sum(counts[name] for name in line) == total]
        for line in adding_up:
            if all(spans[name] for name in line) and not spans["patients"]:
                spans["patients"] = [span for name in line for span in spans[name]]
        for line in adding_up:
            open_ = [name for name in line if not spans[name]]
            if len(open_) == 1 and spans["patients"]:
                spans[open_[0]] = spans["patients"] if len(line) == 1 else self._said(wording.THE_REST)[:1]
        for name, value in counts.items():
            self._settle(name, value, spans[name])
            if spans[name] and name in wording.CUES and not (self._as_read(name, value) or self._cues(name)):
                self._warn_judged(name)

    def _count(self, name: str, value: int) -> Found:
        """The "3" of "3 priority" or of "3 km" is no count of urgent patients, unless it comes right after "urgent".

        Where the sender has said "1 urgent", no number elsewhere is.
        """
        line = next((names for names in BREAKDOWNS.values() if name in names), ())
        rivals = "|".join([wording.NOT_PEOPLE, *(wording.LABELS[n] for n in line if n != name and n in wording.LABELS)])
        label = wording.LABELS.get(name)
        labels, named = self._said(label), self._said(label and rf"(?:{label})\w{{0,20}}[ :=x-]{{0,9}}(?=\w)")
        counts = list(self._figures.counts(self._aside))
        before = {span for _, span in counts if label and wording.follows(label, self._text, span[1])}
        spans = [
            span
            for span in _equal(counts, value)
            if overlaps((span[0] - 1, span[0]), named)
            or (not wording.follows(rivals, self._text, span[1]) and (span in before or not before))
        ]
        spans = spans or self._said(wording.IMPLIED_COUNTS.get(value))
        return sorted(spans, key=lambda span: min((abs(span[1] - each[0]) for each in labels), default=0))[:1]

    def _keep_choice(self, name: str, value: Any) -> bool:
        """Keep or drop a choice by the message's words; false if it can only be the model's judgement."""
        vocabulary, item = self._source.vocabulary, self._draft.fields.get("item")
        if name == "supply_class" and item and (known := vocabulary.supply_class(item)):
            self._settle(name, known, self._draft.evidence["item"])
            return True
        if name == "uom":
            spans = [span_of([token]) for token in self._figures.tokens if vocabulary.uom(token.word) == value]
        elif name in _BY_VALUE:
            spans = self._said(wording.CUES_OF_VALUES.get(value))
        else:
            spans = self._said(rf"{value}\b") if name == "status" else self._cues(name)
        spans = self._as_read(name, value) or spans[:1]
        if spans or value in _REASSURING or name in ("status", *_CHOICES_OF_FIRES):
            self._settle(name, value, spans)
            return True
        if name in wording.CUES or (name == "uom" and value != "each"):
            self._warn_judged(name)
        return False

    def _quotation(self, value: Any) -> Found:
        """Free text stands if the message has every figure in it, and half of its words."""
        if not isinstance(value, str) or unsupported_figures(value, self._text):
            return []
        wanted = {word[:5] for word in re.findall(r"[^\W\d_]{3,}|\d+", value.casefold())}
        if exact := re.search(re.escape(value), self._text, re.IGNORECASE):
            return [exact.span()]
        spans = {token.word[:5]: span_of([token]) for token in self._figures.tokens if token.word[:5] in wanted}
        return list(spans.values()) if 2 * len(spans) >= len(wanted) else []

    def _cues(self, subject: str) -> Found:
        return self._said(wording.CUES.get(subject))

    def _said(self, pattern: str | None) -> Found:
        return list(wording.found(pattern, self._text))

    def _warn_judged(self, name: str) -> None:
        self._draft.warnings.append(f"{name} is the model's judgement, not the sender's word: check it")


def _equal(candidates: Iterable[tuple[float | None, Span]], value: float, within: float = 0) -> Found:
    return [span for said, span in candidates if said is not None and math.isclose(said, value, abs_tol=within)]


def _is_misspelling(said: str, wanted: str) -> bool:
    return fuzz.ratio(said, wanted) >= LIKE_ENOUGH and list(_marks(said)) == list(_marks(wanted))


def _marks(key: str) -> Iterator[str]:
    """The digits and lone letters, which tell one unit from the next."""
    return (match[0] for match in re.finditer(r"\d|\b\w\b", key))


def _normal(parse: Callable[[str], str], text: str) -> str | None:
    try:
        return parse(text)
    except GridError:
        return None
