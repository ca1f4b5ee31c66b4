"""What routes share: the node, who is asking, and the base of request bodies."""

from typing import Annotated

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, field_validator
from starlette.requests import HTTPConnection

from beacon.core.text import without_surrogates
from beacon.field.node import Node


class Body(BaseModel):
    """A request body."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    @field_validator("*", mode="before")
    @classmethod
    def _storable(cls, value: object) -> object:
        return without_surrogates(value) if isinstance(value, str) else value


async def _node(connection: HTTPConnection) -> Node:
    node: Node = connection.app.state.node
    return node


ThisNode = Annotated[Node, Depends(_node)]


async def _operator(node: ThisNode) -> str:
    return f"operator@{node.settings.node_name}"


Operator = Annotated[str, Depends(_operator)]
"""Whom the log names for what a request does."""

Limit = Annotated[int, Query(ge=0, le=10_000)]
