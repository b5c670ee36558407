"""Entities, states and relations wherever labels are scored, in a scheme that has no labels."""

import json
from dataclasses import replace

import pytest
from django.core.management import call_command

from annotator.models import Job, QueueItem, Reason, Training
from annotator.selectors.evaluation import entity_errors, entity_scores, learning_curve, sites
from annotator.selectors.export import exports, release_files
from annotator.services import releases, scheme_edits
from annotator.services.learning import rounds
from annotator.services.privacy import withdrawing
from annotator.services.reading import readings, seats
from mlcore.annotation import Annotation
from mlcore.loop import RoundSettings
from mlcore.records import TEST
from mlcore.scheme import build_scheme
from tests.support import graphs
from tests.support.lab import Lab
from tests.support.marked_text import gold
from tests.web.test_api import Caller

# No other report has its words, so no fold can learn them.
ODD = gold("Nothing but [finding>at:1/present xanthoma] over the [site1/present base].")


def run(lab, size=0):
    rounds.launch(lab.project, RoundSettings(size=size))
    job = lab.work()
    assert job.state == Job.State.DONE, job.message
    return lab.project.current_round


def page(lab, path):
    response = lab.client(lab.ada).get(lab.url(path))
    assert response.status_code == 200
    return response.text


@pytest.fixture
def lab(db):
    lab = Lab(scheme=graphs.GRAPH)
    lab.add(graphs.reports("HELD", 25, split=TEST) + graphs.reports("pool", 150, read=False))
    return lab


@pytest.mark.django_db(transaction=True)
def test_a_study_of_entities_and_relations_is_scored_checked_and_described(lab, tmp_path):
    run(lab)
    assert "too few marked reports" in page(lab, "evaluation/folds/")
    assert lab.project.current_round.summary["automatic"] == 0
    lab.add([*graphs.reports("gold", 50), replace(ODD, id="odd", patient="Mr Odd", site="north")])
    round_ = run(lab, size=125)

    # Of 15 links the rules get 5, and make 5 wrong. Given the entities, they get 10 and add 5.
    links = entity_scores.relations(round_).evaluation.types["at"]
    figures = links.from_text.f1, entity_scores.of_round(round_).evaluation.states.overall.f1
    assert [(it.model.value, it.rules.value) for it in figures] == [(1, 10 / 25), (1, 35 / 40)]
    assert [it.f1.model.value for it in learning_curve.of_relations(lab.project).points] == [0.4, 1]
    for path in ("", "rounds/2/", "evaluation/relations/", "evaluation/curve/"):
        assert "0.400" in page(lab, path)
    assert "States of entities" in page(lab, "evaluation/")
    assert "| Located at | 15 |" in page(lab, "evaluation/model-card/2/")
    scores = Caller(lab.ada).get("projects/chest/scores").json()
    assert scores["relations"]["overall"]["from_text"]["f1"]["rules"]["value"] == 0.4
    assert (scores["labels"], len(scores["relation_curve"])) == (None, 2)

    folds = entity_errors.out_of_fold(round_)
    odd = lab.project.reports.get(external_id="odd")
    assert len(folds.reports) == 51 and "missed" in [
        it.mistake.fault for it in folds.errors if it[0] == odd.pk
    ]
    assert "Five-fold cross-validation by patient" in page(lab, "evaluation/folds/")
    listed = page(lab, "evaluation/folds/entities/?fault=missed&type=finding")
    assert "xanthoma" in listed and f"reports/{odd.pk}/" in listed and "HELD" not in listed
    assert "xanthoma" not in page(lab, "evaluation/folds/entities/?type=link:suggests")

    rounds.launch_validation(lab.project, "south")
    assert lab.work().state == Job.State.DONE
    ((south, _),) = sites.validated(lab.project)
    assert [(it.reports, it.f1.model.value > it.f1.rules.value) for it in south.marks] == [(25, True)] * 3
    assert "Relations, from the text" in page(lab, "evaluation/sites/")
    assert all(
        it in page(lab, "methods/") for it in ("Relation scores", "Automatic entities", "Sites held out")
    )

    call_command("backup", tmp_path / "backup.zip")
    Training.objects.update(out_of_fold_marks={})
    assert "none to show" in page(lab, "evaluation/folds/entities/")
    call_command("restore", tmp_path / "backup.zip", replace=True)
    assert entity_errors.out_of_fold(round_).errors == folds.errors
    withdrawing.withdraw(lab.project, "Mr Odd")
    assert str(odd.pk) not in Training.objects.get(round=round_).out_of_fold_marks


