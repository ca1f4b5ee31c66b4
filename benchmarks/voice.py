"""From speech to the right record: `python -m benchmarks.voice`.

By default the saved transcripts are scored with today's reader. `--transcribe` makes them anew, which takes minutes.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from beacon.core.console import progress, say, say_table
from beacon.field.eval.scoring import Fault, Label, faults
from beacon.field.intake.preview import preview
from beacon.field.reader.reader import Reader
from beacon.field.settings import Settings
from beacon.field.voice.backends import LOCAL_MODEL, pull
from beacon.field.voice.transcriber import Transcriber
from benchmarks import clips

DATA = Path(__file__).parent / "data"
MODELS = Path(__file__).parents[1] / ".cache" / "models"

Row = dict[str, Any]


def transcripts(messages: list[Row], model: str) -> Iterator[Row]:
    """The voices take the messages in turn, and each clip is heard clean and as over a radio."""
    transcriber = Transcriber(Settings.load(models_dir=MODELS, voice_backend="local", voice_model=model))
    if not transcriber.status().ready:
        pull(MODELS, model)
    transcriber.transcribe(clips.clean(messages[0]["say"], clips.VOICES[0]))  # Loads the model.
    with progress("Transcribing", len(messages)) as advance:
        for number, message in enumerate(messages):
            voice = clips.VOICES[number % len(clips.VOICES)]
            clean = clips.clean(message["say"], voice)
            for channel, clip in (("clean", clean), ("radio", clips.over_radio(clean))):
                started = time.process_time()
                heard = transcriber.transcribe(clip)
                cpu_ms = round((time.process_time() - started) * 1000)
                times = {"seconds": heard.seconds, "ms": heard.ms, "cpu_ms": cpu_ms}
                yield {"message": number, "voice": voice, "channel": channel, **times, "text": heard.text}
            advance(number + 1)


def faults_in(reader: Reader, text: str, message: Row) -> list[Fault]:
    records = [(record.kind, record.fields) for record in preview(reader, text).records] if text else []
    return faults([Label(**label) for label in message["expect"]], records)


def score(rows: list[Row], messages: list[Row], failures: bool) -> None:
    reader = Reader()
    scripts = [{"message": n, "channel": "as written", "text": message["say"]} for n, message in enumerate(messages)]
    channels = defaultdict[str, list[Row]](list)
    for row in scripts + rows:
        found = faults_in(reader, row["text"], messages[row["message"]])
        channels[row["channel"]].append(row | {"faults": found})
        if found and failures:
            say(f"{row['channel']} {row['message']}: {row['text']}\n    {'; '.join(map(str, found))}")
    table = [["", "right", "critical", *clips.VOICES, "time / length", "CPU / length"]]
    for channel, scored in channels.items():
        critical = sum(any(fault.critical for fault in row["faults"]) for row in scored)
        by_voice = [share_right([row for row in scored if row.get("voice") == voice]) for voice in clips.VOICES]
        table.append(
            [channel, share_right(scored), str(critical), *by_voice, pace(scored, "ms"), pace(scored, "cpu_ms")]
        )
    say_table(table)


def share_right(rows: list[Row]) -> str:
    right = sum(not row["faults"] for row in rows)
    return f"{right}/{len(rows)} ({right / len(rows):.0%})" if rows else ""


def pace(rows: list[Row], clock: str) -> str:
    seconds = sum(row.get("seconds", 0) for row in rows)
    return f"{sum(row[clock] for row in rows) / 1000 / seconds:.2f}" if seconds else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("test", "tuning"), default="test")
    parser.add_argument("--model", default=LOCAL_MODEL)
    parser.add_argument("--transcribe", action="store_true", help="run Whisper, and save the transcripts")
    parser.add_argument("--failures", action="store_true", help="list the transcripts that gave wrong records")
    options = parser.parse_args()
    messages = yaml.safe_load((DATA / "voice.yaml").read_bytes())[options.split]
    saved = DATA / f"{options.model.rpartition('/')[2]}-{options.split}.jsonl"
    if options.transcribe or not saved.exists():
        with saved.with_suffix(".part").open("w", buffering=1) as file:
            file.writelines(json.dumps(row) + "\n" for row in transcripts(messages, options.model))
        saved.with_suffix(".part").replace(saved)
    score([json.loads(line) for line in saved.read_text().splitlines()], messages, options.failures)


if __name__ == "__main__":
    main()
