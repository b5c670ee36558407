"""Wrote stored.zip, with release 1 (commit e87c1f5) on the path. It does not run on later code.

PYTHONPATH=A_CHECKOUT_OF_IT python write.py stored.zip
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

OUT = Path(sys.argv[1]).resolve()
os.chdir(tempfile.mkdtemp())
os.environ |= {"GOLDREAD_HOME": "home", "DJANGO_SETTINGS_MODULE": "annotator.settings"}


def goldread(*arguments, to=None):
    out = subprocess.check_output([sys.executable, "-m", "annotator", *arguments])
    if to:
        Path(to).parent.mkdir(exist_ok=True)
        Path(to).write_bytes(out)


def write_chest():
    """Two readers, with something of every kind left half done."""
    from annotator.services.archive import exclusions, importing
    from annotator.services.privacy import withdrawing
    from annotator.services.project import tokens
    from annotator.services.reading import notes, queue
    from tests.support.lab import Lab, records

    lab = Lab(evaluation_size=3, readers=2)
    lab.add(40)
    withdrawing.withdraw(lab.project, "p38")
    for _ in range(3):
        lab.read(lab.rosa, cardiomegaly="present")
        lab.read(lab.ben, cardiomegaly="present")
    free = list(lab.project.reports.filter(split="train").order_by("pk"))
    queue.request(lab.project, [report.pk for report in free[:7]])
    for rosas, bens in [("present", "present"), ("present", "absent"), ("uncertain", "absent")]:
        item = lab.read(lab.rosa, effusion=rosas).item
        lab.read(lab.ben, effusion=bens)
    lab.read(lab.judy, effusion="absent")
    notes.flag(item, lab.rosa, "The side is unclear.")
    lab.read(lab.rosa, side="left")
    lab.add([report.as_record({"pleural": "absent", "effusion": "present"}) for report in free[6:8]])
    exclusions.exclude(lab.project, [free[3].pk, free[4].pk], "Wrong study")
    corrected = replace(free[5].as_record(), text="Large right pneumothorax.")
    importing.store(lab.project, [corrected], ["corrections.csv"], corrections=True)
    lab.add([replace(record, labels={"cardiomegaly": "absent"}) for record in records(6, start=40)])
    run_round(lab)
    Path("token.txt").write_text(tokens.issue(lab.ada.user))
    goldread("release", "chest", "v1", "-o", "release")


def write_moved():
    """A label is moved under another, and a new one is read."""
    from annotator.services.scheme import label_use, scheme_edits
    from mlcore.scheme import parse_scheme
    from tests.support.lab import Lab

    lab = Lab("moved", parse_scheme("name: flat\nlabels: [{key: a}, {key: b}]"))
    lab.queue(2)
    lab.read(lab.rosa, a="present")
    lab.read(lab.rosa)
    for label in ({"key": "a", "parent": "b"}, {"key": "c", "parent": None}):
        scheme_edits.save(
            lab.project, lab.project.version, partial(scheme_edits.with_label, label=label), None
        )
    label_use.queue_missing(lab.project, ["c"])
    lab.read(lab.rosa, c="present")
    lab.read(lab.rosa)


def write_entities():
    from annotator.models import Job
    from mlcore.scheme import load_scheme
    from mlcore.synthetic import ultrasound_reports
    from tests.support.lab import TEXTS, Lab
    from tests.support.marking import BOTH, coded, mark, span

    lab = Lab("entities", load_scheme("radiology-entities-es"))
    made = list(ultrasound_reports(12, 1))
    lab.add([*made[:6], *(replace(record, spans=None) for record in made[6:])])
    run_round(lab)
    lab = Lab("coded", coded(BOTH, Path()))
    lab.queue(6)
    mark(lab, lab.rosa, [span(TEXTS[0], "finding", "effusion", code="J90")], effusion="present")
    mark(lab, lab.rosa, [])
    run_round(lab)
    lab.project.jobs.create(kind="export", params={"what": "gold\0"}, state=Job.State.FAILED)


def run_round(lab):
    from annotator.services.learning import rounds
    from mlcore.loop.settings import RoundSettings

    rounds.launch(lab.project, RoundSettings(size=3))
    assert lab.work().state == "done"


def write_models():
    """Each learner's. The encoder is tiny and starts from random weights, to keep the file small."""
    from transformers import BertConfig, BertModel, BertTokenizer

    from mlcore.scheme import dump_scheme
    from tests.support.lab import SCHEME, TEXTS
    from tests.support.marking import BOTH, span

    words = sorted({word for text in TEXTS for word in text.lower().replace(".", " .").split()})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer(vocab={word: at for at, word in enumerate(vocabulary)}).save_pretrained("encoder")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained("encoder")
    Path("labels.yaml").write_text(dump_scheme(SCHEME))
    Path("both.yaml").write_text(dump_scheme(BOTH))
    Path("texts.jsonl").write_text("".join(json.dumps({"id": text, "text": text}) + "\n" for text in TEXTS))
    with Path("gold.jsonl").open("w") as file:
        for number in range(40):
            text = f"{TEXTS[number % 5]} Study {number}."
            spans = [span(text, "finding", it).as_json() for it in ("effusion", "pneumothorax") if it in text]
            labels = {"effusion": ["present", "absent", *["unmentioned"] * 3][number % 5]}
            print(json.dumps({"id": str(number), "text": text, "labels": labels, "spans": spans}), file=file)
    rows = map(json.loads, Path("gold.jsonl").read_text().splitlines())
    Path("label-gold.jsonl").write_text("".join(json.dumps(row | {"spans": None}) + "\n" for row in rows))
    for name, scheme, gold, *options in [
        ("linear", "labels.yaml", "label-gold.jsonl"),
        ("ensemble", "labels.yaml", "label-gold.jsonl", "--ensemble"),
        ("transformer", "both.yaml", "gold.jsonl", "--learner", "transformer", "--encoder", "encoder"),
        ("bilstm-crf", "both.yaml", "gold.jsonl", "--learner", "bilstm-crf"),
    ]:
        goldread("train", "--scheme", scheme, gold, "--out", f"models/{name}", *options)
    goldread("export", "coded", "--what", "model", "-o", "models/coded")
    for model in sorted(Path("models").iterdir()):
        goldread("label", "--model", str(model), "texts.jsonl", to=f"labelled/{model.name}.jsonl")
    shutil.rmtree("encoder")


def main():
    import django
    from django.core.management import call_command
    from django.db import connection

    django.setup()
    call_command("migrate", verbosity=0)
    write_chest()
    write_moved()
    write_entities()
    write_models()
    for project in ("chest", "moved", "entities", "coded"):
        for what in ("gold", "reports", "queue", "predictions", "auto"):
            goldread("export", project, "--what", what, to=f"exports/{project}-{what}.jsonl")
    goldread("backup", "backup.zip")
    connection.close()
    for leftover in Path("home").glob("broker.sqlite3*"):
        leftover.unlink()
    shutil.make_archive(str(OUT.with_suffix("")), "zip")


main()
