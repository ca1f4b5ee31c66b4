import ast
import copy
import json
import re

import pytest

from tests.manual import PAGES
from tests.promises.breaks import breaks
from tests.promises.snapshot import broken, stored
from tests.promises.surfaces import surfaces


def test_nothing_that_was_released_is_broken_and_whatever_is_new_is_on_record():
    current = json.loads(json.dumps(surfaces()))
    assert broken(current) == []
    assert [name for name in current if current[name] != stored().get(name)] == [], "run `make generate`"


def test_the_manual_imports_only_public_names():
    code = [block for page in PAGES for block in re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)]
    imports = [line for block in code for line in ast.walk(ast.parse(block)) if isinstance(line, ast.ImportFrom)]
    names = {f"{line.module}.{each.name}" for line in imports for each in line.names}
    assert "beacon.field.Node" in names
    assert {name for name in names if name.startswith("beacon")} <= stored()["python"].keys()


GONE = object()
MESSAGE, RECORD = ("components", "schemas", "Message"), ("components", "schemas", "Record")
ASK = "beacon.field.Node.ask"


def changed(name, path, value):
    old = stored()[name]
    holder = new = copy.deepcopy(old)
    for key in path[:-1]:
        holder = holder[key]
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return breaks(name, old, new)


@pytest.mark.parametrize(
    ("name", "path", "value", "said"),
    [
        ("openapi-field", ("paths", "/state"), GONE, "GET /state is gone"),
        ("openapi-field", ("paths", "/state", "get", "parameters"), [], "query:limit is gone"),
        ("openapi-field", ("paths", "/state", "get", "security"), [{"token": ["operator"]}], "another role"),
        ("openapi-field", (*MESSAGE, "required"), ["text", "id"], "id has become required"),
        ("openapi-field", (*MESSAGE, "properties", "text", "maxLength"), 10, "tighter maxLength"),
        ("openapi-field", (*MESSAGE, "properties", "id"), {"type": "string"}, "can no longer be null"),
        ("openapi-field", (*RECORD, "properties", "engine"), GONE, "records[].engine is gone"),
        ("openapi-field", (*RECORD, "required"), [], "may now be missing"),
        ("openapi-field", (*RECORD, "properties", "status", "enum"), ["pending"], "status has lost values"),
        ("openapi-field", (*RECORD, "properties", "version"), {"type": "string"}, "version can now be string"),
        ("commands", ("beacon ask",), GONE, "beacon ask is gone"),
        ("commands", ("beacon ask", "--sender"), GONE, "--sender is gone"),
        ("commands", ("beacon ask", "--json"), {}, "--json has changed"),
        ("commands", ("beacon ask", "--unit"), {"required": True}, "--unit has become required"),
        ("commands", ("beacon serve", "--port", "default"), 80, "--port has changed"),
        ("commands", ("beacon ask", "--auto-confirm", "default"), True, "--auto-confirm has changed"),
        ("python", (ASK, "(awaited)"), True, "(awaited) has changed"),
        ("settings", ("BEACON_ENGINE", "key"), "motor", "key has changed"),
        ("python", (ASK, "text", "place"), 2, "text has changed"),
        ("python", (ASK, "sender"), {"required": True}, "sender has become required"),
        ("python", ("beacon.field.Record.fields",), GONE, "is gone"),
    ],
)
def test_a_break_is_noticed(name, path, value, said):
    assert said in "\n".join(changed(name, path, value))


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("openapi-field", (*MESSAGE, "properties", "language"), {"type": "string"}),
        ("openapi-field", (*RECORD, "properties", "colour"), {"type": "string"}),
        ("openapi-field", (*RECORD, "properties", "sender"), {"type": "string"}),
        ("commands", ("beacon ask", "--quiet"), {"switch": True}),
        ("python", (ASK, "text", "required"), GONE),
    ],
)
def test_an_addition_is_no_break(name, path, value):
    assert changed(name, path, value) == []
