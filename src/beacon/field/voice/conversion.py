"""Whisper as OpenAI publishes it, turned into CTranslate2's int8 format with neither torch nor transformers."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from beacon.core.errors import UnusableFile

COPIED = ("tokenizer.json", "preprocessor_config.json")
FILES = ("config.json", "generation_config.json", *COPIED, "model.safetensors")
SECONDS_PER_TIMESTAMP = 0.02


def convert(files: Mapping[str, Path], target: Path) -> None:
    """Write into `target` what faster-whisper loads. `files` says where each of `FILES` lies."""
    try:
        spec = _specification(files)
    except (KeyError, ValueError, SafetensorError) as error:
        raise UnusableFile(f"this is not a Whisper model in the layout of openai/whisper-base ({error!r})") from None
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in COPIED:
        shutil.copyfile(files[name], target / name)


def _specification(files: Mapping[str, Path]) -> Any:
    shape = json.loads(files["config.json"].read_bytes())
    spec = WhisperSpec(
        num_encoder_layers=shape["encoder_layers"],
        num_encoder_heads=shape["encoder_attention_heads"],
        num_decoder_layers=shape["decoder_layers"],
        num_decoder_heads=shape["decoder_attention_heads"],
    )
    weights = _Weights(files["model.safetensors"])
    weights.fill_encoder(spec.encoder)
    weights.fill_decoder(spec.decoder)
    spec.register_vocabulary(_vocabulary(files["tokenizer.json"], shape["vocab_size"]))

    generation = json.loads(files["generation_config.json"].read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())  # English-only models have none.
    spec.validate()
    return spec


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    """Older tokenizers leave out the timestamps, with which the model's vocabulary ends."""
    ids: dict[str, int] = Tokenizer.from_file(str(tokenizer)).get_vocab()
    timestamps = [f"<|{step * SECONDS_PER_TIMESTAMP:.2f}|>" for step in range(size - len(ids))]
    return sorted(ids, key=ids.__getitem__) + timestamps


class _Weights:
    """Copies tensors, by their names in the published file, into the parts of a specification."""

    def __init__(self, path: Path) -> None:
        self._tensors = {name.removeprefix("model."): tensor for name, tensor in load_file(path).items()}

    def fill_encoder(self, encoder: Any) -> None:
        self._linear(encoder.conv1, "encoder.conv1")
        self._linear(encoder.conv2, "encoder.conv2")
        self._stack(encoder, "encoder")

    def fill_decoder(self, decoder: Any) -> None:
        decoder.embeddings.weight = decoder.projection.weight = self._tensor("decoder.embed_tokens.weight")
        self._stack(decoder, "decoder")
        for number, layer in enumerate(decoder.layer):
            name = f"decoder.layers.{number}.encoder_attn"
            queries, keys_and_values, output = layer.attention.linear
            self._linear(queries, f"{name}.q_proj")
            self._linear(keys_and_values, f"{name}.k_proj", f"{name}.v_proj")
            self._linear(output, f"{name}.out_proj")
            self._norm(layer.attention.layer_norm, f"{name}_layer_norm")

    def _stack(self, stack: Any, side: str) -> None:
        """What the encoder and the decoder have in common."""
        stack.position_encodings.encodings = self._tensor(f"{side}.embed_positions.weight")
        self._norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            inputs, output = layer.self_attention.linear
            self._linear(inputs, *(f"{name}.self_attn.{part}" for part in ("q_proj", "k_proj", "v_proj")))
            self._linear(output, f"{name}.self_attn.out_proj")
            self._norm(layer.self_attention.layer_norm, f"{name}.self_attn_layer_norm")
            self._linear(layer.ffn.linear_0, f"{name}.fc1")
            self._linear(layer.ffn.linear_1, f"{name}.fc2")
            self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _linear(self, part: Any, *names: str) -> None:
        """Several projections are fused into one."""
        part.weight = np.concatenate([self._tensor(f"{name}.weight") for name in names])
        part.bias = np.concatenate([self._bias(name) for name in names])

    def _bias(self, name: str) -> NDArray[np.float32]:
        if name.endswith("k_proj"):  # Whisper's keys have none.
            return np.zeros(len(self._tensors[f"{name}.weight"]), np.float32)
        return self._tensor(f"{name}.bias")

    def _norm(self, part: Any, name: str) -> None:
        part.gamma, part.beta = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._tensors[name], np.float32)
