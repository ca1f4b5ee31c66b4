"""GitHub, through githubkit, whose cache makes every read a conditional request."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import quote

import githubkit
from githubkit.cache import MemCacheStrategy
from githubkit.exception import RateLimitExceeded, RequestError, RequestFailed
from pydantic import BaseModel

from beacon.core.console import note
from beacon.core.network import may_use_proxy
from beacon.ship.forges import payloads
from beacon.ship.forges.forge import Check, Forge, Json, Outcome, Pull, Review, Stance, pull_of, words
from beacon.ship.replies import Reply, Unreachable, reply_of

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


class _Status(payloads.Status):
    state: str


class _Output(BaseModel):
    title: str | None = None
    summary: str | None = None


class _Run(BaseModel):
    name: str
    conclusion: str | None = None
    output: _Output = _Output()
    html_url: str | None = None


class _Review(payloads.Review):
    author_association: str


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
            trust_env=may_use_proxy(url),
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
        head = f"{self.repo.partition('/')[0]}:{branch}"
        found = await self._list("/pulls", payloads.Pull, state="all", base=base, head=head)
        return max(map(pull_of, found), key=lambda pull: (pull.open, pull.number), default=None)

    async def checks(self, commit: str) -> list[Check]:
        statuses = await self._list(f"/commits/{commit}/status", _Status, "statuses")
        runs = await self._list(f"/commits/{commit}/check-runs", _Run, "check_runs")
        reports = [
            *((one.context, one.state, words(one.description, one.target_url)) for one in statuses),
            *((run.name, run.conclusion, words(run.output.title, run.output.summary, run.html_url)) for run in runs),
        ]
        return [Check(name, _OUTCOMES.get(state, "failed"), details) for name, state, details in reports]

    async def reviews(self, number: int) -> list[Review]:
        return [
            await self._review(number, review, review.user.login, _VERDICTS[review.state])
            for review in await self._list(f"/pulls/{number}/reviews", _Review)
            if review.state in _VERDICTS and review.user and review.author_association in _WRITERS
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
                    reply = await reply_of(error.response.raw_response)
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
        response = await self._client.arequest(method, path.lstrip("/"), params=dict(query), json=body, stream=True)
        return await reply_of(response.raw_response, response.aiter_bytes())

    def _label_key(self, label: payloads.Label) -> str:
        return quote(label.name, safe="")
