"""How well grounding tells a model's true values from invented ones. No model is used: the corpus's labels play one.

Each labelled record is given as a tool call, once as it is and once for each figure with that figure one higher, which
is the hardest kind of miss to notice. The reader's own evidence is left out, as for a message that it cannot read.
Grounding's rules were written with this corpus in view, and its labels are model-labelled.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from beacon.field.agent.grounding import Source, Unfounded
from beacon.field.eval.messages import load_messages
from beacon.field.forms import QUESTIONS, Fields
from beacon.field.forms.medevac import BREAKDOWNS
from beacon.field.log.roster import Units
from beacon.field.reader.result import Reading
from beacon.field.reader.vocabulary import Vocabulary
from benchmarks.figures import Figure

GROUPS = {
    "grids": ("grid", "partial_grid"),
    "counts": ("patients", "count", *(name for names in BREAKDOWNS.values() for name in names)),
    "frequencies": ("frequency",),
    "quantities": ("quantity", "percent", "hours"),
}


def kept(source: Source, kind: str, fields: Fields) -> Fields:
    try:
        return source.ground(kind, fields).fields
    except Unfounded:
        return {}


def wrong(value: Any) -> Any:
    return value[:-1] + str((int(value[-1]) + 1) % 10) if isinstance(value, str) else value + 1


def trials(source: Source, kind: str, fields: Fields) -> Iterator[tuple[str, str, bool]]:
    """Each value's group, the trial, and whether it was judged rightly."""
    true = kept(source, kind, fields)
    for name, value in fields.items():
        group = next((group for group, names in GROUPS.items() if name in names), "other values")
        if value or group != "counts":
            yield group, "true {} kept", name in true
        if group in GROUPS:
            yield group, "changed {} dropped", name not in kept(source, kind, fields | {name: wrong(value)})


def figures() -> Iterator[Figure]:
    vocabulary, results = Vocabulary.load(), defaultdict[tuple[str, str], list[bool]](list)
    for message in load_messages():
        source = Source(message.text, None, Reading(), vocabulary, Units())
        for label in (label for label in message.expect if label.kind not in QUESTIONS):
            fields = {
                name: value["any"][0] if isinstance(value, dict) else value for name, value in label.fields.items()
            }
            for group, trial, is_right in trials(source, label.kind, fields):
                results[group, trial].append(is_right)
    for (group, trial), rights in sorted(results.items()):
        yield Figure(f"{trial.format(group)}, of {len(rights):,}", 100 * fmean(rights), "%")
