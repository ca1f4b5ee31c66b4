"""A whole evaluation."""

from collections.abc import Callable, Collection

from beacon.core.errors import InvalidInput
from beacon.field.eval.messages import Engine, load_messages, score_message
from beacon.field.eval.play import Judge, play
from beacon.field.eval.scenario import load_scenarios
from beacon.field.eval.scorecard import Scorecard
from beacon.field.intake.preview import preview
from beacon.field.reader.reader import Reader

# The labels hold for these, whatever this node is set to.
FIXED_SETTINGS = {"lettering": "us", "timezone": "UTC"}


class Evaluation:
    """The corpus and the scenarios of some categories, or of all."""

    def __init__(self, categories: Collection[str] = ()) -> None:
        messages, scenarios = load_messages(), load_scenarios()
        known = {message.category for message in messages} | {scenario.category for scenario in scenarios}
        if unknown := set(categories) - known:
            raise InvalidInput(f"no category {', '.join(sorted(unknown))}: choose from {', '.join(sorted(known))}")
        self.messages = [message for message in messages if message.category in (categories or known)]
        self.scenarios = [scenario for scenario in scenarios if scenario.category in (categories or known)]

    def __len__(self) -> int:
        return len(self.messages) + len(self.scenarios)

    def run(
        self, engine: str = "builtin", judge: Judge | None = None, progress: Callable[[int], None] = lambda done: None
    ) -> Scorecard:
        """Score every case. The user's own database is never opened."""
        card, read = Scorecard(engine=engine, messages=[], scenarios=[]), _builtin()
        for message in self.messages:
            card.messages.append(score_message(message, read))
            progress(len(card.messages))
        for scenario in self.scenarios:
            card.scenarios.append(play(scenario, FIXED_SETTINGS, judge))
            progress(len(card.messages) + len(card.scenarios))
        return card


def _builtin() -> Engine:
    reader = Reader()
    return lambda text: [(record.kind, record.fields) for record in preview(reader, text).records]
