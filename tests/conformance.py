"""Schemathesis against a real server: nothing that it can think of may crash a route or break the route's schema."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx2
import tomli_w

from tests.support import THOROUGH

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"

AWKWARD = {
    "string": ["\0", "a\0b", " ", "İ", "²", "NaN", "1e999", "9" * 400, '"', "%", "a" * 5000, "=1", "<a>", "../a"],
    "integer": [-1, 0, 2**31, 2**63 - 1, -(2**63)],
    "number": [-0.0, 5e-324, 1e-300, 1e18, 1.7e308, -1.7e308],
}


def assert_conforms(url, *options, examples=10, known=None, no_backend=()):
    """Returns how many requests were tried.

    `options` are flags of `schemathesis run`. A stream is read as far as its first event.
    `known` gives values that exist, to be tried beside made-up ones: `{"path.uuid": [...], "body.text": [...]}`.
    `no_backend` names the operations, such as `POST /voice/transcribe`, that may answer 502. No other 5xx passes.
    """
    known = known or {}
    config = {
        "max-stream-events": 1,
        "request-timeout": 60,
        "dictionaries": {name: {"values": list(values)} for name, values in (AWKWARD | known).items()},
        "generation": {
            "database": "none",
            "dictionaries": {kind: {"dictionary": kind, "probability": 0.15} for kind in AWKWARD},
        },
        "parameters": {name: {"dictionary": name, "probability": 0.7} for name in known},
        "operations": [
            {"include-name": name, "checks": {"not_a_server_error": {"expected-statuses": ["2xx", "4xx", 502]}}}
            for name in no_backend
        ],
    }
    if THOROUGH:
        effort = ["--max-examples", examples * 20, "--phases", "coverage,fuzzing"]
    else:
        effort = ["--max-examples", examples, "--phases", "fuzzing", "--seed", 1, "--no-shrink"]
    command = [SCHEMATHESIS, "run", "openapi.json", "--url", url, "--checks", CHECKS, *effort, *options]
    command += ["--suppress-health-check", "all", "--warnings", "off", "--max-redirects", 0, "--no-color"]
    schema = httpx2.get(f"{url}/openapi.json", timeout=60, trust_env=False).json(object_hook=_tuple_as_list)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "openapi.json").write_text(json.dumps(schema), encoding="utf-8")
        Path(folder, "schemathesis.toml").write_text(tomli_w.dumps(config), encoding="utf-8")
        result = subprocess.run(
            list(map(str, command)), cwd=folder, capture_output=True, text=True, env=os.environ | {"NO_PROXY": "*"}
        )
    assert result.returncode == 0, result.stdout + result.stderr
    return int(re.search(r"([1-9]\d*) generated", result.stdout)[1])


def _tuple_as_list(schema):
    """Schemathesis 4.32 turns a reply's `prefixItems` into something that its own validator refuses."""
    if "prefixItems" in schema:
        schema["items"] = {"anyOf": schema.pop("prefixItems")}
    return schema
