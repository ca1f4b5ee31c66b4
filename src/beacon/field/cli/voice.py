"""`beacon transcribe`, and the recording of `beacon ask --audio`."""

from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, note, progress, say, say_json
from beacon.core.errors import InvalidInput
from beacon.core.files import read_input
from beacon.field.settings import Settings
from beacon.field.voice.transcriber import Transcriber, Transcript

AudioOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A recording of the message, in place of its text.")
]


def transcribe(
    file: Annotated[Path, typer.Argument(help="A recording, or - for standard input.")], as_json: JsonFlag = False
) -> None:
    """Print what a recording says. Nothing is stored."""
    transcript = _transcript(file)
    return say_json(transcript) if as_json else say(transcript.text)


def message_in(file: Path) -> str:
    """What a recording says. It is also shown, so that a mishearing can be seen."""
    transcript = _transcript(file)
    if not transcript.text:
        raise InvalidInput(f"no speech could be made out in {file}, so nothing was stored")
    note(f"Heard: {transcript.text}")
    return transcript.text


def _transcript(file: Path) -> Transcript:
    data, name = read_input(file)
    with progress("Transcribing"):
        transcript = Transcriber(Settings.load()).transcribe(data, name)
    if transcript.text:
        for warning in transcript.warnings:
            note(f"Warning: {warning}.")
    return transcript
