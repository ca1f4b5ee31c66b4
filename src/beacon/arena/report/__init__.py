"""One HTML file that needs nothing else: allocations, their curves, and trees to fold and contest."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

import jinja2

from beacon.arena.report.charts import chart
from beacon.arena.trees import Place, Tree
from beacon.arena.views import CAUTION, Profile
from beacon.arena.world import WorldModel

# Okabe and Ito's colours, which most people can tell apart, with the yellow darkened. Past seven, lines are dashed.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#8a8400", "#56b4e9")


class Row(NamedTuple):
    """A stake in reading order, with how many lists end after it."""

    place: Place
    closes: int


def render(model: WorldModel, served: bool = False) -> str:
    """The report. A `served` one sends rulings to the server, and a file only shows what they would do."""
    profile, history = Profile.of(model), model.history
    charts = []
    if history and history.metrics:
        epochs = [("0", history.initial), *((str(each.epoch), each.allocations) for each in history.metrics)]
        charts.append(chart("Through training", "epoch", epochs))
    if len(profile.timeline) > 1:
        charts.append(chart("Over time", "", [(each.name, each.allocations) for each in profile.timeline]))
    return _page(
        "report.html",
        title=model.name,
        model=model,
        profile=profile,
        agents=sorted(model.agents, key=lambda agent: -agent.allocation),
        colours={name: COLOURS[number % len(COLOURS)] for number, name in enumerate(profile.agents)},
        dashed=list(profile.agents)[len(COLOURS) :],
        charts=charts,
        trees=sorted(model.trees, key=lambda tree: (tree.tendency is None, -tree.backing)),
        rows=_rows,
        served=served,
    )


def index(names: Sequence[str]) -> str:
    """A page of links to the profiles' reports."""
    return _page("index.html", title="Profiles", names=names)


def _rows(tree: Tree) -> Iterator[Row]:
    places = [*tree.root_node.walk()][1:]
    for place, following in pairwise([*places, None]):
        if place:
            yield Row(place, place.depth - (following.depth if following else 1))


def _page(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["percent"] = "{:.0%}".format
    script = (files(__name__) / "report.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template(template).render(values, script=script, script_digest=digest, caution=CAUTION)
