import httpx2
import pytest

from tests.support import serving


@pytest.mark.parametrize("command", ["air serve", "arena serve", "memory serve"])
def test_a_service_managers_stop_is_a_clean_exit(command):
    with serving(command=command) as server:
        httpx2.get(f"{server.url}/openapi.json", timeout=60, trust_env=False).raise_for_status()
        server.process.terminate()
        assert server.process.wait(60) == 0
