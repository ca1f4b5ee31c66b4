"""What routes share: the node, who is asking, and the base of request bodies."""

from typing import Annotated

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict
from starlette.requests import HTTPConnection

from beacon.field.access.operators import Caller
from beacon.field.node import Node


class Body(BaseModel):
    """A request body."""

    model_config = ConfigDict(use_attribute_docstrings=True, allow_inf_nan=False)


async def _node(connection: HTTPConnection) -> Node:
    node: Node = connection.app.state.node
    return node


ThisNode = Annotated[Node, Depends(_node)]


async def _caller(connection: HTTPConnection) -> Caller:
    caller: Caller = connection.state.caller
    return caller


ThisCaller = Annotated[Caller, Depends(_caller)]
"""Whom the gate let in."""


async def _operator(caller: ThisCaller) -> str:
    return caller.name


async def _may_decide(caller: ThisCaller) -> bool:
    return caller.may("operator")


Operator = Annotated[str, Depends(_operator)]
"""Whom the log names for what a request does."""

MayDecide = Annotated[bool, Depends(_may_decide)]
"""Whether `--auto-confirm` may act for the caller."""

Limit = Annotated[int, Query(ge=0, le=10_000)]
