"""The stored profiles, and all that the commands and the routes do to them."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Self

from anyio.from_thread import start_blocking_portal

from beacon.arena.allocation import Update
from beacon.arena.cache import Cache
from beacon.arena.debate import Arena, DebateResult, Progress, hear
from beacon.arena.history import EPOCHS_TO_CONVERGE, TrainConfig, TrainHistory
from beacon.arena.judges import configured_judge
from beacon.arena.judges.base import Claim
from beacon.arena.loggers import Logger
from beacon.arena.observations import Observation
from beacon.arena.settings import ArenaSettings
from beacon.arena.storage import FirestoreAdapter, JSONAdapter, StorageAdapter
from beacon.arena.storage.adapter import key_of, missing
from beacon.arena.training import Trainer, read_checkpoint
from beacon.arena.trees import Rule, Tree, TreeStore
from beacon.arena.world import WorldModel

DEFAULT_PROFILE = "default"
DEMO_PROFILE = "demo"


class Workspace:
    """For use from any thread, inside a `with`. The adapter runs on an event loop of its own."""

    def __init__(self, settings: ArenaSettings, progress: Progress | None = None) -> None:
        self.settings = settings
        self._progress = progress
        self._judge = configured_judge(settings)
        self._storage: StorageAdapter = (
            FirestoreAdapter.connect(settings.arena_firestore_project)
            if settings.arena_storage == "firestore"
            else JSONAdapter(settings.folder)
        )
        self._closing = ExitStack()

    def __enter__(self) -> Self:
        self._portal = self._closing.enter_context(start_blocking_portal())
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    def names(self) -> list[str]:
        """The profiles."""
        return self._portal.call(self._storage.list_world_models)

    def chosen(self, or_demo: bool = True) -> str:
        """The profile that the settings name, else the only one, else the default. The demo counts only alone."""
        if self.settings.arena_profile:
            return self.settings.arena_profile
        names = self.names()
        if DEMO_PROFILE in names and not (or_demo and len(names) == 1):
            names.remove(DEMO_PROFILE)
        return names[0] if len(names) == 1 else DEFAULT_PROFILE

    def load(self, name: str) -> WorldModel:
        """A profile, to read."""
        if model := self._portal.call(self._storage.load_world_model, name):
            return model
        raise missing(name)

    @contextmanager
    def editing(self, name: str, new: WorldModel | None = None) -> Iterator[WorldModel]:
        """A profile, or else `new`, which is saved unless the block fails."""
        with self._portal.wrap_async_context_manager(self._storage.editing(name, new)) as model:
            yield model

    def delete(self, name: str) -> None:
        """Delete a profile, with its cached judgements and its checkpoint."""
        if not self._portal.call(self._storage.delete_world_model, name):
            raise missing(name)
        shutil.rmtree(self.work_dir(name), ignore_errors=True)

    def forget(self, model: WorldModel, observation: Observation) -> None:
        """Take an observation out of a profile that is being edited, and out of its cache."""
        model.forget(observation.id)
        with closing(Cache(self.work_dir(model.id))) as cache:
            cache.forget(observation.digest)

    def work_dir(self, name: str) -> Path:
        """Where a profile's cached judgements and its checkpoint are."""
        return self.settings.folder / "work" / key_of(name)

    def debate(self, name: str, rounds: int, learning_rate: float, rule: Rule | None, update: Update) -> DebateResult:
        """Hold a debate, starting from the allocations as they are."""
        with self.editing(name) as model:
            arena = self._arena(model, rule)
            trees, result = arena.run_full_debate(
                model.observations, model.agents, rounds, learning_rate, update=update
            )
            _adopt(model, trees, None)
        return result

    def train(
        self, name: str, config: TrainConfig, rule: Rule | None, loggers: Sequence[Logger] = (), resume: bool = False
    ) -> TrainHistory:
        """Train from the allocations before any debate, which have seen nothing of what is held out."""
        checkpoint = self.work_dir(name) / "checkpoint.json"
        with self.editing(name) as model:
            usual = TrainConfig(max_epochs=EPOCHS_TO_CONVERGE)
            if resume:
                earlier = read_checkpoint(checkpoint)
                usual, rule = earlier.config, rule or earlier.rule
            config = usual.model_copy(update=config.model_dump(exclude_unset=True))
            trainer = Trainer(config, self._arena(model, rule), checkpoint)
            model.agents.reset()
            trees, history = trainer.train(model.observations, model.agents, loggers, resume=resume)
            _adopt(model, trees, history)
        return history

    def stake(
        self, model: WorldModel, tree: Tree, observations: Sequence[Observation], anchor_threshold: float
    ) -> Tree:
        """Grow a tree afresh from these observations and those that it holds."""
        ids = {observation.id for observation in observations}
        ids |= {each for node in tree.all_nodes() for each in (node.observation_id, *node.repeats) if each}
        cues = tuple(model.agents.get(tree.id).cues) if tree.id in model.agents else ()
        claim = Claim(tree.id, tree.root_value, cues=cues)
        evidence = hear(self._arena(model, tree.rule), [each for each in model.observations if each.id in ids], [claim])
        grown = Tree(tree.root_value, tree.description, id=tree.id, tendency=tree.tendency, rule=tree.rule)
        evidence.grow(grown, 0, anchor_threshold)
        model.trees.add(grown)
        return grown

    def _arena(self, model: WorldModel, rule: Rule | None) -> Arena:
        """With no rule, by that of the last debate."""
        rule = rule or next((tree.rule for tree in model.trees if tree.tendency), "plain")
        work_dir = self.work_dir(model.id)
        return Arena(self._judge, rule=rule, work_dir=work_dir, settings=self.settings, progress=self._progress)


def _adopt(model: WorldModel, trees: TreeStore, history: TrainHistory | None) -> None:
    """The tendencies' trees are replaced, and those that the user made stay."""
    model.trees = TreeStore([*trees, *(tree for tree in model.trees if tree.tendency is None)])
    model.history = history
