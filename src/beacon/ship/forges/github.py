"""GitHub, through githubkit, whose cache makes every read a conditional request."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import quote

import githubkit
from githubkit.cache import MemCacheStrategy
from githubkit.exception import RateLimitExceeded, RequestError, RequestFailed

from beacon.core.console import note
from beacon.ship.forges.forge import (
    Check,
    Forge,
    Json,
    Outcome,
    Pull,
    Reply,
    Review,
    Stance,
    Unreachable,
    pull_of,
    reply_of,
    words,
)

_OUTCOMES: Mapping[str | None, Outcome] = {
    "success": "passed",
    "neutral": "passed",
    "skipped": "passed",
    "pending": "pending",
    None: "pending",
}
_VERDICTS: Mapping[str, Stance] = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes",
    "COMMENTED": "comment",
}
_WRITERS = ("OWNER", "MEMBER", "COLLABORATOR")


class GitHub(Forge):
    """`url` is the API's address. Requests go one at a time, and writes `write_gap_s` apart, as GitHub asks."""

    PAGE_SIZE = {"per_page": 100}
    UNTOLD_WAIT_S = 60.0
    """The first wait after a limit that does not say how long it lasts."""

    def __init__(self, url: str, repo: str, token: str, write_gap_s: float = 1) -> None:
        super().__init__(url, repo)
        self._client = githubkit.GitHub(
            token,
            base_url=url,
            timeout=60,
            auto_retry=False,
            cache_strategy=MemCacheStrategy(),
            trust_env=url.startswith("https:"),
        )
        self._turn = asyncio.Lock()
        self._write_gap_s = write_gap_s
        self._next_write = 0.0

    async def __aenter__(self) -> Self:
        await self._client.__aenter__()  # type: ignore[no-untyped-call]
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._client.__aexit__()

    async def find_pull(self, branch: str, base: str) -> Pull | None:
        found = await self._list("/pulls", state="all", base=base, head=f"{self.repo.partition('/')[0]}:{branch}")
        return max(map(pull_of, found), key=lambda pull: (pull.open, pull.number), default=None)

    async def checks(self, commit: str) -> list[Check]:
        statuses = await self._list(f"/commits/{commit}/status", "statuses")
        runs = await self._list(f"/commits/{commit}/check-runs", "check_runs")
        reports = [(one["context"], one["state"], words(one["description"], one["target_url"])) for one in statuses]
        reports += [
            (run["name"], run["conclusion"], words(run["output"]["title"], run["output"]["summary"], run["html_url"]))
            for run in runs
        ]
        return [Check(name, _OUTCOMES.get(state, "failed"), details) for name, state, details in reports]

    async def reviews(self, number: int) -> list[Review]:
        return [
            await self._review(number, review, _VERDICTS[review["state"]])
            for review in await self._list(f"/pulls/{number}/reviews")
            if review["state"] in _VERDICTS and review["user"] and review["author_association"] in _WRITERS
        ]

    async def merge(self, number: int, commit: str, title: str) -> None:
        order = {"merge_method": "squash", "sha": commit, "commit_title": title, "commit_message": ""}
        await self._call("PUT", f"/pulls/{number}/merge", order)

    async def delete_branch(self, branch: str) -> None:
        await self._call("DELETE", f"/git/refs/heads/{branch}", tolerate=(404, 422))

    async def _send(self, method: str, path: str, query: Mapping[str, Any], body: Json | None) -> Reply:
        untold_s = self.UNTOLD_WAIT_S
        async with self._turn:
            while True:
                try:
                    return await self._paced(method, path, query, body)
                except RateLimitExceeded as limit:
                    wait_s = max(limit.retry_after.total_seconds(), 1)
                except RequestFailed as error:
                    reply = reply_of(error.response.raw_response)
                    if reply.status != 429 and not (reply.status == 403 and "rate limit" in str(reply.body).lower()):
                        return reply
                    wait_s, untold_s = untold_s, min(2 * untold_s, 900)
                except RequestError as error:
                    raise Unreachable(f"{self.url} cannot be reached ({error.exc!r}): check the network") from None
                note(f"GitHub's rate limit is reached: waiting {wait_s:.0f} s.")
                await asyncio.sleep(wait_s)

    async def _paced(self, method: str, path: str, query: Mapping[str, Any], body: Json | None) -> Reply:
        if method != "GET":
            await asyncio.sleep(self._next_write - time.monotonic())
            self._next_write = time.monotonic() + self._write_gap_s
        response = await self._client.arequest(method, path.lstrip("/"), params=dict(query), json=body)
        return reply_of(response.raw_response)

    def _label_key(self, label: Json) -> str:
        return quote(label["name"], safe="")
