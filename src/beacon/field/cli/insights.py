"""`beacon insights`."""

from typing import Annotated

import typer

from beacon.core.console import JsonFlag, say, say_json
from beacon.core.errors import InvalidInput
from beacon.field.cli.options import DbOption, open_node, operator
from beacon.field.forms.base import phrase
from beacon.field.insights.board import Insight

SOURCES_SHOWN = 6


def insights(
    acknowledge: Annotated[str | None, typer.Option(metavar="ID", help="Mark this insight as seen.")] = None,
    dismiss: Annotated[str | None, typer.Option(metavar="ID", help="Take this insight off the list.")] = None,
    dismissed: Annotated[bool, typer.Option("--dismissed", help="List the dismissed ones too.")] = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List what needs attention now, the most severe first; or deal with one."""
    if acknowledge and dismiss:
        raise InvalidInput("give --acknowledge or --dismiss, not both")
    with open_node(db) as node:
        if uuid := acknowledge or dismiss:
            handled = (node.insights.acknowledge if acknowledge else node.insights.dismiss)(uuid, operator(node))
            return say_json(handled) if as_json else say(_card(handled))
        current = node.insights.current(dismissed)
    return say_json(current) if as_json else say("\n".join(map(_card, current)) or "Nothing needs attention.")


def _card(insight: Insight) -> str:
    cited = phrase(
        *(source[:8] for source in insight.sources[:SOURCES_SHOWN]), insight.sources[SOURCES_SHOWN:] and "..."
    )
    marks = phrase(
        insight.severity.upper(),
        insight.origin == "model" and "from a model",
        insight.handled_by and f"{insight.state} by {insight.handled_by}",
        separator=", ",
    )
    return phrase(f"{insight.insight_uuid[:8]}  {marks}", insight.text, cited and f"Records: {cited}", separator="\n  ")
