"""The methods section, and the list of what the study did not do."""

from collections.abc import Iterator
from importlib.metadata import version
from itertools import pairwise

from django.db.models import Count
from django.utils import timezone

from annotator.models import GoldSource
from annotator.selectors import provenance
from annotator.selectors.export import conduct, model_card
from annotator.selectors.export.markdown import Blocks, deeper, escape, table
from annotator.selectors.paper.phrases import gap, period, sentences
from annotator.selectors.paper.study import Study
from annotator.selectors.phrases import counted
from annotator.selectors.scheme import scheme_changes
from mlcore.evaluation import RESAMPLES
from mlcore.records import TEST
from mlcore.scheme import Scheme
from mlcore.text import language

_SOURCES = {
    GoldSource.READING: "One reader",
    GoldSource.CONSENSUS: "Two or more readers who agreed",
    GoldSource.ADJUDICATION: "An adjudicator",
    GoldSource.IMPORT: "An imported file",
}


def omissions(study: Study) -> Iterator[str]:
    """What a reviewer will look for, and not find."""
    sample, read, whole = study.sample, study.readings, study.whole
    if not whole.reports:
        yield "The project includes no report, so nothing has been measured."
        return
    if not read.readings:
        yield "Nobody read a report in Goldread."
    elif not read.read_twice:
        yield "There was no double reading, so agreement between readers was not measured."
    if read.readings and not read.blind:
        yield "No reading was blind: every reader started from suggestions."
    if study.disputed:
        yield f"Disputes that have not been adjudicated: {study.disputed:,}."
    if not sample.size:
        yield "There was no evaluation set, so accuracy was not measured."
    elif unread := sample.size - sample.read:
        yield f"The evaluation set has not been read in full: {unread:,} of {sample.size:,} still wait."
    if sample.marked:
        yield f"Evaluation reports that Goldread did not draw, since a file marked them: {sample.marked:,}."
    if study.round is None:
        yield "No round has run, so there is no model."
    elif study.round.version_id != study.project.version.pk:
        yield "No round has run since the scheme last changed. The scores are for the earlier version."
    if unlabelled := study.labelling.unlabelled:
        yield f"Reports that the model has not labelled, since they came after its round: {unlabelled:,}."
    if whole.without_patient:
        yield (
            f"Reports without a patient's id: {whole.without_patient:,}. They could not be kept apart by "
            "patient, and each counts as a patient of its own in the intervals."
        )
    if study.round:
        held_out = " Whole sites were held out of training, as the results show." if study.validated else ""
        yield f"There was no external test set: the scores come from this archive.{held_out}"


def write(study: Study) -> Blocks:
    yield "## Methods"
    yield gap("state the design, the aim, and the ethics approval or its waiver")
    for part in _reports, _questions, _reference_standard, _sampling, _model, _statistics:
        yield from part(study)


def _reports(study: Study) -> Blocks:
    whole, corrected = study.whole, study.project.reports.filter(exclusion__gt="", replaced=True).count()
    yield "### Reports"
    yield sentences(
        f"The study included {counted(whole.reports, 'report')}",
        whole.patients and f"of {counted(whole.patients, 'patient')}",
        study.sites and f"from {counted(len(study.sites), 'site')}",
        whole.first and f"dated {period(whole)}",
    ) + sentences(
        ".",
        whole.undated and f"Reports without a date: {whole.undated:,}.",
        whole.without_patient and f"Reports without a patient's id: {whole.without_patient:,}.",
        corrected and f"Earlier texts that a correction replaced, which are not counted: {corrected:,}.",
        f"We excluded {counted(excluded, 'report')}, for the reasons given under Results."
        if (excluded := sum(count for _, count, _ in study.exclusions))
        else "No report was excluded.",
        f"{counted(study.withdrawn_patients, 'patient')} withdrew, with "
        f"{counted(study.withdrawn, 'report')}, which Goldread deleted."
        if study.withdrawn_patients
        else "No patient withdrew.",
    )
    yield gap(
        "name the setting and the examinations, and say how reports were chosen for import and whether they "
        "were de-identified. Goldread records none of this"
    )


