"""Gitea."""

import os
import subprocess
from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import quote

import httpx2

from beacon.core.network import may_use_proxy
from beacon.ship.forges import payloads
from beacon.ship.forges.forge import Check, Forge, Json, Outcome, Pull, Review, Stance, pull_of, words
from beacon.ship.replies import Reply, Unreachable, reply_of

_TIMEOUT_S = 60
_OUTCOMES: Mapping[str, Outcome] = {"success": "passed", "skipped": "passed", "pending": "pending"}
_VERDICTS: Mapping[str, Stance] = {
    "APPROVED": "approved",
    "REQUEST_CHANGES": "changes",
    "COMMENT": "comment",
}


class _Status(payloads.Status):
    id: int
    status: str


class _Review(payloads.Review):
    dismissed: bool = False


class Gitea(Forge):
    """`url` is the site's own address."""

    PAGE_SIZE = {"limit": 50}

    def __init__(self, url: str, repo: str, token: str) -> None:
        super().__init__(url, repo)
        self._token = token
        self._client = self._connect()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._client.aclose()

    async def find_pull(self, branch: str, base: str) -> Pull | None:
        found = await self._get(f"/pulls/{quote(base, safe='')}/{branch}", payloads.Pull)
        if found and found.user and found.state != "open":
            # That route gives any one of the branch's pull requests, and the list cannot be filtered by head.
            every = await self._list("/pulls", payloads.Pull, state="all", base_branch=base, poster=found.user.login)
            ours = [pull for pull in every if pull.head.label == branch and pull.head.repo_id == pull.base.repo_id]
            found = max([found, *ours], key=lambda pull: (pull.state == "open", pull.number))
        return pull_of(found) if found else None

    async def checks(self, commit: str) -> list[Check]:
        # The combined status is cut into pages that no header announces, so the full history is read.
        history = sorted(await self._list(f"/commits/{commit}/statuses", _Status), key=lambda status: status.id)
        return [
            Check(name, _OUTCOMES.get(last.status, "failed"), words(last.description, last.target_url))
            for name, last in {status.context: status for status in history}.items()
        ]

    async def reviews(self, number: int) -> list[Review]:
        found = await self._list(f"/pulls/{number}/reviews", _Review)
        found = [review for review in found if review.state in _VERDICTS and not review.dismissed]
        # Whoever can be assigned can write, and this list needs no administrator's token.
        writers = await self._list("/assignees", payloads.User) if found else []
        return [
            await self._review(number, review, review.user.login, _VERDICTS[review.state])
            for review in found
            if review.user and review.user in writers
        ]

    async def merge(self, number: int, commit: str, title: str) -> None:
        # GitHub's name for the commit, `sha`, would be ignored here, and any head merged.
        order = {"Do": "squash", "head_commit_id": commit, "MergeTitleField": title}
        await self._call("POST", f"/pulls/{number}/merge", order)

    async def delete_branch(self, branch: str) -> None:
        # Deleting a branch that is not there is a 500.
        if await self._get(f"/branches/{branch}", Json):
            await self._call("DELETE", f"/branches/{branch}", tolerate=(404,))

    async def _send(self, method: str, path: str, query: Mapping[str, Any], body: Json | None) -> Reply:
        try:
            if path.endswith("/merge"):
                return await self._post_without_hanging_up(path, body)
            async with self._client.stream(method, path, params=dict(query), json=body) as response:
                return await reply_of(response)
        except httpx2.HTTPError as error:
            raise Unreachable(f"{self.url} cannot be reached ({error!r}): check forge_url and the network") from None

    async def _post_without_hanging_up(self, path: str, body: Json | None) -> Reply:
        """Gitea drops a merge half done if the caller dies: the base has moved, and the pull request is still open.

        So a process that outlives a crash holds the connection too.
        """
        holders: list[subprocess.Popen[bytes]] = []

        async def hold(event: str, about: Json) -> None:
            if event == "connection.connect_tcp.complete":
                socket, null = about["return_value"].get_extra_info("socket").fileno(), subprocess.DEVNULL
                command, bare = ["sleep", str(_TIMEOUT_S)], {"PATH": os.defpath}
                holders.append(
                    subprocess.Popen(command, stdin=socket, stdout=null, stderr=null, start_new_session=True, env=bare)
                )

        try:
            async with (
                self._connect() as client,
                client.stream("POST", path, json=body, extensions={"trace": hold}) as response,
            ):
                return await reply_of(response)
        finally:
            for holder in holders:
                holder.kill()
                holder.wait()

    def _connect(self) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            base_url=f"{self.url}/api/v1",
            headers={"Authorization": f"Bearer {self._token}"},
            timeout=httpx2.Timeout(_TIMEOUT_S, connect=10),
            follow_redirects=True,
            trust_env=may_use_proxy(self.url),
        )

    def _label_key(self, label: payloads.Label) -> str:
        return str(label.id)

    async def _labels(self) -> list[payloads.Label]:
        shared = await self._send("GET", f"/orgs/{self.repo.partition('/')[0]}/labels", self.PAGE_SIZE, None)
        return await super()._labels() + (shared.read(list[payloads.Label]) if shared.status == 200 else [])

    async def _label_filter(self, label: str) -> dict[str, str]:
        # Two labels can have one name, and Gitea would then list only the issues that have both.
        named = [found.name for found in await super()._labels() if found.name.lower() == label.lower()]
        return {"type": "issues"} | ({"labels": named[0]} if len(named) == 1 else {})
