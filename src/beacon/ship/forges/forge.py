"""What Beacon asks of a forge. The two REST APIs are near enough for most of it to be written once."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar
from urllib.parse import parse_qsl

from beacon.core.errors import BeaconError
from beacon.ship.forges import payloads
from beacon.ship.replies import Reply, Unreachable

T = TypeVar("T")
Json = dict[str, Any]

MAX_PAGES = 200


class ForgeError(BeaconError):
    """The forge refused."""

    def __init__(self, message: str, status: int = 502) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Issue:
    """Its labels are in lower case."""

    number: int
    title: str
    body: str = ""
    labels: frozenset[str] = frozenset()
    open: bool = True
    is_pull: bool = False


@dataclass(frozen=True)
class Pull:
    """`mergeable` is `None` while the forge is working it out."""

    number: int
    head: str
    open: bool
    merged: bool
    mergeable: bool | None


Outcome = Literal["passed", "pending", "failed"]
Stance = Literal["approved", "changes", "comment"]


@dataclass(frozen=True)
class Check:
    """One of CI's reports on a commit."""

    name: str
    outcome: Outcome
    details: str


@dataclass(frozen=True)
class Review:
    """A review by someone who may write to the repository. `text` includes its comments on lines."""

    id: int
    author: str
    verdict: Stance
    commit: str
    text: str


def words(*parts: str | None) -> str:
    """The parts that are there, as one text."""
    return " ".join(part for part in parts if part)