def _questions(study: Study) -> Blocks:
    scheme, versions = study.scheme, list(study.project.versions.order_by("number"))
    yield "### Labels"
    yield sentences(
        f"The scheme, {escape(scheme.name)}, had",
        (scheme.labels or not scheme.spans) and counted(len(scheme.labels), "label"),
        scheme.labels and scheme.spans and "and",
        scheme.spans and f"{counted(len(scheme.spans), 'type')} of entity",
        scheme.relations and f"with {counted(len(scheme.relations), 'type')} of relation between them",
        f"for reports in {language(scheme.language).name}.",
        scheme.ignore_sections and f"The rules ignored these sections: {', '.join(scheme.ignore_sections)}.",
        scheme.labels
        and "A label that a report was not read for counted as not assessed, and neither trained nor scored "
        "the model.",
    )
    if scheme.labels:
        rows = [
            (
                it.title,
                ", ".join(it.states) or "a number",
                ", ".join(it.details),
                it.definition or "(none written)",
            )
            for it in scheme.tree
        ]
        yield table(["Label", "Answers", "Details", "Definition"], rows)
    if scheme.spans:
        yield model_card.span_types(scheme.spans)
    if scheme.relations:
        yield model_card.relation_types(scheme)
    if len(versions) == 1:
        yield "The scheme was not changed during the study."
        return
    readings = dict(study.project.readings.filter(revision=1).values_list("version").annotate(Count("pk")))
    changes = ["First version", *(_changes(old.scheme, new.scheme) for old, new in pairwise(versions))]
    yield f"The scheme was changed {counted(len(versions) - 1, 'time')}. Each reading kept its own version."
    history = [
        (it.number, timezone.localdate(it.created_at), readings.get(it.pk, 0), change)
        for it, change in zip(versions, changes, strict=True)
    ]
    yield table(["Version", "Date", "Readings", "Change"], history)


def _changes(old: Scheme, new: Scheme) -> str:
    """Without the terms, which may have been copied from a report."""
    titles: dict[str, list[str]] = {}
    for change in scheme_changes.between(old, new):
        done = next((it for it in ("added", "removed") if change.details[0].startswith(it)), "edited")
        titles.setdefault(done, []).append(change.title)
    return "; ".join(f"{done}: {', '.join(names)}" for done, names in titles.items()) or "None"


def _reference_standard(study: Study) -> Blocks:
    read, sample = study.readings, study.sample
    yield "### Reference standard"
    yield (
        "The reference standard, or gold, was what people found a report to state. No automatic label "
        f"counted as gold. It covered {counted(study.gold.total(), 'report')}."
    )
    if study.gold:
        yield table(
            ["Gold from", "Reports"],
            [(it, study.gold[key]) for key, it in _SOURCES.items() if study.gold[key]],
        )
    if read.readings:
        yield sentences(
            f"{counted(read.readers, 'reader')} made {counted(read.readings, 'reading')} of "
            f"{counted(read.read, 'report')}.",
            f"Of these readings, {read.blind:,} were blind: the reader saw no answer of the rules, a model "
            "or another reader.",
            read.blind < read.readings
            and f"The other {read.readings - read.blind:,} started from suggestions, to be corrected.",
            f"Two or more readers read {counted(read.read_twice, 'report')} independently."
            if read.read_twice
            else "No report was read by two readers independently.",
            read.pilot and f"A pilot batch, to settle the definitions, held {counted(read.pilot, 'report')}.",
            f"{counted(read.adjudicators, 'adjudicator')} decided the differences in "
            f"{counted(read.adjudicated, 'report')}, none of which they had read for that dispute."
            if read.adjudicated
            else "No report was adjudicated.",
            gap("give the readers' training and experience, and why this standard was chosen"),
        )
    if study.gold[GoldSource.IMPORT] or sample.imported:
        yield sentences(
            "Some gold was imported, so Goldread does not know who made it or what they saw.",
            gap("describe the imported gold's readers and their blinding"),
        )
    if sample.read:
        yield sentences(
            f"The evaluation set had gold for {counted(sample.read, 'report')}.",
            sample.imported and f"For {sample.imported:,}, some or all of it was imported.",
            sample.sighted
            and f"For {sample.sighted:,}, a reader had seen suggestions before they joined the set.",
            not (sample.imported or sample.sighted) and "All were read blind.",
        )


