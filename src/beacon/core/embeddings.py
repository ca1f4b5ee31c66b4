"""Sentences as vectors, by a quantised MiniLM on ONNX Runtime."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from beacon.core import hub, inference

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
MAX_TOKENS = 256

_FILES = {"onnx/model_quantized.onnx": "model.onnx", "tokenizer.json": "tokenizer.json"}


def is_installed(models: Path) -> bool:
    """Whether the folder of models holds this one."""
    return hub.folder_for(models, MODEL).is_dir()


def pull(models: Path, source: Path | None = None) -> Path:
    """Put the model in the folder of models, from the hub or from a copy of its repository."""
    target = hub.folder_for(models, MODEL)
    files = hub.fetch(source or MODEL, list(_FILES))
    with hub.installing(target) as staged:
        for name, path in files.items():
            shutil.copyfile(path, staged / _FILES[name])
    return target


class Embedder:
    """The model, loaded. Several threads may use it at once, and each call takes one core."""

    def __init__(self, models: Path) -> None:
        folder, remedy = hub.folder_for(models, MODEL), "run `beacon models pull --force`"
        self._tokenizer, self._session = inference.text_model(folder, MAX_TOKENS, remedy)

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """A row of length 1 for each text, so that the product of two rows is their similarity."""
        import numpy as np

        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        # One at a time: the model quantises over a whole batch, so a vector would depend on its neighbours.
        for row, text in enumerate(texts):
            ids = np.array([self._tokenizer.encode(text).ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            mean = self._session.run(None, inputs)[0][0].mean(axis=0)
            vectors[row] = mean / np.linalg.norm(mean)
        return vectors
