"""Trying a model for the settings page."""

from beacon.air.contract import ModelFails, ModelWorks
from beacon.core.models.model import Chat, Model
from beacon.core.models.settings import ModelSettings
from beacon.core.models.turns import ModelError

_FIELDS = {"BEACON_API_KEY": "the key", "BEACON_BASE_URL": "the URL", "BEACON_MODEL": "the model's name"}


def try_out(settings: ModelSettings, timeout_s: float) -> ModelWorks | ModelFails:
    """Ask the model for one word, once."""
    with Model(settings.model_copy(update={"model_retries": 0})) as model:
        try:
            turn = Chat(model, "Reply with the one word OK.", timeout_s=timeout_s).send("Are you there?")
        except ModelError as error:
            return _failure(error)
        return ModelWorks(ok=True, reply=turn.text[:200])


def _failure(error: ModelError) -> ModelFails:
    """Its remedy names the page's fields, not core's variables."""
    said = str(error).removesuffix("`beacon doctor` checks the set-up").rstrip(";: ")
    for variable, name in _FIELDS.items():
        said = said.replace(variable, name)
    return ModelFails(ok=False, category=error.kind, error=said)
