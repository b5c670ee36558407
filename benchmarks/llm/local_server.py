"""Serves a SmolLM2 model of the model hub with llama.cpp, whose conda package has no converter."""

import json
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download

from mlcore.llm import Server

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


def program(name: str = "llama-server") -> str | None:
    """On the path, or where `make llama` puts it."""
    return shutil.which(name) or shutil.which(name, path=Path(sys.prefix, "llama", "bin"))


def convert(model: str, out: Path) -> Path:
    """Write the model as a GGUF file, in 32 bits: conda-forge's build lacks AVX, and is slow at fewer."""
    folder = Path(snapshot_download(model, allow_patterns=["*.json", "*.safetensors", "merges.txt"]))
    config, writer = json.loads((folder / "config.json").read_bytes()), gguf.GGUFWriter(out, "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = sorted(vocabulary := tokenizer["model"]["vocab"], key=vocabulary.get)
    special = {it["content"] for it in tokenizer["added_tokens"]}
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if it in special else "NORMAL"] for it in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, stored in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        bits = np.frombuffer(stored["data"], np.uint16).reshape(stored["shape"])
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, and the hub's layout the two halves of a head.
            bits = bits.reshape(count, 2, -1, bits.shape[1]).swapaxes(1, 2).reshape(bits.shape)
        known = str(names.get_name(name, try_suffixes=[".weight"]))
        writer.add_tensor(known, np.left_shift(bits, 16, dtype=np.uint32).view(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return out


def quantised(file: Path, kind: str) -> Path:
    out = file.with_suffix(f".{kind}.gguf")
    subprocess.run([str(program("llama-quantize")), file, out, kind, "1"], check=True, capture_output=True)
    return out


@contextmanager
def serving(file: Path, name: str, context: int = 4096) -> Iterator[Server]:
    """On one thread. Its one slot keeps the start of the last prompt, so instructions are read only once."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size {context} --threads 1 --parallel 1 --no-warmup"
    command = [str(program()), "--model", str(file), *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_ready(port):
                if process.poll() is not None:
                    raise SystemExit(f"llama-server stopped. Run it to see why: {' '.join(command)}")
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{port}/v1", name, timeout=1800, parallel=1)
        finally:
            process.kill()


def _is_ready(port: int) -> bool:
    with suppress(OSError):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False
