"""What rounds keep of the rules' work: it changes no result, and goes with its reports."""

import json
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import transaction

from annotator.jobs import kept_corpus
from annotator.models import Prediction, Project, QueueItem
from annotator.selectors import kept_blocks, round_sample
from annotator.selectors.export.export_file import Export
from annotator.services import scheme_edits
from annotator.services.archive import exclusions, importing
from annotator.services.background import job_files, shards
from annotator.services.backup import restoring, writing
from annotator.services.learning import new_reports
from annotator.services.privacy import withdrawing
from annotator.storage import kept
from mlcore.records import Edition, Record, Status
from mlcore.rules import RuleLabeler
from mlcore.scheme import dump_scheme, parse_scheme
from tests.support.lab import records
from tests.workflow.test_rounds import run

THEIRS = Record("ACC-71", "Effusion after a zebrafinch bite.", patient="00482913")


@pytest.fixture(autouse=True)
def ruled(monkeypatch):
    """The texts that a job has had to give the rules. Samples, shards and blocks are small."""
    texts, read = [], kept_corpus.read_corpus

    def noting(scheme, own, *more):
        texts.extend(own)
        return read(scheme, own, *more)

    kept.forget_all()
    monkeypatch.setattr(kept_corpus, "read_corpus", noting)
    monkeypatch.setattr(round_sample, "SAMPLE", 10)
    monkeypatch.setattr(round_sample, "_SAMPLED_PER_PICK", 1)
    monkeypatch.setattr(shards, "REPORTS_PER_SHARD", 40)
    monkeypatch.setattr(kept, "REPORTS_PER_BLOCK", 40)
    return texts


def files(settings):
    return sorted(it for it in Path(settings.HOME, ".kept").rglob("*") if it.is_file())


def is_kept(settings, word):
    return any(word in it.read_bytes() for it in files(settings))


def results(lab):
    job = run(lab)
    assert job.state == "done", job.message
    columns = [it.name for it in Prediction._meta.concrete_fields if it.name not in ("id", "round")]
    rows = job.round.predictions.order_by("report").values_list(*columns)
    items = QueueItem.objects.filter(round=job.round).order_by("priority")
    stored = [[bytes(it) if isinstance(it, memoryview) else it for it in row] for row in rows]
    return stored, list(items.values_list("report", "reason", "blind", "doubts")), job.round.summary


def edit(lab, old, new):
    text = dump_scheme(lab.project.scheme)
    assert old in text
    scheme_edits.save(
        lab.project, lab.project.version, lambda _: parse_scheme(text.replace(old, new, 1)), None
    )


@pytest.mark.django_db
def test_a_later_round_redoes_only_what_has_changed_and_gives_what_a_cold_start_gives(lab, ruled, settings):
    def redone():
        root = Path(settings.HOME, ".kept")
        aside = root.rename(root.with_name(".aside"))
        with transaction.atomic():
            cold = results(lab)
            transaction.set_rollback(True)
        lab.project.refresh_from_db()
        kept.forget_all()
        aside.rename(root)
        ruled.clear()
        assert results(lab) == cold
        return set(ruled)

    read = [
        replace(it, labels={"effusion": "present" if "left" in it.text else "absent"}) for it in records(15)
    ]
    final = Record("H1", "No pneumothorax.", edition=Edition(Status.FINAL, "2024-05-02T09"))
    lab.add([*read, *records(70, 15), final, Record("fluid", "Some pleural fluids. Wombat.")])
    run(lab)
    assert len(ruled) == 87

    lab.add([replace(final, text="Thin pneumothorax.", edition=Edition(Status.CORRECTED, "2024-05-02T14"))])
    lab.add([THEIRS])
    lab.read(lab.rosa, effusion="present")
    exclusions.exclude(
        lab.project, lab.project.reports.filter(external_id="R40").values_list("pk", flat=True), "Odd"
    )
    # As when a restore gives a row's id to another text.
    lab.project.reports.filter(external_id="R41").update(text="Possible cardiomegaly.")
    assert redone() == {"Thin pneumothorax.", THEIRS.text, "Possible cardiomegaly."}

    edit(lab, "[effusion]", "[effusion, pleural fluid]")
    assert redone() == {"Some pleural fluids. Wombat."}

    edit(lab, "  parent: pleural\n", "\n")
    assert len(redone()) == 87


