"""The parts of a forge's JSON that Beacon reads, where GitHub and Gitea agree."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Id = Annotated[int, Field(ge=0, lt=1 << 63)]


class Repository(BaseModel):
    default_branch: str = Field(pattern=r"^[^\x00]+$")


class User(BaseModel):
    login: str


class Label(BaseModel):
    name: str
    id: Id = 0


class Issue(BaseModel):
    number: Id
    title: str
    state: Literal["open", "closed"]
    body: str | None = None
    labels: list[Label] | None = None
    pull_request: object = None
    """Gitea has the key on every issue."""


class Comment(BaseModel):
    body: str | None = None


class LineComment(Comment):
    path: str
    diff_hunk: str | None = None


class Branch(BaseModel):
    sha: str = ""
    label: str | None = None
    repo_id: int | None = None


class Pull(BaseModel):
    number: Id
    state: Literal["open", "closed"]
    head: Branch
    base: Branch = Branch()
    user: User | None = None
    merged: bool | None = None
    merged_at: str | None = None
    """GitHub's lists have only this."""
    mergeable: bool | None = None


class Review(Comment):
    id: Id
    state: str
    user: User | None = None
    commit_id: str | None = None


class Status(BaseModel):
    context: str
    description: str | None = None
    target_url: str | None = None
