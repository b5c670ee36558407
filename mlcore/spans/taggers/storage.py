"""A tagger's own files: a description in JSON, and weights in safetensors."""

import json
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from mlcore.errors import Refusal

_VERSION = 1
_DESCRIPTION, _WEIGHTS = "tagger.json", "tagger.safetensors"


def write_tagger(folder: Path, description: dict[str, Any], network: nn.Module) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _DESCRIPTION).write_text(json.dumps({"version": _VERSION} | description), encoding="utf-8")
    save_file({name: weight.contiguous() for name, weight in network.state_dict().items()}, folder / _WEIGHTS)


def read_tagger(folder: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    description = json.loads((folder / _DESCRIPTION).read_bytes())
    if (version := description.pop("version")) != _VERSION:
        raise Refusal(
            f"The tagger in {folder} has format version {version}, and this Goldread reads "
            f"version {_VERSION}. Use the Goldread that wrote it, or train it again."
        )
    return description, load_file(folder / _WEIGHTS)
