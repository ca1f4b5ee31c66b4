"""A real llama-server with a real, tiny model. It proves wires and guards; it is far too small to read a report."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest

from tests.support import eventually, free_port

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
ALIAS = "smol"
CONTEXT = 8192
GGUF = Path(__file__).parents[1] / ".cache" / "smollm2-135m-q8.gguf"
# The model's own chat template has no place for tools.
TEMPLATE = Path(__file__).with_name("llama_tools.jinja")


@contextmanager
def llama_server(context=CONTEXT, threads=1, options=()):
    """The server's address, without a path."""
    program = shutil.which("llama-server")
    if not program:
        pytest.skip("llama-server is not on PATH")
    if not GGUF.exists():
        _convert(GGUF)
    port = free_port()
    command = [program, "--model", GGUF, "--alias", ALIAS, "--host", "127.0.0.1", "--port", port, "--offline"]
    command += ["--ctx-size", context, "--parallel", 1, "--threads", threads, "--temp", 0, "--no-webui"]
    command += ["--jinja", "--chat-template-file", TEMPLATE, *options]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: _is_ready(process, port), timeout=60)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _is_ready(process, port):
    assert process.poll() is None, "llama-server ended before it listened"
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


def _convert(target):
    """Write the published weights as an 8-bit GGUF file: llama.cpp's packages ship no converter."""
    import gguf
    from huggingface_hub import snapshot_download

    folder = Path(snapshot_download(REPOSITORY, allow_patterns=["config.json", "tokenizer.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    target.parent.mkdir(exist_ok=True)
    writer = gguf.GGUFWriter(target.with_suffix(".part"), "llama")
    _describe(writer, config, json.loads((folder / "tokenizer.json").read_bytes()))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads_of = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    q8 = gguf.GGMLQuantizationType.Q8_0
    for name, weights in _tensors(folder / "model.safetensors"):
        if heads := heads_of.get(name.split(".")[-2]):
            # Each head's rotary pairs lie half a head apart here, and side by side in llama.cpp.
            weights = weights.reshape(heads, 2, -1, weights.shape[1]).transpose(0, 2, 1, 3).reshape(weights.shape)
        new_name = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 2:
            writer.add_tensor(new_name, gguf.quantize(weights, q8), raw_dtype=q8)
        else:
            writer.add_tensor(new_name, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    target.with_suffix(".part").replace(target)


def _describe(writer, config, tokenizer):
    from gguf import TokenType

    for add, key in (
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
        (writer.add_bos_token_id, "bos_token_id"),
        (writer.add_eos_token_id, "eos_token_id"),
    ):
        add(config[key])
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    controls = {added["content"] for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_add_bos_token(False)
    writer.add_token_list(tokens)
    writer.add_token_types([TokenType.CONTROL if token in controls else TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])


def _tensors(path):
    """Each tensor of a bfloat16 safetensors file, as float32."""
    import numpy as np

    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = file.read()
    for name, entry in index.items():
        if name != "__metadata__":
            halves = np.frombuffer(data[slice(*entry["data_offsets"])], "<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])
