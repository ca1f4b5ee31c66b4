"""A whole evaluation."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from beacon.core.errors import InvalidInput
from beacon.core.models.model import Model
from beacon.core.models.settings import ModelSettings
from beacon.core.models.turns import ModelError
from beacon.field.eval.messages import Read, load_messages, score_message
from beacon.field.eval.play import Judge, play
from beacon.field.eval.scenario import load_scenarios
from beacon.field.eval.scorecard import Scorecard
from beacon.field.forms import Fields
from beacon.field.intake.preview import preview
from beacon.field.node import Node
from beacon.field.reader.reader import Reader
from beacon.field.settings import Engine, Settings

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
        self,
        engine: Engine = "builtin",
        judge: Judge | None = None,
        progress: Callable[[int], None] = lambda done: None,
    ) -> Scorecard:
        """Score every case. The user's own database is never opened."""
        card = Scorecard(engine=engine, messages=[], scenarios=[])
        settings = settings_for(engine)
        with reading(settings) as read:
            for message in self.messages:
                card.messages.append(score_message(message, read))
                progress(len(card.messages))
        for scenario in self.scenarios:
            card.scenarios.append(play(scenario, settings, judge))
            progress(len(card.messages) + len(card.scenarios))
        return card


def settings_for(engine: Engine) -> dict[str, Any]:
    """Of the user's settings only the model's count: the labels hold for the defaults of the rest."""
    own = Settings.load().model_dump(include={*ModelSettings.model_fields, "agent_timeout_s"} - {"home"})
    return own | FIXED_SETTINGS | {"engine": engine}


def reading(settings: Mapping[str, Any]) -> AbstractContextManager[Read]:
    """The engine of these settings, reading each message by itself."""
    return _builtin() if settings["engine"] == "builtin" else _with_model(settings)


@contextmanager
def _builtin() -> Iterator[Read]:
    reader = Reader()
    yield lambda text: [(record.kind, record.fields) for record in preview(reader, text).records]


@contextmanager
def _with_model(settings: Mapping[str, Any]) -> Iterator[Read]:
    """A real node, emptied before each message so that none is read in the light of another."""
    with Model(Settings.load(**settings)) as model:
        model.connect()  # A server that is down is an error, not a bad score.
    with TemporaryDirectory() as folder, Node(Path(folder) / "eval.db", mode="demo", home=folder, **settings) as node:

        def read(text: str) -> list[tuple[str, Fields]]:
            node.log.erase()
            reply = node.ask(text)
            if (job := node.agent.jobs.get(reply.report_uuid)) and job.error:
                raise ModelError(job.error)
            questions = node.catalogue.report(reply.report_uuid).questions
            return [(r.kind, r.fields) for r in reply.records] + [(q.kind, q.fields) for q in questions]

        yield read
