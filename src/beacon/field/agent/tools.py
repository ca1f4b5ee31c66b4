"""The tools as a model sees them: the forms' own schemas, and two that only look things up. None decides anything."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from beacon.core.models.turns import Schema, Tool
from beacon.field.forms import FORMS, Form
from beacon.field.tools.recorder import TOOL_OF_KIND

SEARCH_LIBRARY = "search_library"
GET_STATUS = "get_status"
KIND_OF_TOOL: Mapping[str, str] = {tool: kind for kind, tool in TOOL_OF_KIND.items()}
PUBLICATIONS: Mapping[str, str] = {
    "request_medevac": "FM 4-02.2, ATP 4-02.2",
    "request_fires": "FM 3-09",
    "report_consumption": "FM 4-0",
    "forecast_burndown": "FM 4-0",
    "report_event": "ADP 6-0",
    "query_state": "ADP 6-0",
    "recommend_reroute": "FM 3-90",
}

# Code takes these from the words around the time that the model names.
_READ_BY_CODE = ("time_zone", "day", "month", "year")
_WORTH_TOKENS = ("type", "enum", "description", "items", "anyOf")


def tools() -> list[Tool]:
    """All nine."""
    question = {"type": "string", "description": "The question, or its key words."}
    return [
        *(Tool(TOOL_OF_KIND[kind], form.__doc__ or "", parameters(form)) for kind, form in FORMS.items()),
        Tool(SEARCH_LIBRARY, "Find passages in the manuals.", _object({"query": question}) | {"required": ["query"]}),
        Tool(GET_STATUS, "The time, the totals of records, and what needs attention.", _object({})),
    ]


@cache
def parameters(form: type[Form]) -> Schema:
    """The fields that a model may give, with no more words than help it: a small model's context is short."""
    fields = form.model_json_schema()["properties"].items()
    return _object(
        {name: _lean(field) for name, field in fields if not field.get("readOnly") and name not in _READ_BY_CODE}
    )


def _object(properties: Mapping[str, Any]) -> Schema:
    return {"type": "object", "properties": dict(properties), "additionalProperties": False}


def _lean(field: Schema) -> Schema:
    lean: Schema = {key: _lean(field[key]) if key == "items" else field[key] for key in _WORTH_TOKENS if key in field}
    # The last of a union is its widest, a number or a list. Some servers' templates cannot show a union.
    choices = [choice for choice in lean.pop("anyOf", []) if choice.get("type") != "null"]
    return lean | _lean(choices[-1]) if choices else lean
