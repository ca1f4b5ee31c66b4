"""A DeBERTa-v3 classifier as its makers publish it, rebuilt as an 8-bit ONNX graph with neither torch nor transformers.

The graph reads one unpadded sequence. `entailment.py` feeds it.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError
from safetensors.numpy import load_file

from beacon.core.errors import UnusableFile

Floats = NDArray[np.float32]

# DeBERTa has a few huge activations, which ruin a scale shared by a whole tensor. Each block has its own.
BLOCK = 64


def convert(files: Mapping[str, Path], target: Path, max_tokens: int) -> None:
    """Write the graph. Up to 128 tokens apart, DeBERTa's relative positions are plain distances, as here."""
    try:
        shape = json.loads(files["config.json"].read_bytes())
        model = _Graph(load_file(files["model.safetensors"]), shape, max_tokens).build()
    except (KeyError, ValueError, SafetensorError) as error:
        raise UnusableFile(f"this is not a DeBERTa-v3 model for sequence classification ({error!r})") from None
    onnx.save(model, target)


class _Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]], shape: Mapping[str, Any], max_tokens: int) -> None:
        self._tensors = {name.removeprefix("deberta."): tensor for name, tensor in tensors.items()}
        self._shape = shape
        self._heads: int = shape["num_attention_heads"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        zero = shape["position_buckets"]
        rows = self._tensor("encoder.rel_embeddings.weight")[zero - max_tokens + 1 : zero + max_tokens]
        rows = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + shape["layer_norm_eps"])
        self._distances = rows * self._tensor("encoder.LayerNorm.weight") + self._tensor("encoder.LayerNorm.bias")

    def build(self) -> onnx.ModelProto:
        state = self._norm(self._words(), "embeddings.LayerNorm")
        for number in range(self._shape["num_hidden_layers"]):
            state = self._layer(state, f"encoder.layer.{number}")
        pooled = self._op("Gelu", self._linear(self._op("Gather", state, np.array([0])), "pooler.dense"))
        logits = self._op("Gemm", pooled, self._tensor("classifier.weight"), self._tensor("classifier.bias"), transB=1)
        inputs = [
            helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"]),
            # The rows of the table of distances that this length needs, and which of them each pair of tokens has.
            helper.make_tensor_value_info("rows", TensorProto.INT64, ["distances"]),
            helper.make_tensor_value_info("pairs", TensorProto.INT64, ["tokens", "tokens"]),
        ]
        output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, "labels"])
        graph = helper.make_graph(self._nodes, "deberta", inputs, [output], self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def _words(self) -> str:
        table, scales = _quantised(self._tensor("embeddings.word_embeddings.weight"))
        rows = self._op("Cast", self._op("Gather", table, "ids"), to=TensorProto.FLOAT)
        return self._op("Mul", rows, self._op("Gather", scales, "ids"))

    def _layer(self, state: str, name: str) -> str:
        attended = self._linear(self._attention(state, f"{name}.attention.self"), f"{name}.attention.output.dense")
        state = self._norm(self._op("Add", state, attended), f"{name}.attention.output.LayerNorm")
        inner = self._op("Gelu", self._linear(state, f"{name}.intermediate.dense"))
        outer = self._linear(inner, f"{name}.output.dense")
        return self._norm(self._op("Add", state, outer), f"{name}.output.LayerNorm")

    def _attention(self, state: str, name: str) -> str:
        """A score has three terms: content with content, and each side's content with their distance."""
        query, key, value = (self._by_head(self._linear(state, f"{name}.{part}_proj")) for part in _PARTS)
        size = np.array([self._heads, 1, 1])
        forward = self._op("Expand", "pairs", size)
        backward = self._op("Transpose", forward, perm=[0, 2, 1])
        from_key = self._with_distance(key, f"{name}.query_proj", backward)
        scores = self._op(
            "Sum",
            self._op("MatMul", query, self._op("Transpose", key, perm=[0, 2, 1])),
            self._with_distance(query, f"{name}.key_proj", forward),
            self._op("Transpose", from_key, perm=[0, 2, 1]),
        )
        scale = np.array((3 * self._shape["hidden_size"] / self._heads) ** -0.5, np.float32)
        mixed = self._op("MatMul", self._op("Softmax", self._op("Mul", scores, scale)), value)
        return self._op("Reshape", self._op("Transpose", mixed, perm=[1, 0, 2]), np.array([0, -1]))

    def _with_distance(self, content: str, projection: str, pairs: str) -> str:
        table = self._distances @ self._tensor(f"{projection}.weight").T + self._tensor(f"{projection}.bias")
        needed = self._op("Gather", table.reshape(len(table), self._heads, -1).transpose(1, 0, 2), "rows", axis=1)
        products = self._op("MatMul", content, self._op("Transpose", needed, perm=[0, 2, 1]))
        return self._op("GatherElements", products, pairs, axis=2)

    def _by_head(self, rows: str) -> str:
        return self._op("Transpose", self._op("Reshape", rows, np.array([0, self._heads, -1])), perm=[1, 0, 2])

    def _linear(self, rows: str, name: str) -> str:
        weight = self._tensor(f"{name}.weight")
        outputs, inputs = weight.shape
        blocks, scales = _quantised(weight.reshape(outputs, -1, BLOCK))
        unsigned = (blocks.astype(np.int16) + 128).astype(np.uint8)
        options = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        product = self._op("MatMulNBits", rows, unsigned, scales[..., 0], domain="com.microsoft", **options)
        return self._op("Add", product, self._tensor(f"{name}.bias"))

    def _norm(self, rows: str, name: str) -> str:
        weight, bias = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")
        return self._op("LayerNormalization", rows, weight, bias, epsilon=self._shape["layer_norm_eps"])

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def _constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant_{len(self._constants)}"))
        return str(self._constants[-1].name)

    def _tensor(self, name: str) -> Floats:
        return self._tensors[name].astype(np.float32)


_PARTS = ("query", "key", "value")


def _quantised(values: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and for each run along the last axis the scale that restores them."""
    scales = np.maximum(np.abs(values).max(axis=-1, keepdims=True), np.float32(1e-8)) / np.float32(127)
    return np.rint(values / scales).astype(np.int8), scales
