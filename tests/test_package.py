import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import REPORT

ROOT = Path(__file__).parents[1]


@pytest.mark.outside
@pytest.mark.timeout(900)
def test_the_wheel_runs_the_main_job_outside_the_checkout(tmp_path):
    uv = shutil.which("uv", path=f"{os.environ['PATH']}{os.pathsep}{ROOT / '.tools' / 'bin'}")
    if not uv:
        pytest.skip("uv is not installed")

    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run(uv, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    run(uv, "venv", "venv")
    run(uv, "pip", "install", "--python", "venv", "--constraint", ROOT / "requirements.lock", *tmp_path.glob("*.whl"))
    scripts = tmp_path / "venv" / "bin"
    assert "2B (2 urgent surgical)" in run(scripts / "beacon", "ask", REPORT)
    assert "Bravo Co" in run(scripts / "beacon", "pending")
    assert "Scenarios" in run(scripts / "beacon-eval", "--category", "showcase")
