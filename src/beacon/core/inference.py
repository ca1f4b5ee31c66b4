"""Running small models on ONNX Runtime, which is imported only when one is loaded."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beacon.core.errors import StorageError

if TYPE_CHECKING:
    from tokenizers import Tokenizer


def session(model: Path) -> Any:
    """The model on the CPU, with the runtime's telemetry off. Several threads may run it at once."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # A run stays on its caller's thread: on models this small, a second thread mostly waits, busily.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The runtime would keep a plan of memory for every length of input that it has seen.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def text_model(folder: Path, max_tokens: int, remedy: str) -> "tuple[Tokenizer, Any]":
    """The tokenizer and the session of a model that has been fetched."""
    from tokenizers import Tokenizer

    try:
        tokenizer, loaded = Tokenizer.from_file(str(folder / "tokenizer.json")), session(folder / "model.onnx")
    except Exception as error:  # Both libraries raise Exception itself or direct heirs of it.
        raise StorageError(f"the model in {folder} cannot be loaded: {remedy}") from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    return tokenizer, loaded
