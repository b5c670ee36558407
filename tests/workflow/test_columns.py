"""The archive's arrays and word index: the same as the tables, whatever has happened to them."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from dateutil.relativedelta import relativedelta
from django.core.management import call_command
from django.db import connection, transaction
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from annotator.models import Batch, Prediction, Report, SearchText
from annotator.selectors import follow_ups, search, words
from annotator.selectors.columns import tables, word_index
from annotator.selectors.columns.reports import Columns
from annotator.services.archive import columns, exclusions, importing
from annotator.services.backup import restoring, writing
from annotator.services.privacy import withdrawing
from annotator.storage import blocks, stamps
from annotator.storage.coded import Coded
from mlcore.records import Record
from tests.support.lab import Lab

PIECES = ["no", "Pleural", "effusion", "épanchement", "ÉPANCHEMENT", "Straße", "50%", "a_b", "a\\b", "l'air"]
PIECES += ['"', "AND", "NOT", "NEAR(", "*", "-", "e", "ﬁbrose", "肺", "¨", "\u0301", "1", " ", " ", " ", "\n"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)


@pytest.fixture
def small_blocks(settings, tmp_path, monkeypatch):
    """Four reports a block."""
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    with monkeypatch.context() as patched:
        patched.setattr(stamps, "BLOCK_BITS", 2)
        stamps.unwatch()
        stamps.watch()
        yield
    stamps.unwatch()
    stamps.watch()


def indexed():
    columns.catch_up(columns.missing())
    assert not columns.missing()


def found(lab, query):
    return sorted(search.find(lab.ada, search.Query(words=query)).values_list("external_id", flat=True))


def stored_bytes(settings):
    return b"".join(it.read_bytes() for it in (settings.HOME / ".blocks").rglob("*") if it.is_file())


def test_the_index_finds_what_a_scan_finds(db, small_blocks, monkeypatch):
    lab, random = Lab(), np.random.default_rng(0)
    texts = ["x" + "".join(random.choice(PIECES, 14)) for _ in range(30)]
    lab.add([Record(f"R{at}", text, patient=f"P {at % 4}") for at, text in enumerate(texts)])
    Lab("other").add([Record("R1", texts[0])])
    indexed()
    reports, stored = Columns(lab.project), dict(SearchText.objects.values_list("pk", "folded"))
    monkeypatch.setattr(word_index, "_FEW_WORDS", 2)
    parts = st.builds(
        lambda text, at, size: text[at : at + size], st.sampled_from(texts), *[st.integers(0, 20)] * 2
    )

    @examples(max_examples=250, suppress_health_check=list(HealthCheck))
    @given(st.lists((TEXTS | parts).flatmap(lambda it: st.sampled_from([it, f'"{it}"'])), max_size=2))
    def check(typed):
        wanted = [words.folded_text(it) for it in words.phrases(" ".join(typed))]
        expected = [pk for pk in reports.report_ids.tolist() if all(it in stored[pk] for it in wanted)]
        assert reports.report_ids[words.holding(reports, " ".join(typed))].tolist() == expected
        scanned = [word_index._scanned(block, wanted) for block in stamps.current(stamps.TEXTS, 0)]
        assert reports.report_ids[reports.mask(np.concatenate(scanned))].tolist() == expected

    check()


def test_a_phrase_does_not_run_on_into_the_next_report(db):
    lab = Lab()
    lab.add([Record("A", "Left"), Record("base", "Clear.")])
    indexed()

    assert (found(lab, '"left base"'), found(lab, "left")) == ([], ["A"])


def test_searches_follow_every_change_and_a_withdrawal_leaves_no_trace(
    transactional_db, small_blocks, settings
):
    lab = Lab()
    lab.add([Record(f"R{at}", f"Clear lungs {at}.", patient=f"P{at}") for at in range(9)])
    lab.add([Record("X", "Zebra stripes.", patient="PX", meta={"ward": "Okapi"})])
    indexed()
    backup = settings.HOME.parent / "backup.zip"
    assert not [it for it in writing.write(backup).files if "blocks" in it]
    assert found(lab, "zebra") == ["X"]

    corrected = importing.store(lab.project, [Record("R1", "Zebra too.")], ["b"], corrections=True)
    assert found(lab, "zebra") == ["R1", "X"]
    indexed()
    importing.take_back(corrected.batch)
    assert (found(lab, "zebra"), found(lab, '"lungs 1"')) == (["X"], ["R1"])

    with transaction.atomic():
        exclusions.exclude(lab.project, lab.project.reports.values_list("pk", flat=True), "All")
        assert found(lab, "") == []
        transaction.set_rollback(True)
    assert len(found(lab, "")) == 10

    indexed()
    assert b"zebra" in stored_bytes(settings) and b"Okapi" in stored_bytes(settings)
    # The worker has read a block, and writes it only after the withdrawal.
    block = lab.project.reports.get(external_id="X").pk >> stamps.BLOCK_BITS
    stamp = stamps.current(stamps.TEXTS, 0)[block]

    def read_then_withdraw(*arguments):
        contents = word_index.WORDS.compute(*arguments)
        withdrawing.withdraw(lab.project, "PX")
        return contents

    replace(word_index.WORDS, compute=read_then_withdraw).make(0, block, stamp)
    assert b"zebra" not in stored_bytes(settings) and b"Okapi" not in stored_bytes(settings)
    assert found(lab, "zebra") == []

    indexed()
    restoring.restore(backup, replace=True)
    assert found(lab, "zebra") == ["X"]
    lab.add([Record("Y", "Another zebra.")])
    assert found(lab, "zebra") == ["X", "Y"]

    indexed()
    restoring.restore(backup, replace=True)
    assert b"another" not in stored_bytes(settings)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only there are imports hidden")
def test_an_import_is_in_the_arrays_only_once_it_is_shown(db):
    lab = Lab()
    lab.add([Record("A", "Clear.")])
    lab.add([Record("B", "Clear too.", meta={"ward": "East"})])
    later = lab.project.reports.get(external_id="B")
    Batch._base_manager.filter(pk=later.batch_id).update(hidden_from=later.pk, hidden_to=later.pk)
    indexed()
    assert (len(Columns(lab.project)), Columns(lab.project).further_names) == (1, [])

    Batch._base_manager.update(hidden_from=None, hidden_to=None)
    assert (found(lab, "clear"), Columns(lab.project).further_names) == (["A", "B"], ["ward"])


def test_damaged_files_and_changes_that_no_trigger_saw_are_made_good(db, settings, tmp_path):
    settings.HOME, lab = tmp_path, Lab()
    lab.add([Record("A", "Clear."), Record("B", "Effusion.")])
    indexed()
    for path in (tmp_path / ".blocks").glob("*/*"):
        path.write_bytes(path.read_bytes()[:50])
    assert found(lab, "clear") == ["A"]

    connection.check_constraints()
    stamps.unwatch()
    lab.project.reports.filter(external_id="A").update(exclusion="Unseen")
    stamps.watch()
    assert found(lab, "") == ["B"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite remakes a table to alter it")
def test_a_migration_that_remakes_a_table_leaves_it_watched(transactional_db):
    lab = Lab()
    lab.add([Record("A", "Clear."), Record("B", "Clear."), Record("C", "Clear.")])
    indexed()
    with connection.schema_editor() as editor:
        for model in Report, SearchText, Prediction:
            editor._remake_table(model)
    lab.project.reports.filter(external_id="A").update(exclusion="By the migration")

    call_command("migrate", verbosity=0)

    assert found(lab, "clear") == ["B", "C"]
    lab.project.reports.filter(external_id="B").update(exclusion="After it")
    assert found(lab, "clear") == ["C"]


def test_machines_keep_each_others_files_until_they_are_outdated_and_pass_strays_by(db, settings, tmp_path):
    settings.HOME, lab = tmp_path, Lab()
    lab.add(1)
    here, there = (replace(tables.REPORTS, digest=it.strip) for it in ("here", "there"))
    for derived in here, there:
        derived.blocks(lab.project.pk)
    (tmp_path / ".blocks" / ".DS_Store").touch()

    blocks.keep_only(lambda: [(here, lab.project.pk)])
    assert not here.missing(lab.project.pk) + there.missing(lab.project.pk)

    lab.add(1)
    blocks.keep_only(lambda: [(here, lab.project.pk)])
    assert not stored_bytes(settings)


@given(st.dates(date(1900, 1, 1)), st.sampled_from([0, 1, 6, 24, 0.5, 1.84, 10**6, None, "soon"]))
def test_due_days_go_by_the_calendar(start, months):
    (due,) = follow_ups.due_days(np.array([(start - date(1970, 1, 1)).days]), Coded.of([months]), "months")
    try:
        step = relativedelta(months=months) if months % 1 == 0 else timedelta(round(months * 365.25 / 12))
        expected = (start + step - date(1970, 1, 1)).days
    except (TypeError, ValueError, OverflowError):
        expected = (date.max - date(1970, 1, 1)).days + 1
    assert due == expected
