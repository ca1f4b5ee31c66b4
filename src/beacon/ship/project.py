"""A repository that Beacon ships for: puts the parts together for `init`, `plan` and `start`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from urllib.parse import urlsplit

from beacon.core.console import note
from beacon.core.errors import Conflict, InvalidInput
from beacon.core.extras import require
from beacon.core.models.model import Model
from beacon.ship import labels
from beacon.ship.agents.crew import Crew
from beacon.ship.agents.roster import Roster
from beacon.ship.backlog import Backlog
from beacon.ship.classes import Classifier
from beacon.ship.config import load_config
from beacon.ship.context import Context
from beacon.ship.discord import Discord
from beacon.ship.events import Queue
from beacon.ship.folder import Folder
from beacon.ship.forges.forge import Forge
from beacon.ship.forges.site import find_site
from beacon.ship.git import Repository
from beacon.ship.orchestrator import Orchestrator
from beacon.ship.settings import ShipSettings, guest_environment
from beacon.ship.state import Plan, State, load_state, save_state
from beacon.ship.stored import save
from beacon.ship.tmux import Tmux
from beacon.ship.views import summary_lines


class Project:
    """Making one checks the configuration, and changes nothing."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.settings = ShipSettings.load()
        self.config = load_config(folder)
        self.site = find_site(folder.root, self.config)
        self.roster = Roster(self.config, folder)

    def write_files(self) -> None:
        """Write a configuration of what was detected, and an empty state. Either is kept if it is there."""
        folder, site = self.folder, self.site
        folder.create()
        if not folder.config.exists():
            found = {"version": self.config.version, "forge": site.kind, "forge_url": site.url, "repo": site.repo}
            save(folder.config, found | self.config.model_dump(include={"test_command", "require_ci", "auto_merge"}))
        if not folder.state.exists() and not folder.orchestrator():
            with folder.in_charge():
                save_state(folder, State(repo=site.repo, tools=self.roster.tools()))
        Queue(folder).repair()

    async def create_labels(self) -> None:
        async with self._forge(self.site.token(self.settings)) as (forge, _):
            await forge.create_labels(labels.colours(self.config.ready_label))

    async def plan(self) -> Plan:
        state = load_state(self.folder)
        async with self._forge(self.site.token(self.settings)) as (forge, _), self._backlog(forge, state) as backlog:
            await backlog.preview()
        return state.plan

    async def run(self, until_idle: bool = False, tmux: bool = False) -> None:
        """Orchestrate until cancelled. All that can be checked is, before anything changes."""
        config, folder, site = self.config, self.folder, self.site
        token, discord_token = site.token(self.settings), self._discord_token()
        self.roster.check()
        if config.memory:
            require("memory", "`memory: true`", "mcp", "tree_sitter")
        # An agent whose workspace has lost its `.git` must not find the user's checkout instead.
        guest = guest_environment((token, discord_token)) | {"GIT_CEILING_DIRECTORIES": str(folder.path)}
        windows = Tmux(guest) if tmux or config.tmux else None
        async with AsyncExitStack() as stack:
            forge, base = await stack.enter_async_context(self._forge(token))
            stack.enter_context(folder.in_charge())
            state = self._state()
            repository = Repository(folder, base, guest, site.git_credentials(token))
            await repository.fetch()
            await forge.create_labels(labels.colours(config.ready_label))
            queue = Queue(folder)
            queue.repair()
            discord = await stack.enter_async_context(self._discord(discord_token, state))

            def redact(text: str) -> str:
                for secret in filter(None, (token, discord_token)):
                    text = text.replace(secret, "[token]")
                return text

            def tell(text: str) -> None:
                note(redact(text))
                if discord:
                    discord.notify(redact(text))

            backlog = await stack.enter_async_context(self._backlog(forge, state))
            crew = Crew(self.roster, config, folder, guest)
            self._warn(token)
            context = Context(
                config, folder, state, queue, forge, repository, backlog, self.roster, crew, windows, tell, redact
            )
            await Orchestrator(context).run(until_idle)

    def _state(self) -> State:
        state = load_state(self.folder, repair=True)
        if state.issues and state.repo and state.repo.lower() != self.site.repo.lower():
            raise Conflict(
                f"{self.folder.state} is about {state.repo}, not {self.site.repo}: delete it to start afresh"
            )
        state.repo = self.site.repo
        state.begin_session()
        return state

    def _warn(self, token: str) -> None:
        for warning in self.roster.unusable():
            note(warning)
        if not self.config.test_command:
            note("No test command was found, so Beacon runs no tests: set test_command in .beacon/config.json.")
        if token in self.site.remote or urlsplit(self.site.remote).password:
            note("The address of origin holds a credential, which agents can read: Beacon does not need it there.")

    def _discord_token(self) -> str:
        if not (self.config.discord_channel_id or self.config.discord_webhook_channel_id):
            return ""
        token = self.settings.discord_token.get_secret_value().strip() if self.settings.discord_token else ""
        if not (token and token.isascii() and token.isprintable()):
            raise InvalidInput("a Discord channel is configured: set BEACON_DISCORD_TOKEN to the bot's token")
        return token

    @asynccontextmanager
    async def _forge(self, token: str) -> AsyncIterator[tuple[Forge, str]]:
        """A forge that has answered, and the base branch."""
        async with self.site.forge(token, self.config) as forge:
            default = await forge.default_branch()
            yield forge, self.config.base_branch or default

    @asynccontextmanager
    async def _backlog(self, forge: Forge, state: State) -> AsyncIterator[Backlog]:
        with Model(self.settings) if self.settings.names_a_model else nullcontext() as model:
            yield Backlog(forge, self.config, state, self.roster, Classifier(model))

    @asynccontextmanager
    async def _discord(self, token: str, state: State) -> AsyncIterator[Discord | None]:
        if not token:
            yield None
            return
        discord = Discord(
            *(str(self.settings.discord_url), token, self.config, self.folder, self.site.repo),
            status=lambda: "\n".join(summary_lines(state, running=True)),
        )
        await discord.round()  # A `pause` that was sent meanwhile comes before any dispatch.
        task = asyncio.create_task(discord.run())
        try:
            yield discord
        finally:
            task.cancel()
            await asyncio.wait([task])
