"""Retrain the reader's tagger: `python -m training`."""

import argparse
import re
from collections import Counter
from pathlib import Path
from random import Random

import torch
from huggingface_hub import hf_hub_download
from rapidfuzz.distance import OSA
from safetensors.torch import load_file

from beacon.field.reader.features import Encoder
from beacon.field.reader.vocabulary import DATA, Vocabulary
from training import markup
from training.augment import Augmenter
from training.examples import Example, example
from training.export import export
from training.fit import fit
from training.network import Network

ENCODER = "intfloat/e5-small-v2"
MOST_ROWS = 300


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--epochs", type=int, default=30)
    parser.add_argument("--rate", type=float, default=3e-4, help="peak learning rate of the top layer")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--hold-out", action="store_true", help="leave out one message in twenty, to test on")
    parser.add_argument("--start", type=Path, help="go on from this checkpoint, not from the pretrained encoder")
    parser.add_argument("--checkpoint", type=Path, help="keep the full weights here after each epoch")
    parser.add_argument("--output", type=Path, default=DATA / "tagger.onnx")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    rng = Random(options.seed)

    messages = [message for message in markup.load() if not (options.hold_out and markup.is_held_out(message))]
    all_pieces = Path(hf_hub_download(ENCODER, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    kept = [
        n for n, piece in enumerate(all_pieces) if re.fullmatch(r"(##)?[!-~°]+", piece) and "unused" not in piece[1:]
    ]
    pieces = [all_pieces[n] for n in kept]
    words = common_words(messages, set(pieces))
    network = Network(len(pieces))
    network.load_pretrained(load_file(hf_hub_download(ENCODER, "model.safetensors")), kept)
    if options.start:
        network.load_state_dict(torch.load(options.start))

    encoder = Encoder(pieces, words, Vocabulary.load())
    augmenter = Augmenter(messages, [piece for piece in pieces[3000:] if piece.isalpha() and len(piece) > 3], rng)

    def epoch() -> list[Example]:
        examples = (example(message, encoder, rng) for message in augmenter.epoch())
        return [example for example in examples if len(example.rows) <= MOST_ROWS]

    print(f"training on {len(messages)} messages", flush=True)
    for progress in fit(network, epoch, options.epochs, options.rate, pieces.index("[MASK]")):
        print(progress, flush=True)
        if options.checkpoint:
            torch.save(network.state_dict(), options.checkpoint)
    export(network, pieces, words, options.output)
    print(f"wrote {options.output}")


def common_words(messages: list[markup.Message], pieces: set[str]) -> list[str]:
    """The words that a typing slip is mended to, commonest first."""
    counts = Counter(word for message in messages for word in set(re.findall(r"[a-z]{4,}", message.text.lower())))
    ranked = sorted((word for word in counts if counts[word] >= 4), key=lambda word: (-counts[word], word))

    def is_slip(word: str) -> bool:
        near = (other for other in ranked[:400] if OSA.distance(word, other, score_cutoff=1) == 1)
        return word not in pieces and any(counts[other] > 25 * counts[word] and other[-1] == word[-1] for other in near)

    return [word for word in ranked if not is_slip(word)]


if __name__ == "__main__":
    main()
