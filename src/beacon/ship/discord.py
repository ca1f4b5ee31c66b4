"""Discord: notices out; commands and the webhook's events in."""

import asyncio
import re
import time
from collections import deque
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import httpx2
from pydantic import AwareDatetime, BaseModel, Field, PlainSerializer

from beacon.core.console import note
from beacon.core.network import may_use_proxy
from beacon.ship import labels
from beacon.ship.config import Config
from beacon.ship.events import Queue
from beacon.ship.folder import Folder
from beacon.ship.replies import Reply, Unreachable, reply_of
from beacon.ship.shapes import ISSUE_NUMBER
from beacon.ship.stored import Versioned, load, now, save

_EPOCH_MS = 1_420_070_400_000
_MESSAGE_LIMIT = 2000
_PAGE = 100
_REPEAT_S = 300
_COMMAND = re.compile(r"(?P<word>work on|skip) #?(?P<number>[1-9]\d{0,8})|(?P<bare>pause|resume|status)")
_EMBED = re.compile(
    rf"\[(?P<repo>[^\]:]++)[^\]]*+\]\s*(?:Issue (?P<action>\w+):? #(?P<number>{ISSUE_NUMBER})\b)?", re.I
)
_WEBHOOK_EVENTS: Mapping[str, tuple[str, int]] = {
    "closed": ("closed_issue", 1),
    "reopened": ("reopened_issue", 2),
    "edited": ("issue_edited", 2),
    "opened": ("new_issue", 3),
    "labeled": ("issue_labeled", 3),
}

_Id = Annotated[int, Field(ge=0, lt=1 << 64), PlainSerializer(str)]
"""Written as text, since `jq` would round such a number."""


class _Limit(BaseModel):
    retry_after: float = Field(ge=0)


class _Author(BaseModel):
    id: str
    bot: bool = False


class _Embed(BaseModel):
    title: str = ""
    description: str = ""


class _Message(BaseModel):
    id: _Id
    author: _Author
    content: str = ""
    webhook_id: str | None = None
    embeds: list[_Embed] = []


class _Seen(Versioned):
    """The last message read in each channel. Older files have one id, or a time, in place of that."""

    channels: dict[str, _Id] = {}
    last_seen_id: _Id | None = None
    command_channel: AwareDatetime | None = None
    last_poll: AwareDatetime | None = None


