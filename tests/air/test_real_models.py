"""A real llama-server. Its tiny model proves the wire and the checks, and says nothing of how well a reply reads."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.llama import ALIAS, llama_server
from tests.support import beacon, free_port

pytestmark = pytest.mark.outside

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "crewai_air"


@pytest.fixture(scope="module")
def llama():
    with llama_server(context=2048) as url:
        yield f"{url}/v1"


def test_a_real_models_reply_is_used_or_refused_with_a_reason(start, llama, monkeypatch):
    monkeypatch.setenv("BEACON_MAX_OUTPUT_TOKENS", "400")
    app = start(air_model_timeout_s=120)
    choice = {"provider": "llama-server", "model": ALIAS, "base_url": llama}
    assert app.post("test-llm", **choice)["ok"]
    app.save(**choice)
    report = app.run()
    if report["engine"] == "model":
        assert report["engine_note"] == ALIAS
    else:
        assert "reply was not used" in report["engine_note"] or "cut off" in report["engine_note"]
        assert "European AQI 44" in report["meme"]


@pytest.fixture
def example(llama, tmp_path):
    """The CrewAI backend, in a virtual environment of its own."""
    uv, venv = shutil.which("uv", path=f"{os.environ['PATH']}{os.pathsep}{ROOT / '.tools/bin'}"), ROOT / ".cache/crewai"
    if not uv:
        pytest.skip("uv is not installed")
    subprocess.run([uv, "venv", "--quiet", "--allow-existing", venv], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", venv, "-r", EXAMPLE / "requirements.txt"], check=True)
    port = free_port()
    environment = {
        "BEACON_BASE_URL": llama,
        "BEACON_MODEL": ALIAS,
        "HOME": str(tmp_path),
        "XDG_DATA_HOME": str(tmp_path),
    }
    command = [venv / "bin" / "python", EXAMPLE / "backend.py", "--port", str(port)]
    pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | environment, cwd=tmp_path, **pipes) as process:
        try:
            assert any("running on" in line for line in process.stderr), "the example ended before it listened"
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def test_the_crewai_example_passes_the_check(example, meteo):
    for index in (44, 130):
        meteo.now["european_aqi"] = index
        result = beacon("air", "check", example)
        assert result.returncode == 0, result.stdout
    assert len((EXAMPLE / "backend.py").read_text().splitlines()) < 200
