"""Which reports a model that was trained on Open-i's train split marks as unfamiliar.

python -m benchmarks.nightly.unfamiliar [--data FOLDER]
"""

import json
from dataclasses import replace
from pathlib import Path

import yaml

from benchmarks.learning import openi
from mlcore.loop import RoundSettings, train
from mlcore.records import TEST, Record

HEADER = "NORTHFIELD COUNTY HOSPITAL\nImaging services, outpatient wing\n"
SIGNATURE = (
    "\nAuthenticated by Dr. Amal Brandt, attending.\nPhone the duty desk with any query about this report."
)


def main() -> None:
    data = openi.parser(__doc__).parse_args().data
    records = openi.read(data)
    test = [it.text for it in records if it.split == TEST]
    cases = [json.loads(line)["text"] for line in (data / "codiesp.jsonl").read_bytes().splitlines()]
    written = yaml.safe_load(Path(__file__).with_name("other-examinations.yaml").read_bytes())
    others = [text for texts in written.values() for text in texts]
    sets = {
        "Open-i's test split": test,
        "The same, with a new header and signature": [HEADER + text + SIGNATURE for text in test],
        "CodiEsp": cases,
        "Model-written CT, MR and ultrasound": others,
        **{f"Of those, {name}": texts for name, texts in written.items()},
    }
    unread = [
        it if it.split == TEST or at % 10 == 0 else replace(it, labels=None) for at, it in enumerate(records)
    ]
    strays = [Record(f"stray {at}", text) for at, text in enumerate(others)]
    models = [train(openi.flags(), it, RoundSettings()) for it in (records, unread + strays)]
    print("| Reports | Number | All read | A tenth read, with strays |\n|---|---|---|---|")
    for name, texts in sets.items():
        shares = (sum(bool(it.unfamiliar) for it in model.judge(texts)) / len(texts) for model in models)
        print(f"| {name} | {len(texts):,} | {' | '.join(f'{it:.1%}' for it in shares)} |")


if __name__ == "__main__":
    main()
