"""How well grounding tells true tool calls from invented ones. No model is needed: the corpus's labels play one.

Each labelled record is given as a tool call, once as it is and once for each figure with that figure changed.
The reader's own evidence is left out, as for a message that it cannot read, unless --with-reader is given.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

from beacon.core.console import say, say_table
from beacon.field.agent.grounding import Source, Unfounded
from beacon.field.eval.messages import load_messages
from beacon.field.forms import QUESTIONS, Fields
from beacon.field.forms.medevac import BREAKDOWNS
from beacon.field.log.roster import Units
from beacon.field.reader.reader import Reader
from beacon.field.reader.result import Reading
from beacon.field.reader.vocabulary import Vocabulary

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
    """A near miss, which is the hardest kind to notice."""
    return value[:-1] + str((int(value[-1]) + 1) % 10) if isinstance(value, str) else value + 1


def trials(source: Source, kind: str, fields: Fields) -> Iterator[tuple[str, str, bool]]:
    """Each value's group, whether it was true or changed, and whether it was judged rightly."""
    true = kept(source, kind, fields)
    for name, value in fields.items():
        group = next((group for group, names in GROUPS.items() if name in names), "all other fields")
        if value or group != "counts":
            yield group, "true", name in true
        if group in GROUPS:
            yield group, "changed", name not in kept(source, kind, fields | {name: wrong(value)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--with-reader", action="store_true")
    reader = Reader() if parser.parse_args().with_reader else None
    vocabulary, messages = Vocabulary.load(), load_messages()
    right, total, started = Counter[tuple[str, str]](), Counter[tuple[str, str]](), time.process_time()
    for message in messages:
        source = Source(message.text, None, reader.read(message.text) if reader else Reading(), vocabulary, Units())
        for label in (label for label in message.expect if label.kind not in QUESTIONS):
            fields = {
                name: value["any"][0] if isinstance(value, dict) else value for name, value in label.fields.items()
            }
            for group, trial, is_right in trials(source, label.kind, fields):
                total[group, trial] += 1
                right[group, trial] += is_right

    def share(*key: str) -> str:
        return f"{right[key] / total[key]:.1%} of {total[key]}" if total[key] else ""

    rows = [(group, share(group, "true"), share(group, "changed")) for group in (*GROUPS, "all other fields")]
    say_table([("", "true values kept", "changed values dropped"), *rows])
    say(f"{len(messages)} messages, {time.process_time() - started:.1f} s of CPU")


if __name__ == "__main__":
    main()
