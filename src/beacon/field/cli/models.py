"""`beacon models`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from beacon.core import embeddings, hub
from beacon.core.console import JsonFlag, note, say_json, say_table
from beacon.core.errors import InvalidInput
from beacon.field.log.records import View
from beacon.field.settings import Settings
from beacon.field.voice import backends
from beacon.field.voice.transcriber import lacking_extra

models = typer.Typer(help="The speech and embedding models that run on this machine.", no_args_is_help=True)


class Purpose(StrEnum):
    """What a model is for."""

    EMBEDDINGS = "embeddings"
    SPEECH = "speech"


class LocalModel(View):
    """One model, and whether it is ready."""

    purpose: Purpose
    name: str
    folder: Path
    installed: bool


@models.command()
def pull(
    only: Annotated[Purpose | None, typer.Argument(help="Default: both.")] = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FOLDER", help="A copy of the model's repository, not the hub.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Prepare again a model that is there.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fetch the models and prepare them for use with no network. BEACON_VOICE_MODEL names the speech model."""
    if source and not only:
        raise InvalidInput("say which model the folder holds: beacon models pull speech|embeddings --from FOLDER")
    if only is Purpose.SPEECH and (remedy := lacking_extra()):
        raise backends.SpeechError(remedy)
    settings = Settings.load()
    purposes = [only] if only else _useful(settings)
    for purpose in purposes:
        model = _model(purpose, settings)
        if model.installed and not (force or source):
            continue
        note(f"Fetching and preparing {model.name}")
        if purpose is Purpose.SPEECH:
            backends.pull(settings.models, model.name, source)
        else:
            embeddings.pull(settings.models, source)
    _say([_model(purpose, settings) for purpose in purposes], as_json)


@models.command("list")
def list_models(as_json: JsonFlag = False) -> None:
    """Say which models are ready, and where they are."""
    settings = Settings.load()
    _say([_model(purpose, settings) for purpose in Purpose], as_json)


def _useful(settings: Settings) -> list[Purpose]:
    if settings.voice_backend == "server":
        note("No speech model is fetched: BEACON_VOICE_BACKEND is server.")
    elif remedy := lacking_extra():
        note(f"No speech model is fetched: {remedy}.")
    else:
        return list(Purpose)
    return [Purpose.EMBEDDINGS]


def _model(purpose: Purpose, settings: Settings) -> LocalModel:
    speech = (settings.voice_backend == "local" and settings.voice_model) or backends.LOCAL_MODEL
    name = speech if purpose is Purpose.SPEECH else embeddings.MODEL
    folder = hub.folder_for(settings.models, name)
    return LocalModel(purpose=purpose, name=name, folder=folder, installed=folder.is_dir())


def _say(found: list[LocalModel], as_json: bool) -> None:
    if as_json:
        return say_json(found)
    return say_table([(m.purpose, m.name, f"ready in {m.folder}" if m.installed else "not fetched") for m in found])
