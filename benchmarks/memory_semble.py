"""semble's side of `benchmarks.memory_long`, for a Python of its own: questions on stdin, ranked paths on stdout."""

import json
import sys
from pathlib import Path

import numpy as np
from model2vec import StaticModel
from semble import SembleIndex
from tokenizers import Tokenizer


def static_model(folder: Path) -> str:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    StaticModel(np.load(folder / "vectors.npy"), tokenizer, normalize=True).save_pretrained(folder / "model")
    return str(folder / "model")


def main(folder: str, stand_in: str | None = None) -> None:
    index = SembleIndex.from_path(folder, model_path=stand_in and static_model(Path(stand_in)))
    found = [[hit.chunk.file_path for hit in index.search(question, top_k=50)] for question in json.load(sys.stdin)]
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
