"""The field app: free-form reports in, checked records out. Its Python API is `Node`, and what that returns."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from beacon.field.agent.jobs import Job
    from beacon.field.doctrine.library import Library
    from beacon.field.intake.desk import Reply
    from beacon.field.log.detail import RecordDetail
    from beacon.field.log.picture import State
    from beacon.field.log.records import Record
    from beacon.field.node import Node
    from beacon.field.tools.questions import Answer

__all__ = ["Answer", "Job", "Library", "Node", "Record", "RecordDetail", "Reply", "State"]


def __getattr__(name: str) -> object:
    # Lazy, so that `beacon read` does not pay for a whole node.
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("beacon.field.node"), name)
