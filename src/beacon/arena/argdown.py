"""The trees in Argdown, the text format for argument maps (argdown.org)."""

import json
import re
from collections.abc import Iterator

from beacon.arena.observations import tidied
from beacon.arena.trees import Position, Tree
from beacon.arena.world import WorldModel

# Besides markup: comments, shortcodes such as `.A.` and `:love:`, and what would begin a list or a relation.
_SPECIAL = re.compile(r"[\\\[\]<>{}()#@*_+~=|]|/(?=[/*])|[.:](?=\S)|^[-\d]|-(?=[->])")


def to_argdown(model: WorldModel) -> str:
    """A statement for each claim, with its stakes as arguments. Struck ones are left out."""
    head = f"===\ntitle: {json.dumps(tidied(model.name).replace('=', '-'), ensure_ascii=False)}\n==="
    return "\n\n".join([head, *("\n".join(_lines(tree, model)) for tree in model.trees)]) + "\n"


def _lines(tree: Tree, model: WorldModel) -> Iterator[str]:
    facts: dict[str, object] = {"score": round(tree.score, 4), "rule": tree.rule}
    if tree.id in model.agents:
        facts["allocation"] = round(model.agents.get(tree.id).allocation, 4)
    yield f"[{_title(tree.id)}]: {_text(tree.root_value)} {json.dumps(facts)}"
    # For each node, the side and the indent of the nearest one at or above it that is shown.
    shown: dict[str | None, tuple[Position, int]] = {tree.root_node.id: (Position.PRO, 0)}
    for node, side, depth in tree.root_node.walk():
        if not depth:
            continue
        above, indent = shown[node.id] = shown[node.parent_id]
        if node.ruling != "struck":
            shown[node.id] = side, indent + 1
            judges = ", ".join(dict.fromkeys(stake.judge for stake in node.stakes))
            facts = {"weight": round(node.weight, 4), "judge": judges} | ({"flipped": True} if node.ruling else {})
            relation = "  " * (indent + 1) + ("+" if side == above else "-")
            yield f"{relation} <{_title(node.id)}>: {_text(node.content)} {json.dumps(facts)}"


def _title(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip()


def _text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", tidied(text))
