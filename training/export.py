"""Writes the trained network as the int8 ONNX file that ships."""

import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from beacon.field.reader.features import COLUMN_SIZES
from training.network import OUTPUTS, Network


def export(network: Network, pieces: list[str], words: list[str], path: Path) -> None:
    """The word pieces and the spelling list travel inside the file, so that they cannot part from the weights."""
    sample = torch.ones(1, 9, len(COLUMN_SIZES) + 5, dtype=torch.int64), torch.arange(5)[None]
    with tempfile.TemporaryDirectory() as folder:
        exact, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            network.eval(),
            sample,
            exact,
            input_names=["rows", "picks"],
            output_names=[*OUTPUTS, "present", "links"],
            dynamic_axes={"rows": {1: "length"}, "picks": {1: "picked"}},
            dynamo=False,
        )
        delicate = [
            node.name
            for node in onnx.load(exact).graph.node
            if "columns" in node.name or "link_head" in node.name or "link_relations" in node.name
        ]
        # Seven-bit weights: with eight, processors without VNNI overflow and read differently.
        quantize_dynamic(
            exact,
            small,
            ["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            nodes_to_exclude=delicate,
        )
        model = onnx.load(small)
    onnx.helper.set_model_props(model, {"pieces": "\n".join(pieces), "words": "\n".join(words)})
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(model.SerializeToString())
    unfinished.replace(path)
