"""Consumption and forecast drafts from their mentions."""

import re
from types import MappingProxyType

from beacon.field.reader.drafting import is_corrected, name_of, put, put_time, standing, warn
from beacon.field.reader.mentions import Cluster, Mention
from beacon.field.reader.numerals import FRACTIONS, count, number, tidy
from beacon.field.reader.result import Draft
from beacon.field.reader.slips import nearest
from beacon.field.reader.times import hours
from beacon.field.reader.tokens import word_at
from beacon.field.reader.vocabulary import CLASSES, Vocabulary, spelling_key

COLOURS = MappingProxyType(
    {
        word: spellings.split()[0]
        for spellings in ("green grn g", "amber amb ambr yellow", "red read r", "black blk b")
        for word in spellings.split()
    }
)
_NONE_LEFT = frozenset(
    "out no none nil zero dry empty gone exhausted depleted winchester nothing without finished "
    "finish last spent ended expended outta not all lost done".split()
)
MUCH_SURER = 0.2
KNOWN_ITEM = 0.5
_FULL = frozenset({"full", "topped"})
PERCENT = ("%", "percent", "pct", "cent", "procent")
_CONVERSIONS = MappingProxyType(
    dict.fromkeys(("t", "mt", "ton", "tonne", "metricton", "metrictonne"), ("kg", 1000))
    | dict.fromkeys(("m3", "cubicmetre", "cubicmeter", "kl"), ("l", 1000))
    | {"week": ("days", 7)}
)
_CALIBRE = re.compile(
    r"\d+(?:mm|cal|mil|gauge|x\d+)?"
    r"(?:ball|link|linked|tracer|blank|ammo|ammunition|nato|he|hedp|illum)*|ammo|ammunition"
)
# One slip away from a measure, and meant as they stand.
_OTHER_MEASURES = ("pack", "pail", "cask", "pair", "pint", "slab", "kilt", "crate", "litter", "packet", "pellet")
_CLASSES_MEASURED_IN = MappingProxyType({"rounds": ("V",), "gal": ("I", "III"), "l": ("I", "III", "VIII")})
_BULK = ("water", "fuel", "diesel", "gasoline", "jp8", "f24", "f34", "jeta", "kerosene", "avga")


def fill_consumption(draft: Draft, cluster: Cluster, vocabulary: Vocabulary) -> None:
    put_item(draft, cluster, vocabulary)
    put(draft, "measure", cluster.topic, *(cluster.all("amount") or cluster.core))
    put_time(draft, cluster)
    sources: dict[str, Mention] = {}
    for amount in cluster.all("amount"):
        if amount.words in (["a"], ["an"]) and not any(
            0 <= m.start - amount.end <= 3 for m in cluster.all("item", "uom")
        ):
            continue  # an article counts only the thing that it stands before
        uom = _uom_of(amount, cluster)
        measured = bool(uom and 0 <= uom.start - amount.end <= 2 and _uom(uom, vocabulary))
        for key, value in amount_fields(amount, measured=measured).items():
            earlier = sources.get(key)
            if not earlier or is_corrected(earlier, amount) or amount.sureness > earlier.sureness + MUCH_SURER:
                put(draft, key, value, amount)
                sources[key] = amount
    if "quantity" in sources:
        _put_uom(draft, sources["quantity"], _uom_of(sources["quantity"], cluster), vocabulary)
    period = standing(cluster, "period")
    if period and cluster.topic == "used" and (length := hours(period.tokens)):
        put(draft, "hours", tidy(length), period)


def put_item(draft: Draft, cluster: Cluster, vocabulary: Vocabulary) -> None:
    """The class is the one stated, else that of a known item, else the tagger's judgement of the name."""
    named = standing(cluster, "class")
    item = max(
        cluster.all("item"),
        key=lambda m: cluster.firmness[m] + KNOWN_ITEM * bool(vocabulary.supply_class(m.text)),
        default=None,
    )
    if item:
        put(draft, "item", name_of(item), item)
    if named and (stated := _stated_class(named)):
        put(draft, "supply_class", stated, named)
    elif item and (supply_class := known.supply_class if (known := vocabulary.item(item.text)) else item.supply_class):
        put(draft, "supply_class", supply_class, item)


def _stated_class(mention: Mention) -> str | None:
    for word in mention.words:
        if (numeral := re.sub(r"^(?:class|cls?)", "", word).upper().rstrip("ABP")) in CLASSES:
            return numeral
    value = count([token for token in mention.tokens if token.word not in ("a", ".")])
    return CLASSES[value - 1] if value and value <= len(CLASSES) else None


def _uom_of(amount: Mention, cluster: Cluster) -> Mention | None:
    """The measure right after an amount, else the one that fits the record best."""
    return next((uom for uom in cluster.all("uom") if uom.start == amount.end), None) or cluster.best("uom")


def amount_fields(amount: Mention, *, measured: bool = False) -> dict[str, float | str]:
    """A colour, a level or a quantity. "Half" is a level, unless it is `measured`: "half a pallet"."""
    words = amount.words
    for word in words:
        near = nearest(word, COLOURS.keys(), slips=len(word) > 4)
        if near and (len(word) > 1 or len(words) == 1):
            return {"status": COLOURS[near]}
    value = number(amount.tokens)
    around = word_at(amount.context, amount.end), word_at(amount.context, amount.start - amount.tokens[0].glued)
    if value is not None and any(word in PERCENT for word in (*words, *around)):
        return {"percent": tidy(value)} if value <= 100 else {}
    if _NONE_LEFT.intersection(words) and not any(word.isdigit() for word in words) and (value or 0) <= 1:
        return {"quantity": 0}
    if value is None:
        return {"percent": 100} if _FULL.intersection(words) else {}
    is_fraction = value < 1 and any(word == "/" or word.removesuffix("s") in FRACTIONS for word in words)
    if is_fraction and not measured:
        return {"percent": round(value * 100)}
    return {"quantity": tidy(value)}


def _uom(mention: Mention, vocabulary: Vocabulary) -> str | None:
    names = (mention.text, mention.words[-1], mention.words[0])
    if known := next(filter(None, map(vocabulary.uom, names)), None):
        return known
    key = spelling_key(mention.text)
    near = nearest(key, vocabulary.measures.keys())
    return vocabulary.measures[near] if near and len(key) > 3 and key not in _OTHER_MEASURES else None


def _put_uom(draft: Draft, amount: Mention, uom: Mention | None, vocabulary: Vocabulary) -> None:
    item = vocabulary.item_key(draft.fields.get("item", ""))
    if uom and uom.start != amount.end:  # batteries are not counted in the rounds of the item before
        classes = _CLASSES_MEASURED_IN.get(_uom(uom, vocabulary) or "", CLASSES)
        uom = uom if draft.fields.get("supply_class", classes[0]) in classes else None
    if uom and spelling_key(uom.text) in _CONVERSIONS:
        name, factor = _CONVERSIONS[spelling_key(uom.text)]
        put(draft, "quantity", tidy(draft.fields["quantity"] * factor), amount, uom)
        put(draft, "uom", name, uom)
        warn(draft, "tons were taken as metric" if spelling_key(uom.text) == "ton" else None)
    elif not draft.fields["quantity"] and not (uom and uom.start == amount.end):
        return
    elif uom:
        put(draft, "uom", _uom(uom, vocabulary) or "each", uom)
    elif item in _BULK:
        warn(draft, f"the amount {amount.text} has no unit of measure")
    else:
        put(draft, "uom", "rounds" if _CALIBRE.fullmatch(item) or item.endswith("round") else "each", amount)
