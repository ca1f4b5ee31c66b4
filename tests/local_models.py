"""The real speech and embedding models, fetched and prepared once by the real command."""

from functools import cache
from pathlib import Path

from tests.support import beacon

MODELS = Path(__file__).parents[1] / ".cache" / "models"


@cache
def pulled(purpose):
    """The folder of models, holding this one."""
    result = beacon("models", "pull", purpose, env={"BEACON_MODELS_DIR": str(MODELS)})
    assert result.returncode == 0, result.stderr
    return MODELS
