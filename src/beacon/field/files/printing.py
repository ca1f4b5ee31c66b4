"""The handover summary on paper: a page that needs no other file, and plain text."""

import textwrap
from importlib.resources import files

from beacon.core.text import printable
from beacon.field.files.handover import Handover

WIDTH = 100


def as_html(handover: Handover) -> str:
    """One page, with its styles in it and no script."""
    import jinja2

    source = (files("beacon.field.files") / "handover.html").read_text(encoding="utf-8")
    return jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source).render(dict(handover))


def as_text(handover: Handover) -> str:
    """For a terminal, a line printer or a message."""
    lines = ["EXERCISE: all of this is fictional."] if handover.exercise else []
    lines += [f"SHIFT HANDOVER, {handover.node}, {handover.period}", handover.headline]
    for topic in handover.topics:
        lines += ["", topic.title.upper()]
        if topic.items:
            lines.append(f"  ({' | '.join(topic.columns)})")
        for item in topic.items:
            text = " | ".join(cell or "-" for cell in item.cells)
            mark = "! " if item.tone == "alarm" else "- "
            lines += textwrap.wrap(text, WIDTH, initial_indent=mark, subsequent_indent="    ")
        if topic.cut_short or not topic.items:
            lines.append(f"  Only the first {len(topic.items)} are listed." if topic.items else "  None.")
    return printable(
        "\n".join([*lines, "", "Handed over by: ____________________  Taken over by: ____________________\n"])
    )
