"""Whether one sentence follows from another, by an 8-bit DeBERTa on ONNX Runtime."""

import math
import shutil
from pathlib import Path

import numpy as np

from beacon.core import hub, inference

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DOWNLOAD_MB = 380
MAX_TOKENS = 128

# A logistic fit to the tuning half of Perspectrum's development set (Chen et al., NAACL 2019): `benchmarks.arena`.
SLOPE, INTERCEPT = 0.44, 0.69

_ENTAILMENT, _CONTRADICTION = 0, 2


def pull(models: Path) -> None:
    """Fetch the published weights, and put their 8-bit form in the folder of models."""
    from beacon.arena.judges.deberta import convert

    files = hub.fetch(MODEL, ["config.json", "tokenizer.json", "model.safetensors"])
    with hub.installing(hub.folder_for(models, MODEL)) as staged:
        convert(files, staged / "model.onnx", MAX_TOKENS)
        shutil.copyfile(files["tokenizer.json"], staged / "tokenizer.json")


def chance_of_pro(margin: float) -> float:
    """From a margin, for a statement that is known to take one side or the other."""
    return 1 / (1 + math.exp(-SLOPE * margin - INTERCEPT))


class Entailment:
    """The model, loaded. Several threads may use it at once, and each call takes one core."""

    def __init__(self, models: Path) -> None:
        folder, remedy = hub.folder_for(models, MODEL), "delete that folder and try again"
        self._tokenizer, self._session = inference.text_model(folder, MAX_TOKENS, remedy)

    def margin(self, statement: str, claim: str) -> float:
        """The log odds that the statement entails the claim rather than contradicts it."""
        ids = np.array(self._tokenizer.encode(statement, claim).ids, np.int64)
        count = len(ids)
        places = np.arange(count, dtype=np.int64)
        rows = np.arange(MAX_TOKENS - count, MAX_TOKENS + count - 1, dtype=np.int64)
        ((logits,),) = self._session.run(
            None, {"ids": ids, "rows": rows, "pairs": places[:, None] - places + count - 1}
        )
        return float(logits[_ENTAILMENT] - logits[_CONTRADICTION])
