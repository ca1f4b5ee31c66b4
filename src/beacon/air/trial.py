"""Trying a model for the settings page, and putting a failure in the contract's categories."""

import time

from beacon.air.contract import Fault, ModelFails, ModelWorks
from beacon.core.models.model import Chat, Model
from beacon.core.models.settings import ModelSettings
from beacon.core.models.turns import ModelError

_FIELDS = {"BEACON_API_KEY": "the key", "BEACON_BASE_URL": "the URL", "BEACON_MODEL": "the model's name"}


def try_out(settings: ModelSettings, timeout_s: float) -> ModelWorks | ModelFails:
    """Ask the model for one word, once."""
    with Model(settings.model_copy(update={"model_retries": 0})) as model:
        try:
            model.connect(timeout_s)
        except ModelError as error:
            return _failure("connection", error)
        model.build()
        started = time.monotonic()
        try:
            turn = Chat(model, "Reply with the one word OK.", timeout_s=timeout_s).send("Are you there?")
        except ModelError as error:
            return _failure("connection" if time.monotonic() - started >= timeout_s else _category(error), error)
        return ModelWorks(ok=True, reply=turn.text[:200])


def _category(error: ModelError) -> Fault:
    from pydantic_ai.exceptions import ModelConnectionError, ModelHTTPError

    match error.__cause__:
        case ModelConnectionError():
            return "connection"
        case ModelHTTPError(status_code=401 | 403):
            return "auth"
        case ModelHTTPError(status_code=400, body=body) if "API_KEY_INVALID" in str(body) or "API key" in str(body):
            return "auth"  # Gemini has no status of its own for a bad key.
        case ModelHTTPError(status_code=429):
            return "rate_limit"
    return "unknown"


def _failure(category: Fault, error: ModelError) -> ModelFails:
    """Its remedy names the page's fields, not core's variables."""
    said = str(error).removesuffix("`beacon doctor` checks the set-up").rstrip(";: ")
    for variable, name in _FIELDS.items():
        said = said.replace(variable, name)
    return ModelFails(ok=False, category=category, error=said)
