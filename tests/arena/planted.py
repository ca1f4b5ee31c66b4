"""Observations drawn from known allocations, and judges that read the answer off each one."""

import json
import random
import re
import string

from beacon.arena import Judge, Judgement, Observation, ObservationStore, Position, Tendency
from beacon.arena.judges.base import in_batches
from tests.scripted_model import ScriptedModel, says

PLANTED = dict(zip(Tendency, (0.05, 0.08, 0.35, 0.07, 0.25, 0.05, 0.15), strict=True))
JOURNAL = """\
date,context,tendency,observation
2025-01-05,work,status,Wore the medal to the office +status
2025-01-20,work,status,Framed the medal in the office hall +status -comfort
2025-02-03,work,,Gave the medal away at the office -status +meaning
2025-02-10,family,connection,Rang my sister +connection
2025-03-01,family,connection,Cooked for eleven cousins +connection
2025-03-09,family,,It rained
"""


def planted(count, allocations=PLANTED, seed=0, noise=0.1):
    """Each is labelled with its tendency. In a share of them, what the judge will see is a random one."""
    dice, names = random.Random(seed), list(allocations)
    store = ObservationStore()
    for label in dice.choices(names, list(allocations.values()), k=count):
        seen = dice.choice(names) if dice.random() < noise else label
        against = f" -{dice.choice([name for name in names if name != seen])}" if dice.random() < noise else ""
        words = " ".join("".join(dice.choices(string.ascii_lowercase, k=6)) for _ in range(6))
        store.add(Observation(content=f"{words} +{seen}{against}", label=label))
    return store


def marks(text, name):
    """The position and weight that `+name`, `-name` or `+name=0.3` in a text stand for."""
    if found := re.search(rf"([+-]){re.escape(name)}\b(?:=([\d.]+))?", text):
        return ("pro", float(found[2] or 0.8)) if found[1] == "+" else ("con", float(found[2] or 0.4))
    return None


class MarkJudge(Judge):
    name = "marks"

    def __init__(self):
        self.asked = 0

    def weigh(self, texts, claims):
        for batch in in_batches(texts, 1000):
            self.asked += len(batch) * len(claims)
            found = {text: [marks(text, claim.tendency) for claim in claims] for text in batch}
            yield {text: [it and Judgement(Position(it[0]), it[1]) for it in row] for text, row in found.items()}


class MarkModel(ScriptedModel):
    """A model server that does the same once its script is spent. A claim's last word is the name that it looks for."""

    def reply_to(self, path, body):
        if self.replies or not path.endswith("/chat/completions"):
            return super().reply_to(path, body)
        self.requests.append(request := json.loads(body))
        given, _ = json.JSONDecoder().raw_decode(
            next(it["content"] for it in request["messages"] if it["role"] == "user")
        )
        if "tendencies" in given:
            return says({"claims": [{"tendency": it, "claim": f"It is all {it}"} for it in given["tendencies"]]})
        if "text" in given:
            return says({"facts": [{"fact": it, "quote": it} for it in given["text"].split(". ")]})
        return says({"verdicts": [_verdict(*each, given["claims"]) for each in given["observations"].items()]})


def _verdict(number, text, claims):
    found = {key: marks(text, claim.split()[-1]) for key, claim in claims.items()}
    stakes = [
        {"claim": key, "position": it[0], "weight": it[1], "reasoning": "marked"} for key, it in found.items() if it
    ]
    return {"observation": number, "stakes": stakes}