@pytest.mark.django_db
def test_an_export_takes_the_evidence_that_is_kept_and_still_holds(lab, monkeypatch):
    texts, label = [], RuleLabeler.label
    lab.add([*records(50), Record("fluid", "Some pleural fluids. No effusion. Wombat. No effusion.")])
    run(lab)
    lab.add([THEIRS])
    monkeypatch.setattr(RuleLabeler, "label", lambda self, text: texts.append(text) or label(self, text))

    def redone(format="jsonl"):
        texts.clear()
        Export("predictions", format).write(lab.project, lab.project.reports.included(), out := BytesIO())
        rules = RuleLabeler(lab.project.scheme)
        for line in map(json.loads, out.getvalue().splitlines() if format == "jsonl" else ()):
            found = label(rules, lab.project.reports.get(external_id=line["id"]).text)
            assert json.dumps(line["evidence"]) == json.dumps(found.evidence)
        return {text[:12] for text in texts}

    assert redone() == {THEIRS.text[:12]}
    edit(lab, "[effusion]", "[effusion, pleural fluid]")
    lab.project.reports.filter(external_id="R41").update(text="Cardiomegaly.")
    assert redone() == {THEIRS.text[:12], "Some pleural", "Cardiomegaly"}
    kept.forget_all()
    assert redone("csv") == {THEIRS.text[:12]}
    assert redone() and len(texts) == 52


@pytest.mark.django_db
def test_damaged_files_and_those_of_another_engine_are_made_again(lab, ruled, settings, monkeypatch):
    lab.add(100)
    run(lab)
    first, second, *_ = paths = files(settings)
    sizes = [len(kept_blocks.Block.read(lab.project.pk, int(it.stem)).report_ids) for it in paths]
    first.write_bytes(first.read_bytes().replace(b"effusion", b"affusion", 1))
    second.write_bytes(b"")

    for engine, expected in [(kept_blocks.engine_digest(), sum(sizes[:2])), ("newer", 100), ("newer", 0)]:
        ruled.clear()
        monkeypatch.setattr(kept_blocks, "engine_digest", lambda engine=engine: engine)
        assert (run(lab, size=0).state, len(ruled)) == ("done", expected)


@pytest.mark.django_db(transaction=True)
def test_nothing_kept_outlives_its_report_or_enters_a_backup(lab, settings, tmp_path):
    lab.add([*records(12), THEIRS])
    writing.write(tmp_path / "before.zip")
    batch = lab.add([Record("wrong", "A wombat's lobectomy.")]).batch
    everyone = round_sample.records_by_id(lab.project.reports.values_list("pk", flat=True))
    # A round that was cancelled, and whose process has yet to end.
    straggler = kept_corpus.KeptCorpus(lab.project.pk, lab.project.scheme)
    straggler.of(everyone)
    assert is_kept(settings, b"zebrafinch")
    writing.write(tmp_path / "after.zip")
    assert not [name for name in ZipFile(tmp_path / "after.zip").namelist() if "kept" in name]

    for word, remove in [
        (b"wombat", lambda: importing.take_back(batch)),
        (b"zebrafinch", lambda: withdrawing.withdraw(lab.project, THEIRS.patient)),
    ]:
        assert is_kept(settings, word)
        remove()
        assert not is_kept(settings, word)
        straggler.of(everyone)
        assert (is_kept(settings, word), is_kept(settings, b"cardiomegaly")) == (False, True)

    kept.write(lab.project.pk + 1, 0, lambda: b"of a project that is gone")
    job_files.remove_old_files()
    assert {it.parent.name for it in files(settings)} == {str(Project.objects.get().pk)}
    restoring.restore(tmp_path / "before.zip", replace=True)
    assert not files(settings)


@pytest.mark.django_db
def test_reports_that_were_excluded_during_the_round_count_as_new_once_restored(lab):
    lab.add(12)
    first, second = lab.project.reports.order_by("pk").values_list("pk", flat=True)[:2]
    exclusions.exclude(lab.project, [first], "Odd")
    run(lab)
    lab.add(1)

    def new():
        return set(new_reports.unlabelled(lab.project).values_list("external_id", flat=True))

    exclusions.exclude(lab.project, [second], "Odd")
    assert new() == {"R12"}
    exclusions.restore(lab.project, [first])
    assert new() == {"R0", "R12"}
