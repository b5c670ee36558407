"""The results section, with its figures."""

from collections.abc import Iterator
from typing import NamedTuple

from annotator.selectors import provenance
from annotator.selectors.evaluation.sites import SiteScores
from annotator.selectors.export import conduct, model_card
from annotator.selectors.export.markdown import Blocks, deeper, escape, table
from annotator.selectors.paper import flow
from annotator.selectors.paper.phrases import gap, period
from annotator.selectors.paper.study import Study
from annotator.selectors.prevalence import plots
from annotator.selectors.prevalence.estimates import Question
from annotator.selectors.quality import finding_agreement, reader_figures
from mlcore.evaluation import wording
from mlcore.records import TEST, TRAIN

MOST_SITES = 20


class Figure(NamedTuple):
    name: str
    caption: str
    svg: str


def write(study: Study) -> Iterator[str | Figure]:
    boxes = flow.of_study(study)
    yield from ("## Results", "### Flow of reports", "\n".join(boxes.lines()))
    yield Figure("flow", "Flow of reports", flow.draw(boxes))
    if study.exclusions:
        yield table(["Reason for exclusion", "Reports", "With gold"], study.exclusions)
    if not study.whole.reports:
        return
    yield from _characteristics(study)
    yield from deeper(_agreement(study))
    yield from deeper(_accuracy(study))
    yield from _prevalence(study)


def _characteristics(study: Study) -> Blocks:
    parts, sites = [study.whole, study.parts[TEST], study.parts[TRAIN]], list(study.sites.items())
    rows = [
        ("Reports", *(it.reports for it in parts)),
        ("Patients", *(it.patients if it.patients or not it.reports else "not given" for it in parts)),
        ("Dates", *map(period, parts)),
        *((f"Reports from {site}", it.total(), it[TEST], it[TRAIN]) for site, it in sites[:MOST_SITES]),
    ]
    if rest := [it for _, it in sites[MOST_SITES:]]:
        held_out, others = (sum(it[split] for it in rest) for split in (TEST, TRAIN))
        rows.append((f"Reports from {len(rest):,} further sites", held_out + others, held_out, others))
    unnamed = [study.parts[split].reports - sum(it[split] for _, it in sites) for split in (TEST, TRAIN)]
    if sites and any(unnamed):
        rows.append(("Reports without a site", sum(unnamed), *unnamed))
    yield "### Characteristics"
    yield table(["Of the included", "All", "Evaluation set", "Other reports"], rows)
    if study.shared_patients:
        yield (
            f"Patients in both columns: {study.shared_patients:,}. None of them both trained the model and "
            "entered its scores."
        )
    yield gap("add age, sex and clinical characteristics")


def _agreement(study: Study) -> Blocks:
    yield from conduct.label_agreement(study.project)
    for compared in finding_agreement.compare(study.project):
        yield f"### Details and numbers in {'blind' if compared.blind else 'pre-filled'} readings"
        rows, label = [], ""
        for row in compared.rows:
            label = label if row.is_detail else row.title
            rows.append((label, row.title if row.is_detail else "", _agreed(row)))
        yield table(["Label", "Detail", "Agreement"], rows)
    yield from conduct.entity_agreement(study.project)
    _, everyone = reader_figures.of_team(study.project)
    if everyone.anchoring:
        yield from ("## Influence of the suggestions", conduct.ANCHORING)
        yield table(["Shown", "Hidden", "Difference"], [conduct.anchoring(everyone)])


def _agreed(row: finding_agreement.Row) -> str:
    if row.found:
        return f"{row.found.by_all:,} of {row.found.by_any:,} findings found by every reader"
    if row.options:
        return wording.coefficient(row.options)
    if not (row.number and (limits := row.number.limits.limits)):
        return wording.TOO_FEW
    (low, high), cases = limits, row.number.limits.cases
    return f"limits of agreement {low:z.1f} to {high:z.1f} {row.number.unit}, n = {cases:,}"


def _accuracy(study: Study) -> Blocks:
    round_ = study.round
    yield "## Accuracy"
    if round_ is None or not study.scored:
        cause = "no evaluation report that the round labelled has been read" if round_ else "no round has run"
        yield f"Accuracy was not measured: {cause if study.sample.size else 'there is no evaluation set'}."
        return
    if study.scores and (evaluation := study.scores[0].evaluation):
        scores, measured = study.scores
        labels = provenance.titled_scheme(round_).by_key
        yield (
            f"{model_card.basis(scores)} {model_card.INTERVALS} {model_card.TOO_FEW}. TP, FP, FN and TN are "
            "unweighted counts of true and false positives and of false and true negatives."
        )
        rows = [
            (
                Question(labels[it.label], it.state).title,
                *(it.true_positives, it.false_positives, it.false_negatives, it.true_negatives),
                *map(wording.in_full, (it.sensitivity, it.specificity, it.ppv, it.npv, it.f1)),
            )
            for it in measured
        ]
        yield table(["Label", "TP", "FP", "FN", "TN", "Sensitivity", "Specificity", "PPV", "NPV", "F1"], rows)
        keys = {it.label for it in measured}
        if unscored := [it.title for it in study.scheme.classified.tree if it.key not in keys]:
            yield (
                f"Not scored, as newer than the round or the evaluation gold: {escape(', '.join(unscored))}."
            )
        yield from model_card.averages(evaluation)
    if study.findings:
        yield from deeper(model_card.findings(round_, study.findings))
    if study.entities:
        yield from deeper(model_card.entities(round_, study.entities))
    if study.relations:
        yield from deeper(model_card.relations(round_, study.relations))
    yield gap("describe the kinds of error")
    if study.scores:
        yield from model_card.audit(round_)
    yield from model_card.entity_audit(round_)
    if study.validated:
        yield from _sites([it for it, _ in study.validated])


def _sites(sites: list[SiteScores]) -> Blocks:
    yield "## Sites held out"
    yield "Each site's training gold was labelled by a model that had learned from the other sites alone."
    labels = [
        (it.site, it.reports, wording.in_full(it.micro_f1.model), wording.in_full(it.macro_f1.model))
        for it in sites
        if it.reports
    ]
    if labels:
        yield table(["Site", "Reports", "Micro F1", "Macro F1"], labels)
    if marks := [
        (site.site, it.title, it.reports, wording.in_full(it.f1.model)) for site in sites for it in site.marks
    ]:
        yield table(["Site", "Scored", "Reports", "F1"], marks)


def _prevalence(study: Study) -> Iterator[str | Figure]:
    if (found := study.prevalence) is None:
        return
    yield "### Prevalence"
    if not (plot := plots.draw(found)):
        yield f"Prevalence was not estimated: {found.rows[0].why_none}."
        return
    rows = [
        (it.question.title, it.share.blind, it.why_none or wording.share(it.share.estimate))
        for it in found.rows
    ]
    yield table(
        ["Label", "Evaluation reports", f"Share of the {study.whole.reports:,} reports (95% interval)"], rows
    )
    yield Figure("prevalence", "Prevalence of each label", plot)
    if notes := [f"- {escape(note)}" for note in found.notes()]:
        yield gap("keep what your readers need of these notes")
        yield "\n".join(notes)