def _sampling(study: Study) -> Blocks:
    sample = study.sample
    drawn = study.project.reports.included().filter(
        split=TEST, evaluation_chance__gt=0, evaluation_chance__lt=1
    )
    yield "### Sampling"
    if sample.size:
        yield sentences(
            f"The evaluation set held {counted(sample.size, 'report')}, and was never trained on.",
            sample.drawn and f"Goldread drew {sample.drawn:,} of them at random.",
            sample.drawn and study.whole.patients and "The draws on import took a patient at a time.",
            drawn.values("evaluation_chance").distinct().count() > 1
            and "Their chances differed, by import or by the strata of a later draw, so each was weighted by "
            "the inverse of its chance.",
            sample.marked
            and f"An imported file marked {sample.marked:,}. {gap('say how those were chosen')}",
            "Copies of its texts, and its patients' other reports, were kept out of training. A report whose "
            "text or patient had trained the model before it joined the set was left out of the scores.",
            gap("say how the size of the set was decided"),
        )
    else:
        yield "No evaluation set was drawn."
    if study.gold:
        yield from conduct.sampling(study.project)


def _model(study: Study) -> Blocks:
    yield "### Model"
    if (round_ := study.round) is None:
        yield "No model was trained."
    else:
        yield from model_card.withdrawal(round_)
        made = provenance.origin_of(round_)
        origin = made.round
        yield sentences(
            "Rules first found the scheme's terms in each report, with their denials and hedges.",
            f"There {'was' if study.rounds == 1 else 'were'} {counted(study.rounds, 'round')}, in which a "
            "model labelled the archive and could pick reports to be read. Its input was the report's text.",
            round_.scheme.classified.labels
            and "Each label went to the rules, the earlier model or the new one, whichever did best on "
            "training gold that it had not seen.",
            f"The results are those of round {round_.number}",
        ) + (f", which used the model of round {origin.number}." if origin != round_ else ", the latest.")
        if since := _since_training(study, made.trained_on):
            yield since
        yield model_card.properties(round_)
        if round_.scheme.labels:
            yield model_card.sources(round_)
    if study.round or study.labellers:
        yield from deeper(conduct.rounds(study.project))
    voted = [it for round_ in study.project.rounds.published() for it in round_.labellers]
    if not (any(it.model for it in study.labellers) or any(it["model"] for it in voted)):
        yield "No large language model's answers are on record in the project or its rounds."


def _since_training(study: Study, trained_on: int) -> str:
    """Why the model's counts differ from those of the flow."""
    done = study.labelling
    return sentences(
        study.gold.total() - study.sample.read > trained_on
        and "Gold that came later, or that shares a patient or a text with the evaluation set, did not "
        "train the model.",
        done.after_round
        and f"The same model, without further training, labelled {counted(done.after_round, 'report')} "
        "imported after that round.",
        done.unfamiliar
        and f"It marked {counted(done.unfamiliar, 'report')} as unfamiliar, for words unlike those that it "
        "had learned from. Such reports got no automatic label, and stayed in the scores and the prevalence.",
    )


def _statistics(study: Study) -> Blocks:
    yield "### Statistical analysis"
    if study.scored:
        yield sentences(
            "The model was compared with the gold of the evaluation set.",
            study.scores
            and study.scores[1]
            and "For each label we give sensitivity, specificity, positive and negative predictive value "
            "(PPV, NPV) and F1. An uncertain finding counted as not present.",
            study.scores
            and not all(it.HAS_PRESENCE for it in study.scheme.classified.labels)
            and "Each option of a choice was set against all other answers, in the reports whose gold says "
            "whether the choice has one.",
            study.entities
            and study.entities.evaluation
            and "An entity was right if its type and its words were those of the gold.",
            study.relations
            and study.relations.evaluation
            and "A relation was right if its type, its direction and both its entities were. Only reports "
            "that had been read for relations were scored for them.",
            f"The 95% intervals are percentiles of {RESAMPLES:,} bootstrap resamples of the patients, or the "
            "exact binomial bound where all or none was right. No correction was made for multiple "
            "comparisons.",
            study.rounds > 1
            and "The scores could be seen after every round, so they may have guided the settings and "
            "when to stop.",
        )
    if study.prevalence and any(it.share.estimate for it in study.prevalence.rows):
        within = " within each answer of the model (prediction-powered inference)" if study.round else ""
        yield (
            "Prevalence was estimated from the gold and, for the unread reports, from the evaluation set's "
            f"weighted share{within}, with 95% intervals from Clopper-Pearson limits that allow for the "
            "weights and for patients with several reports."
        )
    yield f"The figures were computed with Goldread {version('goldread')}."
