"""Against a stand-in that lists and takes messages as Discord's documentation says."""

import json

import pytest

from beacon.ship.config import Config
from beacon.ship.discord import Discord
from beacon.ship.events import Queue
from beacon.ship.folder import Folder
from tests.loopback import Loopback
from tests.support import eventually

SETTINGS = {"discord_channel_id": 1, "discord_allowed_users": [42]}


class Channel(Loopback):
    def __init__(self):
        super().__init__()
        self.messages, self.posts, self.interruptions = [], [], []

    def say(self, content="", user="42", **more):
        self.messages.append({"id": str(len(self.messages) + 1), "content": content, "author": {"id": user}, **more})

    def hook(self, title, **more):
        self.say(user="7", webhook_id="7", embeds=[{"title": title, **more}])

    def heard(self):
        return "\n".join(post["content"] for post in self.posts)

    def answer(self, request):
        if self.interruptions:
            return self.interruptions.pop(0)
        if (request.route, request.headers["authorization"]) != ("/channels/1/messages", "Bot secret"):
            return 401, {}, {}
        if request.body:
            self.posts.append(request.body)
            return 200, {}, {}
        limit, after = int(request.query["limit"]), request.query.get("after")
        return 200, (self.messages[int(after) :][:limit] if after else self.messages[-limit:])[::-1], {}


@pytest.fixture
def channel():
    with Channel() as channel:
        yield channel


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path)
    folder.create()
    return folder


@pytest.fixture
def connect(channel, folder):
    return lambda: Discord(channel.url, "secret", Config(**SETTINGS), folder, "dev/app", lambda: "All is well")


def queued(folder):
    return [(event.type, event.number, event.priority) for event in Queue(folder).pending()]


@pytest.mark.anyio
async def test_commands_come_from_allowed_users_oldest_first_and_are_never_replayed(channel, folder, connect):
    channel.say("skip #1")
    await connect().round()
    channel.say("pause", user="666")
    for text in ["Work On 7", *["chatter, then pause"] * 120, "SKIP #8", "pause", "resume", " status "]:
        channel.say(text)
    for _ in range(2):
        await connect().round()
    assert queued(folder) == [("force_dispatch", 7, 1), ("skip", 8, 1), ("pause", None, 1), ("resume", None, 1)]
    assert (channel.heard().count("Understood"), channel.heard().count("All is well")) == (4, 1)


@pytest.mark.anyio
async def test_the_mark_of_the_shell_script_beacon_is_honoured(channel, folder, connect):
    channel.say("skip 1")
    channel.say("skip 2")
    folder.discord.write_text(json.dumps({"last_seen_id": "1", "last_poll": "2026-04-01T10:00:00Z"}))
    await connect().round()
    assert queued(folder) == [("skip", 2, 1)]


@pytest.mark.anyio
async def test_webhook_embeds_become_events_once(channel, folder, connect):
    discord = connect()
    await discord.round()
    for title in ["opened: #1 A", "opened: #1 A", "closed: #2 B", "reopened: #3 C"]:
        channel.hook(f"[dev/app] Issue {title}")
    channel.hook("[dev/app] Issue labeled: #4 D", description="beacon:urgent")
    channel.hook("[dev/other] Issue closed: #5 E")
    channel.say(user="666", embeds=[{"title": "[dev/app] Issue closed: #6 F"}])
    for _ in range(4):
        channel.hook("Gibberish")
    await discord.round()
    assert queued(folder) == [
        *[("closed_issue", 2, 1), ("issue_labeled", 4, 1), ("webhook_parse_failure", None, 1)],
        *[("reopened_issue", 3, 2), ("new_issue", 1, 3)],
    ]
    assert Queue(folder).pending()[0].data == {"source": "discord-webhook"}


@pytest.mark.anyio
async def test_notices_outlast_errors_fit_a_message_and_ping_nobody(channel, connect, capsys):
    discord = connect()
    for notice in ("@everyone", "a" * 3000, "last"):
        discord.notify(notice)
    channel.interruptions += [(500, {}, {}), (429, {"retry_after": 0.01}, {})]
    await discord.round()
    assert "gave 500" in capsys.readouterr().err
    await discord.round()
    assert [len(post["content"]) for post in channel.posts] == [9, 2000, 4]
    assert all(post["allowed_mentions"] == {"parse": []} for post in channel.posts)


def test_work_on_ships_an_issue_that_has_no_label(world, channel, monkeypatch):
    monkeypatch.setenv("BEACON_DISCORD_URL", channel.url)
    monkeypatch.setenv("BEACON_DISCORD_TOKEN", "secret")
    world.configure(**SETTINGS, poll_ms=100)
    number = world.issue("worker: touch a$BEACON_DISCORD_TOKEN", labels=["complexity:simple"])
    with world.running():
        eventually(world.folder.discord.exists)
        channel.say(f"work on #{number}")
        eventually(lambda: f"#{number} merged" in channel.heard())
        channel.say("status")
        eventually(lambda: "Issues: 1 merged" in channel.heard())
    assert world.files() == {"a": ""}
