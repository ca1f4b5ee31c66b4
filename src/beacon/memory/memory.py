"""All workspaces of one process. The server and the commands are thin shells around this."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from beacon.core.errors import BeaconError, InvalidInput, TooLarge
from beacon.core.text import without_surrogates
from beacon.memory.answer import Answer, Question, checked
from beacon.memory.index.meaning import LocalModel
from beacon.memory.index.ranking import Hit
from beacon.memory.recall.meter import MeteredModel
from beacon.memory.recall.window import Window
from beacon.memory.reports import Cleared, Config, Stats
from beacon.memory.settings import MemorySettings
from beacon.memory.workspace import Workspace, root_of

INDEXES_IN_RAM = 3
WORKSPACES_OPEN = 16
"""Each holds about ten files open, and agents make a work tree for every task."""
MOST_NOTICED = 1000
TICK_S = 0.5
EMBEDDING_SLICE_S = 2.0

log = logging.getLogger(__name__)


class Memory:
    """`cwd` is always an absolute path, of any folder in a workspace. Keywords are settings.

    with Memory() as memory:
        print(memory.ask("Where are retries handled?", "/path/to/repository"))

    A large workspace is indexed by several processes, so a script needs its `if __name__ == "__main__"`.
    """

    def __init__(self, **flags: Any) -> None:
        self._flags = flags
        self._started = time.monotonic()
        self._lock = threading.Lock()
        self._workspaces: dict[Path, Workspace] = {}
        """The one used last comes last."""
        self._models: list[MeteredModel] = []
        """A reload closes none, since a question may still be using it."""
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._configure(MemorySettings.load(**flags))
        self.embedder = LocalModel(self.settings.models if self.settings.memory_embeddings else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def uptime_s(self) -> int:
        """Whole seconds since it was made."""
        return int(time.monotonic() - self._started)

    def ask(
        self, question: str, cwd: str, timeout: float = 0, max_answer_tokens: int = 0, *, use_model: bool = True
    ) -> Answer:
        """Answer from the files as they are now. A budget of 0 is the default."""
        asked = Question.of(question, timeout, max_answer_tokens, self.settings)
        return self._workspace(cwd).ask(asked, self._model if use_model else None, self.settings)

    def search(self, query: str, cwd: str, k: int = 10) -> list[Hit]:
        """The best passage of each of the `k` best files."""
        if k < 1:
            raise InvalidInput("a search needs a k of 1 or more")
        query, workspace = checked(query), self._workspace(cwd)
        return workspace.index.refresh().search(query, k)

    def notify(self, cwd: str, kind: str, paths: Collection[str], shown: Collection[str]) -> int:
        """Note that the calling agent read or changed files. `shown` are for the model to see."""
        if len({*paths, *shown}) > MOST_NOTICED:
            raise TooLarge(f"a notice names over {MOST_NOTICED:,} files: send several")
        workspace, folder = self._workspace(cwd), Path(cwd).expanduser()
        used = {str(folder / path): path in shown for path in (*paths, *shown)}
        return workspace.notify(kind, used, self.settings)

    def stats(self, cwd: str) -> Stats:
        """What a workspace remembers, and what that has cost."""
        workspace, config = self._workspace(cwd), self.config()
        return Stats(
            cwd=without_surrogates(str(workspace.tree.root)),
            model=config.model,
            endpoint=config.base_url,
            metered=config.metered,
            auth=config.auth,
            concurrency=self.settings.memory_concurrency,
            uptime_seconds=self.uptime_s,
            **dict(workspace.stats(self.settings)),
        )

    def config(self) -> Config:
        """The model in use, without its key."""
        endpoint = self._model.model.endpoint if self._model else None
        return Config(
            provider=endpoint.provider if endpoint else None,
            model=endpoint.model if endpoint else None,
            base_url=endpoint.url if endpoint else None,
            auth="api-key" if endpoint and endpoint.key else "none",
            metered=bool(self._model and self._model.metered),
            passive_ingestion=self.settings.memory_passive_ingestion,
        )

    def clear(self, cwd: str | None) -> Cleared:
        """Forget what was learned of one workspace, or with `None` of all. Indexes and settings stay."""
        if cwd is not None:
            workspace = self._workspace(cwd)
            root = without_surrogates(str(workspace.tree.root))
            return Cleared(scope="workspace", cwd=root, cleared=int(workspace.recall.forget()))
        cleared = sum(workspace.recall.forget() for workspace in self._loaded())
        for path in self.settings.data.glob("*.window.db"):
            with closing(Window(path)) as window:
                cleared += window.clear()
        return Cleared(scope="all", cleared=cleared)

    def reload(self) -> None:
        """Read the settings again. If they are bad, the old ones stay."""
        self._configure(MemorySettings.load(**self._flags))

    def start(self) -> None:
        """Begin a server's background work: filling in embeddings, and keeping prompt caches warm."""
        for chore in (self._embed, self._keep_warm):
            self._threads.append(threading.Thread(target=self._repeat, args=(chore,), daemon=True))
            self._threads[-1].start()

    def close(self) -> None:
        """Stop the background work and the model's requests, and close the databases."""
        self._stopping.set()
        for model in self._models:
            model.model.close()
        for thread in self._threads:
            thread.join()
        for workspace in self._loaded():
            workspace.close()

    def _configure(self, settings: MemorySettings) -> None:
        self.settings, self._model = settings, MeteredModel(settings) if settings.names_a_model else None
        self._models += [self._model] if self._model else []

    def _workspace(self, cwd: str) -> Workspace:
        root = root_of(cwd, self.settings)
        with self._lock:
            workspace = self._workspaces.pop(root, None) or Workspace(root, self.settings, self.embedder)
            self._workspaces[root] = workspace
            for idle in list(self._workspaces.values())[:-INDEXES_IN_RAM]:
                idle.index.unload()
            for oldest in list(self._workspaces)[:-WORKSPACES_OPEN]:
                if not self._workspaces[oldest].queue:
                    del self._workspaces[oldest]
        return workspace

    def _loaded(self) -> list[Workspace]:
        with self._lock:
            return list(reversed(self._workspaces.values()))

    def _repeat(self, chore: Callable[[Workspace], bool]) -> None:
        """Do a chore for the workspaces, the latest first. It says whether it has more to do at once."""
        pause = TICK_S
        while not self._stopping.wait(pause):
            try:
                pause = 0 if any(map(chore, self._loaded())) else TICK_S
            except BeaconError as error:
                log.warning("%s", error)
                pause = 60

    def _embed(self, workspace: Workspace) -> bool:
        return workspace.index.embed(seconds=EMBEDDING_SLICE_S) > 0

    def _keep_warm(self, workspace: Workspace) -> bool:
        if self._model and self.settings.memory_keep_warm:
            workspace.recall.keep_warm(self._model, self.settings)
        return False


def workspace_of(memory: Memory, cwd: str) -> Workspace:
    """The workspace that holds a folder. It is no method, since its parts are not in the Python API."""
    return memory._workspace(cwd)
