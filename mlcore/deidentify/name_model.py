"""A pretrained model that marks people's names. It loads torch."""

from pathlib import Path
from typing import Any

from transformers import AutoModelForTokenClassification, AutoTokenizer, TokenClassificationPipeline

from mlcore.nn.encoder import device, pretrained
from mlcore.text import Range

LEAST_SCORE = 0.9
_PERSON = {"PER", "PERSON", "NAME", "PATIENT", "DOCTOR", "STAFF"}
# In tokens, so that a name on the edge of one piece of a long text is whole in the next.
_OVERLAP = 32


class NameModel:
    """Gives the ranges of a text that it is sure are people's names."""

    def __init__(self, name: str | Path) -> None:
        remedy = "Check its name, or download it on a machine with internet access and give its folder."
        self._pipeline = pretrained(_load, name, "name model", remedy)

    def __call__(self, text: str) -> list[Range]:
        return [
            (it["start"], it["end"])
            for it in (self._pipeline(text) if text.strip() else ())
            if it["entity_group"].upper() in _PERSON and it["score"] >= LEAST_SCORE
        ]


def _load(name: str | Path, offline: bool) -> Any:
    options: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
    network = AutoModelForTokenClassification.from_pretrained(name, **options)
    if not _PERSON & {label.rpartition("-")[2].upper() for label in network.config.id2label.values()}:
        raise ValueError("It has no label for a person.")
    return TokenClassificationPipeline(
        model=network,
        tokenizer=AutoTokenizer.from_pretrained(name, **options),
        device=device(),
        aggregation_strategy="first",
        stride=_OVERLAP,
    )
