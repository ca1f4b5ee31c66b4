"""Schemathesis against a real server: nothing that it can think of may crash a route or break the route's schema."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import THOROUGH

SCHEMATHESIS = Path(sys.executable).with_name("schemathesis")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def assert_conforms(url, *options, examples=10):
    """`options` are flags of `schemathesis run`, such as `--exclude-path` for a stream, which never ends."""
    effort = ["--max-examples", examples * 20] if THOROUGH else ["--max-examples", examples, "--seed", 1]
    command = [SCHEMATHESIS, "run", f"{url}/openapi.json", "--checks", CHECKS, *effort, *options]
    command += ["--suppress-health-check", "all", "--warnings", "off", "--max-redirects", 0, "--no-color"]
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
