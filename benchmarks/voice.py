"""Three Piper voices speak 42 fictional, model-labelled messages. `whisper-base` hears each clip clean, and as over a
radio: 300 to 3,400 Hz, with hiss 10 dB below the speech. A message is right if the reader makes the labelled records
of its transcript. The prompt was tuned on 12 other messages. No human voice is measured.

The transcripts are kept in `benchmarks/data/whisper-base-test.jsonl` and scored with today's reader. Delete that file
to make them anew, which takes some minutes. The speed is measured in every run, on four clips.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from beacon.field.eval.scoring import Fault, Label, faults
from beacon.field.intake.preview import preview
from beacon.field.reader.reader import Reader
from beacon.field.settings import Settings
from beacon.field.voice.transcriber import Transcriber
from benchmarks import clips
from benchmarks.figures import Figure
from tests.local_models import pulled

DATA = Path(__file__).parent / "data"
TRANSCRIPTS = DATA / "whisper-base-test.jsonl"
TIMED_CLIPS = 4

Row = dict[str, Any]


def transcripts(transcriber: Transcriber, messages: list[Row]) -> Iterator[Row]:
    """The voices take the messages in turn."""
    for number, message in enumerate(messages):
        voice = clips.VOICES[number % len(clips.VOICES)]
        clean = clips.clean(message["say"], voice)
        for channel, clip in (("clean", clean), ("radio", clips.over_radio(clean))):
            yield {"message": number, "voice": voice, "channel": channel, "text": transcriber.transcribe(clip).text}


def faults_in(reader: Reader, text: str, message: Row) -> list[Fault]:
    records = [(record.kind, record.fields) for record in preview(reader, text).records] if text else []
    return faults([Label(**label) for label in message["expect"]], records)


def figures() -> Iterator[Figure]:
    messages = yaml.safe_load((DATA / "voice.yaml").read_bytes())["test"]
    transcriber, reader = Transcriber(Settings.load(models_dir=pulled("speech"))), Reader()
    if not TRANSCRIPTS.exists():
        TRANSCRIPTS.write_text("".join(json.dumps(row) + "\n" for row in transcripts(transcriber, messages)))
    rows = [json.loads(line) for line in TRANSCRIPTS.read_text().splitlines()]
    for channel, target in (("clean", 80), ("radio", None)):
        found = [faults_in(reader, row["text"], messages[row["message"]]) for row in rows if row["channel"] == channel]
        yield Figure(f"{channel}: wholly right, of {len(found)}", 100 * found.count([]) / len(found), "%", None, target)
        yield Figure(f"{channel}: with a critical error", sum(any(fault.critical for fault in one) for one in found))
    spoken = (clips.clean(message["say"], clips.VOICES[0]) for message in messages[: 1 + TIMED_CLIPS])
    _, *heard = map(transcriber.transcribe, spoken)  # The first one loads the model.
    pace = sum(one.ms for one in heard) / 1000 / sum(one.seconds for one in heard)
    yield Figure("time to hear a second of speech", pace, "s", at_most=1)