def test_automatic_entities_are_exported_and_audited_after_their_round_is_gone(lab, tmp_path):
    lab.add(
        graphs.reports("gold", 15) + [replace(it, id=f"again {it.id}") for it in graphs.reports("more", 4)]
    )
    lab.project.items.all().delete()
    run(lab, size=125)
    automatic = list(exports.automatic(lab.project, lab.project.reports.included()))
    truth = {it.id: it for it in graphs.reports("pool", 150)}

    # Not where the model overrules the rule's link or state.
    assert automatic and not any(word in it["text"] for it in automatic for word in ("hides", "history"))
    assert all(Annotation.from_json(it) == truth[it["id"]].annotation for it in automatic)
    assert f"automatically</dt><dd>{len(automatic)}<" in page(lab, "evaluation/audit/")
    call_command("export", lab.project.name, what="auto", output=tmp_path / "auto.csv")
    assert "spans,relations,source" in (tmp_path / "auto.csv").read_text()
    lab.project.items.exclude(reason=Reason.AUDIT).update(state=QueueItem.State.WITHDRAWN)
    for number in range(5):
        item = seats.take_next(lab.rosa).item
        said = truth[item.report.external_id].annotation
        extra = () if number else gold("[site/present The]").spans
        said = replace(said, spans=(*said.spans, *extra))
        readings.submit(item, lab.rosa, readings.Submission(lab.project.version, said, 0))
    rounds.pin(lab.project, lab.project.current_round)
    lab.work()
    run(lab)

    assert entity_errors.audit(lab.project).error_rate.value == 1 / 5
    assert all(words in page(lab, "evaluation/audit/") for words in ("20.0%", "Missed"))
    assert "With a wrong entity, state, code or link: 1." in page(lab, "evaluation/model-card/3/")
    assert "The pinned model, on 5 marked reports" in page(lab, "evaluation/folds/")


def test_only_what_readers_looked_for_is_scored(lab):
    unlinked = [replace(it, relations=None) for it in graphs.reports("older", 10, split=TEST)]
    lab.add([replace(it, spans=tuple(span.mention for span in it.spans)) for it in unlinked])
    fields = graphs.GRAPH.model_dump(by_alias=True)
    added = [*fields["relations"], {"key": "beside", "from": ["site"], "to": ["finding"]}]
    scheme_edits.add_version(lab.project, build_scheme(fields | {"relations": added}))
    # Marking the entities again is not looking for the new relation.
    lab.add([replace(it, relations=None) for it in graphs.reports("HELD", 5, split=TEST)])

    round_ = run(lab)

    scores = entity_scores.relations(round_)
    assert (scores.evaluation.reports, scores.unassessed) == (25, 10)
    assert scores.evaluation.types["beside"].from_text.predicted == 0
    assert entity_scores.of_round(round_).evaluation.states.overall.examples == 35


def test_a_trial_shows_the_entities_and_links_that_come_and_go(lab):
    lab.add(graphs.reports("gold", 10))
    client, posted = lab.client(lab.ada), {"version": 1, "title": "Finding", "key": "finding"}

    def tried(path, **fields):
        assert "Try it on the reports" in page(lab, path)
        response = client.post(lab.url(path), posted | fields, headers={"HX-Request": "true"})
        job = lab.work()
        assert job.state == Job.State.DONE and "granuloma" not in json.dumps(job.result)
        return client.get(response.url).text

    shown = tried("scheme/entities/finding/", terms="opacity\neffusion\ngranuloma")
    assert all(words in shown for words in ("0.857 → 0.857", "96 → 96", "<mark>granuloma", "<mark>nodule"))
    assert "has it" in shown and "HELD" not in shown and "over all labels" not in shown
    shown = tried("scheme/relations/at/", key="at", title="At", sources="finding", targets="site", terms="at")
    assert all(words in shown for words in ("0.667 → 0.800", "nodule → hilum", "lacks it"))


def test_a_data_sheet_counts_states_and_links(lab):
    sheet = release_files.sheet_of(releases.freeze(lab.project, "first")).decode()

    assert "| finding | Finding | 15 | 5 | 0 | 0 |" in sheet and "| at | Located at | 15 | 15 |" in sheet
