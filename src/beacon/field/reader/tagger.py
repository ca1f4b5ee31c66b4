"""Runs the learned model."""

import threading
from pathlib import Path

import numpy as np

from beacon.core import inference
from beacon.field.reader.decoding import decode
from beacon.field.reader.features import Encoder
from beacon.field.reader.mentions import Tagging
from beacon.field.reader.tokens import Tokens
from beacon.field.reader.vocabulary import Vocabulary

# A run's memory grows with the square of its tokens, to 50 MB, and the runtime keeps what it has once needed.
LONG = 100


class Tagger:
    """The model in one file. Long stretches take turns, and keep no short one waiting."""

    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        self._session = inference.session(path)
        self._short_runs, self._long_runs = threading.Semaphore(2), threading.Semaphore(1)
        lists = self._session.get_modelmeta().custom_metadata_map
        self.encoder = Encoder(lists["pieces"].split("\n"), lists["words"].split("\n"), vocabulary)

    def tag(self, tokens: Tokens, roster: frozenset[str]) -> Tagging:
        """What the model finds in a stretch of a message."""
        encoding = self.encoder.encode(tokens, roster)
        inputs = {"rows": np.array([encoding.rows], np.int64), "picks": np.array([encoding.firsts], np.int64)}
        with self._long_runs if len(tokens) > LONG else self._short_runs:
            *by_row, present, links = (output[0] for output in self._session.run(None, inputs))
        return decode(tokens, [scores[inputs["picks"][0]] for scores in by_row], present, links)