class Forge(ABC):
    """One repository on a forge. A call that writes can be repeated without doing its work twice."""

    PAGE_SIZE: Mapping[str, int]

    def __init__(self, url: str, repo: str) -> None:
        self.url, self.repo = url, repo

    @abstractmethod
    async def __aenter__(self) -> "Forge": ...

    @abstractmethod
    async def __aexit__(self, *exception: object) -> None: ...

    async def default_branch(self) -> str:
        """Also shows that the address, the repository and the token are right."""
        if about := await self._get("", payloads.Repository):
            return about.default_branch
        raise ForgeError(f"{self.url} does not know {self.repo}: check forge, forge_url, repo and the token", 404)

    async def issues(self, label: str, state: Literal["open", "all"] = "open") -> list[Issue]:
        """The issues with a label, without pull requests."""
        found = await self._list("/issues", payloads.Issue, state=state, **await self._label_filter(label))
        return [issue for issue in map(_issue, found) if label.lower() in issue.labels and not issue.is_pull]

    async def issue(self, number: int) -> Issue | None:
        found = await self._get(f"/issues/{number}", payloads.Issue)
        return _issue(found) if found else None

    async def close_issue(self, number: int) -> None:
        if (issue := await self.issue(number)) and issue.open:
            await self._call("PATCH", f"/issues/{number}", {"state": "closed"})

    async def comment(self, number: int, text: str) -> None:
        """Say something, unless it is the last thing that was said."""
        said = await self._list(f"/issues/{number}/comments", payloads.Comment)
        if not said or words(said[-1].body).strip() != text.strip():
            await self._call("POST", f"/issues/{number}/comments", {"body": text})

    async def create_labels(self, colours: Mapping[str, str]) -> None:
        """Make those that are missing."""
        known = {label.name.lower() for label in await self._labels()}
        for name, colour in colours.items():
            if name.lower() not in known:
                await self._call("POST", "/labels", {"name": name, "color": colour})

    async def relabel(self, number: int, add: str | None = None, remove: Collection[str] = ()) -> None:
        """Add first, so that a crash never leaves an issue without a label to be found by."""
        path = f"/issues/{number}/labels"
        if add:
            labels = (await self._call("POST", path, {"labels": [add]})).read(list[payloads.Label])
        else:
            labels = await self._list(path, payloads.Label)
        names = {label.name.lower() for label in labels}
        if add and add.lower() not in names:
            raise ForgeError(f"{self.repo} has no label {add}: `beacon ship init` makes it", 404)
        for label in labels:
            if label.name.lower() in remove and label.name != add:
                await self._call("DELETE", f"{path}/{self._label_key(label)}", tolerate=(404,))

    async def pull(self, number: int) -> Pull:
        return pull_of((await self._call("GET", f"/pulls/{number}")).read(payloads.Pull))

    async def open_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        """Open a pull request, or return the one that is open for this branch."""
        try:
            made = await self._call("POST", "/pulls", {"head": branch, "base": base, "title": title, "body": body})
        except ForgeError as error:
            if error.status in (409, 422) and (pull := await self.find_pull(branch, base)) and pull.open:
                return pull
            raise
        return pull_of(made.read(payloads.Pull))

    @abstractmethod
    async def find_pull(self, branch: str, base: str) -> Pull | None:
        """The branch's open pull request, or else its latest."""

    @abstractmethod
    async def checks(self, commit: str) -> list[Check]:
        """The latest report of each check. No report at all is an empty list, which is not a pass."""

    @abstractmethod
    async def reviews(self, number: int) -> list[Review]:
        """Oldest first. What strangers write is left out, since it would steer an agent."""

    @abstractmethod
    async def merge(self, number: int, commit: str, title: str) -> None:
        """Squash-merge, if the head is still this commit. A refusal is a `ForgeError`."""

    @abstractmethod
    async def delete_branch(self, branch: str) -> None: ...

    @abstractmethod
    async def _send(self, method: str, path: str, query: Mapping[str, Any], body: Json | None) -> Reply: ...

    @abstractmethod
    def _label_key(self, label: payloads.Label) -> str:
        """How an address names a label."""

    async def _labels(self) -> list[payloads.Label]:
        return await self._list("/labels", payloads.Label)

    async def _label_filter(self, label: str) -> dict[str, str]:
        return {"labels": label}

    async def _review(self, number: int, found: payloads.Review, author: str, verdict: Stance) -> Review:
        comments = await self._list(f"/pulls/{number}/reviews/{found.id}/comments", payloads.LineComment)
        lines = [found.body, *(f"{c.path}, at:\n{words(c.diff_hunk)[-300:]}\n{words(c.body)}" for c in comments)]
        return Review(found.id, author, verdict, words(found.commit_id), "\n\n".join(filter(None, lines)))

    async def _get(self, path: str, shape: type[T]) -> T | None:
        """What is there, or `None`."""
        reply = await self._call("GET", path, tolerate=(404, 410))
        return reply.read(shape) if reply.status < 400 else None

    async def _list(self, path: str, shape: type[T], key: str | None = None, **query: Any) -> list[T]:
        """Every page of a list, which may lie under `key`. Gitea writes an empty one as null."""
        items: list[T] = []
        page: Any = list[shape] | None  # type: ignore[valid-type]
        query = {**self.PAGE_SIZE, **query}
        for _ in range(MAX_PAGES):
            reply = await self._call("GET", path, query=query)
            items += reply.read(page, key) or []
            if not reply.next_page:
                return items
            # Only the query is followed: the token goes to no address but the configured one.
            query = dict(parse_qsl(reply.next_page.partition("?")[2]))
        raise ForgeError(f"{self.repo}{path} at {self.url} has more than the limit of {MAX_PAGES} pages")

    async def _call(
        self,
        method: str,
        path: str,
        body: Json | None = None,
        query: Mapping[str, Any] | None = None,
        tolerate: Collection[int] = (),
    ) -> Reply:
        reply = await self._send(method, f"/repos/{self.repo}{path}", query or {}, body)
        if reply.status < 300 or reply.status in tolerate:
            return reply
        said = reply.body.get("message") if isinstance(reply.body, dict) else None
        message = f"{self.url} answered {reply.status} to {method} {self.repo}{path}"
        message += f" ({said!s:.300})" if said else ""
        if reply.status >= 500 or reply.status == 429:
            raise Unreachable(message)
        remedy = ": check the token and its permissions" if reply.status in (401, 403) else ""
        raise ForgeError(message + remedy, reply.status)


def pull_of(found: payloads.Pull) -> Pull:
    """In Beacon's terms."""
    merged = bool(found.merged or found.merged_at)
    return Pull(found.number, found.head.sha, found.state == "open", merged, found.mergeable)


def _issue(found: payloads.Issue) -> Issue:
    return Issue(
        found.number,
        found.title,
        words(found.body).replace("\r\n", "\n"),
        frozenset(label.name.lower() for label in found.labels or ()),
        open=found.state == "open",
        is_pull=bool(found.pull_request),
    )
