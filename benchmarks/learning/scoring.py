"""How fast a transformer model labels Open-i's test split: with its screen, without, and as a plain script.

python -m benchmarks.learning.scoring MODEL_FOLDER
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.learning import openi
from mlcore.classify.transformer.classifier import TransformerClassifier
from mlcore.learners.model import Model, load_model
from mlcore.nn.encoder import device
from mlcore.records import TEST

BATCH = 32
Labeler = Callable[[Sequence[str]], object]


def plain_script(encoder: Path) -> Labeler:
    """Whole reports, in file order, in batches of 32, in float32."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    network = AutoModelForSequenceClassification.from_pretrained(encoder, num_labels=len(openi.KEYS))
    network.to(device()).eval()

    @torch.inference_mode()
    def label(texts: Sequence[str]) -> torch.Tensor:
        batches = (list(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH))
        inputs = (tokenizer(batch, padding=True, truncation=True, return_tensors="pt") for batch in batches)
        return torch.cat([network(**batch.to(device())).logits.sigmoid().cpu() for batch in inputs])

    return label


def timed(name: str, label: Labeler, texts: Sequence[str]) -> float:
    label(["Warm up."])
    wall, processor = time.perf_counter(), time.process_time()
    label(texts)
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{name}: {len(texts) / wall:.0f} reports a second, {wall:.1f} s", end=" ")
    print(f"({processor:.1f} s of processor time) at {openi.load()}", flush=True)
    return processor if device().type == "cpu" else wall


def unscreened(model: Model) -> Model:
    members = [
        replace(it, screen=None) for it in model.newest.members if isinstance(it, TransformerClassifier)
    ]
    ensemble = replace(model.newest, members=members)
    return replace(model, newest=ensemble, answered_by=dict.fromkeys(model.answered_by, ensemble))


def main() -> None:
    parser = openi.parser(__doc__)
    parser.add_argument("model", type=Path, help="from `goldread train --learner transformer`")
    arguments = parser.parse_args()
    test, model = [it for it in openi.read(arguments.data) if it.split == TEST], load_model(arguments.model)
    if "new" not in model.sources.values():
        parser.error("the rules answer all of this model's labels, so its encoder would not run")
    texts, seconds = [record.text for record in test], []
    for name, one in {"Goldread, rules included": model, "reading every sentence": unscreened(model)}.items():
        seconds.append(timed(name, one.predict, texts))
        predictions = one.predict(texts)
        print(openi.score(test, {it.id: predictions.labels(row) for row, it in enumerate(test)}))
    plain = timed("plain script", plain_script(arguments.model / "member-0-0" / "encoder"), texts)
    print(f"{seconds[1] / seconds[0]:.2f} and {plain / seconds[0]:.1f} times as fast,", end=" ")
    print(f"on {device().type} with {torch.get_num_threads()} threads")


if __name__ == "__main__":
    main()
