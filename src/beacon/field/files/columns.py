"""What the name of a column means."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from beacon.field.files.amounts import Measure, measure_named
from beacon.field.reader.vocabulary import CLASSES, Vocabulary

AmountRole = Literal["on_hand", "used", "received", "requested", "quantity"]
Role = Literal[
    AmountRole,
    "unit",
    "sender",
    "item",
    "class",
    "uom",
    "date",
    "time",
    "hours",
    "measure",
    "colour",
    "remarks",
    "text",
]

_ROLES: dict[Role, str] = {
    "unit": r"(reporting |sub ?)?units?( name| id| designation)?|company|coy|platoon|element|team|org(ani[sz]ation)?"
    r"|formation|call ?sign|c s",
    "sender": r"from( call ?sign)?|sender|sent by|author|user(name)?|nick|station|speaker|originator|reported by",
    "item": r"(supply )?items?( name| description)?|suppl(y|ies)( type)?|commodity|nomenclature|product|materi[ae]l"
    r"|resource|article",
    "class": r"(supply )?class( of supply)?|cls?|cos",
    "uom": r"uom|u ?m|u ?i|u o m|uoi|units? of (measure(ment)?|issue)|measur(ing|ement) unit",
    "date": r"(report(ing)? |as of )?date|day",
    "time": r"(report(ing)? |as of )?(time|dtg|date ?(and )?time( group)?)|time ?stamp|ts|as (of|at)|at|when"
    r"|(reported|sent)( at)?",
    "hours": r"(period |duration )?(hours|hrs)|period( h)?",
    "measure": r"measure|transaction( type)?|movement|action",
    "colour": r"status|colou?r|b?rag( status)?",
    "remarks": r"remarks?|notes?|comments?",
    "text": r"text|message( text)?|msg|body|content|transcript|transmission|report|entry",
}
MEASURES: dict[AmountRole, str] = {
    "on_hand": r"on ?hand|o ?h|qoh|soh|(in )?stocks?( on hand| level)?|(closing |ending )?balance|remaining|left"
    r"|available|held|holdings?|inventory|level",
    "used": r"used?|usage|consumed|consumption|expended|expenditure|burn(ed|t)?|issued|spent",
    "received": r"received|rec ?v?d|rcvd|receipts?|resuppl(y|ied)|delivered|deliver(y|ies)",
    "requested": r"request(ed)?|required|req ?d?|needed|demand(ed)?|order(ed)?",
}
_QUANTITY = re.compile(r"\b(qty|quantity|amount|amt|count)\b")
_FILLER = re.compile(r"\b(total|current(ly)?|now|in|of|the|rate|since last( report)?|this period)\b")
_PERIODS = (
    (re.compile(r"\b(?:last |past |per )?(\d{1,3}) ?(?:h|hrs?|hours?)\b"), 1),
    (re.compile(r"\b(?:last|past) (\d\d?) days\b"), 24),
    (re.compile(r"\b(?:daily|(?:per|a) day)\b()"), 24),
    (re.compile(r"\b(?:hourly|per (?:hour|hr|h))\b()"), 1),
    (re.compile(r"\b(?:weekly|per week)\b()"), 168),
)
_ZONE = re.compile(r" (?:(utc|gmt|zulu|z)|local|l)$")


@dataclass(frozen=True)
class Column:
    """A column, with all that its name says."""

    name: str
    role: Role
    index: int = 0
    item: str | None = None
    supply_class: str | None = None
    measure: Measure | None = None
    hours: float | None = None
    utc: bool = False

    @property
    def is_amount(self) -> bool:
        """Whether its cells are amounts of supply."""
        return self.role == "quantity" or self.role in MEASURES


def words_of(name: str) -> str:
    """A name in lower case, with single spaces for its punctuation and for the humps of `OnHand`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).casefold()
    name = re.sub(r"/ ?(?=(day|hour|hr|week)\b)|(?<=\w\w)/(?=h\b)", " per ", name).replace("%", " % ")
    return " ".join(re.findall(r"\d+\.\d+\w*|[^\W_]+|%", name))


def class_named(text: str) -> str | None:
    """The class of supply in `III`, `Class 3` or `CL III (B)`."""
    match = re.fullmatch(r"(?:class|cl)? ?([ivx]{1,4}|10|[1-9])(?: ?[bpw]| [a-z ]+)?", words_of(text))
    name = match and (CLASSES[int(match[1]) - 1] if match[1].isdigit() else match[1].upper())
    return name if name in CLASSES else None


def column_named(name: str, vocabulary: Vocabulary) -> Column | None:
    """The meaning of a name, provided that every word of it is understood: "previous on hand" has none."""
    words = words_of(name[:200])
    zone = _ZONE.search(words)
    for role, pattern in _ROLES.items():
        if re.fullmatch(pattern, words):
            return Column(name, role)
        if zone and role in ("date", "time") and re.fullmatch(pattern, words[: zone.start()]):
            return Column(name, role, utc=bool(zone[1]))
    return _amount_column(name, words, vocabulary) if words else None


def _amount_column(name: str, words: str, vocabulary: Vocabulary) -> Column | None:
    column = Column(name, "quantity")
    for pattern, hours in _PERIODS:
        if period := pattern.search(words):
            column, words = replace(column, hours=int(period[1] or 1) * hours), pattern.sub(" ", words)
            break
    for role, names in MEASURES.items():
        words, found = re.subn(rf"\b({names})\b", " ", words)
        if found:
            column = replace(column, role=role)
            break
    words, says_quantity = _QUANTITY.subn(" ", words.replace("days of supply", "dos"))
    rest = _FILLER.sub(" ", words).split()
    supplied = _with_supply(column, rest, vocabulary)
    if supplied is None or (column.hours and column.role not in ("used", "received")):
        return None
    names_amount = says_quantity or supplied.role != "quantity" or supplied.item or supplied.supply_class
    return supplied if names_amount else None


def _with_supply(column: Column, words: list[str], vocabulary: Vocabulary) -> Column | None:
    """The words that are left may be a unit of measure, an item, or both."""
    splits = [(words[:-size], words[-size:]) for size in (1, 2)] + [(words, []), (words[1:], words[:1])]
    for item_words, measure_words in splits:
        item, measure = " ".join(item_words), measure_named(" ".join(measure_words), vocabulary)
        if measure_words and not measure:
            continue
        if not item:
            is_level = column.role == "quantity" and words in (["%"], ["percent"], ["pct"], ["dos"])
            return replace(column, measure=measure, role="on_hand" if is_level else column.role)
        if vocabulary.item(item):
            written = re.search(r"[\W_]*".join(map(re.escape, item_words)), column.name, re.IGNORECASE)
            return replace(column, measure=measure, item=written[0] if written else item)
        if item_words[0] in ("class", "cl") and len(item_words) <= 3 and (supply_class := class_named(item)):
            return replace(column, measure=measure, supply_class=supply_class)
    return None