class Discord:
    """Its failures are reported, and stop nothing else."""

    def __init__(self, url: str, token: str, config: Config, folder: Folder, repo: str, status: Callable[[], str]):
        self._client = httpx2.AsyncClient(
            base_url=url, headers={"Authorization": f"Bot {token}"}, timeout=10, trust_env=may_use_proxy(url)
        )
        self._config, self._path, self._repo, self._status = config, folder.discord, repo, status
        self._queue = Queue(folder)
        self._seen = load(self._path, _Seen, repair=True) or _Seen()
        self._notices: deque[str] = deque(maxlen=200)
        self._recent: dict[tuple[str, int], float] = {}
        self._unreadable = 0
        self._last_error = ""

    def notify(self, text: str) -> None:
        """Say this with the next round."""
        self._notices.append(text)

    async def run(self) -> None:
        """Until it is cancelled."""
        try:
            while True:
                await self.round()
                await asyncio.sleep(self._config.poll_ms / 1000)
        finally:
            await self.round(listen=False)
            await self._client.aclose()

    async def round(self, listen: bool = True) -> None:
        """Read what is new, oldest first, and send the answers and notices."""
        commands, webhooks = self._config.discord_channel_id, self._config.discord_webhook_channel_id
        try:
            for channel in filter(None, dict.fromkeys((commands, webhooks)) if listen else ()):
                await self._read(channel)
            while commands and self._notices:
                await self._say(commands)
        except Unreachable as error:
            if str(error) != self._last_error:
                note(f"Discord: {error}")
            self._last_error = str(error)
        else:
            self._last_error = ""

    async def _read(self, channel: str) -> None:
        after = self._seen.channels.get(channel, self._older_mark(channel))
        if after is None:
            # What was said before Beacon first listened is history.
            latest = await self._messages(channel, limit=1)
            return self._mark(channel, latest[-1].id if latest else 0)
        while messages := [one for one in await self._messages(channel, limit=_PAGE, after=after) if one.id > after]:
            for message in messages:
                self._mark(channel, message.id)  # First, so that no crash can have it obeyed twice.
                if message.webhook_id:
                    for embed in message.embeds:
                        self._relay(embed)
                elif channel == self._config.discord_channel_id:
                    self._obey(message)
            if len(messages) < _PAGE:
                break
            after = messages[-1].id
        return None

    def _obey(self, message: _Message) -> None:
        command = _COMMAND.fullmatch(" ".join(message.content.lower().split()))
        if not command or message.author.bot or message.author.id not in self._config.discord_allowed_users:
            return
        if command["bare"] == "status":
            self.notify(self._status())
        else:
            kind = command["bare"] or {"work on": "force_dispatch", "skip": "skip"}[command["word"]]
            self._queue.put(kind, int(command["number"] or 0), source="discord", user=message.author.id)
            self.notify(f"Understood: {command[0]}")

    def _relay(self, embed: _Embed) -> None:
        """An embed is only ever a reason to look at the forge, so a forged one can do no harm."""
        found = _EMBED.match(embed.title)
        self._unreadable = 0 if found else self._unreadable + 1
        if self._unreadable == 4:
            self._queue.put("webhook_parse_failure", source="discord-webhook")
        action = (found["action"] or "").lower() if found and found["repo"].lower() == self._repo.lower() else ""
        if not found or action not in _WEBHOOK_EVENTS:
            return
        (kind, priority), number = _WEBHOOK_EVENTS[action], int(found["number"])
        if action == "labeled" and re.search(f"{labels.BLOCKED}|{labels.URGENT}", embed.title + embed.description):
            priority = 1
        self._recent = {key: at for key, at in self._recent.items() if time.monotonic() - at < _REPEAT_S}
        if (kind, number) not in self._recent:
            self._recent[kind, number] = time.monotonic()
            self._queue.put(kind, number, priority, source="discord-webhook")

    async def _say(self, channel: str) -> None:
        """Send as many notices as fit one message."""
        lines: list[str] = []
        for notice in self._notices:
            if lines and len("\n".join([*lines, notice])) > _MESSAGE_LIMIT:
                break
            lines.append(notice[:_MESSAGE_LIMIT])
        await self._request("POST", channel, json={"content": "\n".join(lines), "allowed_mentions": {"parse": []}})
        for _ in lines:
            self._notices.popleft()

    def _older_mark(self, channel: str) -> int | None:
        seen = self._seen
        if seen.channels or channel != self._config.discord_channel_id:
            return None
        if seen.command_channel and not seen.last_seen_id:
            return max(int(seen.command_channel.timestamp() * 1000) - _EPOCH_MS, 0) << 22  # Ids begin with a time.
        return seen.last_seen_id or None

    def _mark(self, channel: str, message: int) -> None:
        self._seen.channels[channel], self._seen.last_poll = message, now()
        save(self._path, self._seen)

    async def _messages(self, channel: str, **query: int) -> list[_Message]:
        reply = await self._request("GET", channel, params=query)
        return sorted(reply.read(list[_Message]), key=lambda message: message.id)

    async def _request(self, method: str, channel: str, **options: Any) -> Reply:
        reply = await self._send(method, channel, **options)
        if reply.status == 429:
            await asyncio.sleep(min(reply.read(_Limit).retry_after, 60))
            reply = await self._send(method, channel, **options)
        if reply.status >= 300:
            raise Unreachable(f"channel {channel} gave {reply.status}: check the bot's token and permissions")
        return reply

    async def _send(self, method: str, channel: str, **options: Any) -> Reply:
        try:
            async with self._client.stream(method, f"/channels/{channel}/messages", **options) as response:
                return await reply_of(response)
        except httpx2.HTTPError as error:
            raise Unreachable(f"it cannot be reached ({error!r})") from None
