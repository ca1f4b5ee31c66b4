"""The built-in reader beside a real llama-server, on the same 30 messages, drawn from the corpus with a fixed seed.

The model is SmolLM2-135M-Instruct in 8 bits, on two threads. It is far too small for the job, and conda-forge's
llama-server uses no AVX. To keep the run short its replies are capped at 96 tokens, which a long call would not fit.
So its rows show what the guards let through from a bad model, and say nothing of a capable one or of its speed. The
comparison also favours the reader: it has been mended against this corpus, whose labels are model-labelled.
[Reading](reading.md) has its figures on messages that it had not seen.

A message is wholly right if `beacon eval` finds no fault in it. A critical error would send the wrong help, or none,
or to the wrong place, or invent a call for fire. Where the model fails, the message counts as wrong, even if the
reader's records stand. The times of `model` and `auto` include storing the message, and one message is sent first to
fill the server's cache of the prompt.

For a model of your own, set `BEACON_BASE_URL` and `BEACON_MODEL`, and run `python -m benchmarks.model [--messages N]`.
"""

import argparse
import random
from collections.abc import Iterator
from typing import Any, get_args

from beacon.core.console import say, say_table
from beacon.core.errors import BeaconError
from beacon.field.eval.messages import load_messages, score_message
from beacon.field.eval.run import reading, settings_for
from beacon.field.settings import Engine, Settings
from benchmarks.figures import Figure, percentile
from benchmarks.hardware import hardware

MESSAGES = 30
# A build without AVX writes four times as fast with these.
WITHOUT_AVX = ("--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32")


def compared(count: int, **model: Any) -> Iterator[Figure]:
    """Each engine's figures. `model` overrides the user's settings."""
    first, *messages = random.Random(1).sample(load_messages(), count + 1)
    for engine in get_args(Engine):
        with reading(settings_for(engine) | model) as read:
            score_message(first, read)
            cases = [score_message(message, read) for message in messages]
        yield Figure(f"`{engine}`: wholly right, of {count}", 100 * sum(not case.faults for case in cases) / count, "%")
        yield Figure(f"`{engine}`: with a critical error", sum(case.critical for case in cases), "messages")
        for share in (50, 95):
            yield Figure(f"`{engine}`: p{share}", percentile((case.ms for case in cases), share), "ms")


def figures() -> Iterator[Figure]:
    from tests.llama import ALIAS, llama_server

    with llama_server(threads=2, options=WITHOUT_AVX) as url:
        yield from compared(MESSAGES, base_url=url, model=ALIAS, max_output_tokens=96, agent_timeout_s=0)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the reader with the model that the settings name.")
    parser.add_argument("--messages", type=int, default=MESSAGES, metavar="N")
    count, most = parser.parse_args().messages, len(load_messages()) - 1
    if not 0 < count <= most:
        parser.error(f"--messages: give a number from 1 to {most}")
    try:
        if not (settings := Settings.load()).names_a_model:
            parser.error("name your model with BEACON_BASE_URL and BEACON_MODEL")
        say(f"{settings.endpoint}, from {hardware()}\n")
        say_table([figure.cells()[:2] for figure in compared(count)])
    except BeaconError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
