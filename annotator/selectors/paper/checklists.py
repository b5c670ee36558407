"""Which items of CLAIM and TRIPOD+AI a draft answers. The topics are in our words, not the checklists'."""

from typing import NamedTuple

from annotator.selectors.export.markdown import Blocks, table
from annotator.selectors.paper.study import Study


class Item(NamedTuple):
    number: str
    topic: str
    # The section that answers it, if the study has what it `needs`.
    section: str = ""
    needs: str = "reports"
    # What the author must still add.
    rest: str = ""


_CLAIM = (
    Item("1-4", "Title, abstract, background and aims"),
    Item("5, 6", "Design and goal"),
    Item("7", "Where the data came from", "Reports", rest="The setting"),
    Item("8", "Who and what was eligible", "Flow of reports", rest="The criteria for import"),
    Item("9", "Preparing the text", "Labels", rest="Anything done before import"),
    Item("10", "Subsets", "Sampling", "gold"),
    Item("11", "De-identification"),
    Item("12", "Missing data", "Reports; Labels"),
    Item("13", "How the images were made"),
    Item("14", "What the reference standard is", "Labels; Reference standard", "gold"),
    Item("15", "Why that standard"),
    Item("16", "Who labelled", "Reference standard", "readings", "Their qualifications"),
    Item("17", "How the test set was labelled", "Reference standard", "blind"),
    Item("18", "Variation between and within readers", "Agreement", "agreement", "Within a reader"),
    Item("19, 20", "Partitions, and what keeps them apart", "Sampling", "evaluation"),
    Item("21", "Planned size of the test set"),
    Item("22", "The model", "Model", "model", "Its inner workings, from the manual's Methods"),
    Item("23", "Software", "Statistical analysis", rest="The libraries' versions"),
    Item("24, 25", "Starting values and training", "Model", "model", "The learner's fixed settings"),
    Item("26, 27", "Choice of the final model, and ensembles", "Model", "model"),
    Item("28, 29", "Measures and their uncertainty", "Statistical analysis", "scores"),
    Item("30", "Robustness", "Sites held out", "held out"),
    Item("31", "Explaining the model's answers"),
    Item("32", "Internal testing", "Accuracy", "scores"),
    Item("33", "External testing"),
    Item("34", "Trial registration"),
    Item("35", "Numbers included and excluded", "Flow of reports"),
    Item("36", "The cases in each partition", "Characteristics", rest="Age, sex and clinical data"),
    Item("37", "Performance, with intervals", "Accuracy", "scores"),
    Item("38", "Diagnostic accuracy", "Accuracy", "accuracy"),
    Item("39", "Analysis of errors", "Accuracy", "accuracy", "What kinds they were"),
    Item("40, 41", "Limitations and implications"),
    Item("42-44", "Protocol, availability and funding"),
)
_TRIPOD = (
    Item("1-4", "Title, abstract, background and aims"),
    Item("5a", "Where the data came from", "Reports", rest="Why these, and whom they represent"),
    Item("5b", "Dates", "Reports", "dates"),
    Item("6a", "Setting and centres", "Characteristics", "sites", "The kind of care and the places"),
    Item("6b", "Who was eligible", "Flow of reports", rest="The criteria for import"),
    Item("6c", "Treatments"),
    Item("7", "Preparing the data", "Labels", rest="Anything done before import"),
    Item("8a", "The outcome", "Labels; Reference standard", "gold", "Why it was chosen"),
    Item("8b", "Who judged the outcome", "Reference standard", "readings", "Their qualifications"),
    Item("8c", "Blinding", "Reference standard", "readings"),
    Item("9a-c", "Predictors", "Model", "model", "Who wrote the reports, and when"),
    Item("10", "Why this many"),
    Item("11", "Missing data", "Reports; Labels"),
    Item("12a", "Partitions", "Sampling", "evaluation"),
    Item("12b, 12c", "Building the model", "Model", "model", "Its inner workings, and why this learner"),
    Item("12d, 23b", "Differences between sites", "Sites held out", "held out"),
    Item("12e", "Measures", "Statistical analysis", "scores", "Calibration and clinical use, if wanted"),
    Item("12f, 24", "Updating after the evaluation"),
    Item("12g", "How predictions were made", "Model", "model"),
    Item("13-16", "Class imbalance, fairness, thresholds, and how training and test data differ"),
    Item("17-19", "Ethics, open science and patients' involvement"),
    Item("20a", "Flow", "Flow of reports"),
    Item("20b, 20c", "Characteristics", "Characteristics", rest="Age, sex and clinical data"),
    Item("21", "Numbers in each analysis", "Model; Accuracy", "accuracy", "Findings in the training gold"),
    Item("22", "Access to the model"),
    Item("23a", "Performance, with intervals", "Accuracy", "scores", "Subgroups"),
    Item("25-27", "Interpretation, limitations and use in care"),
)


def write(study: Study) -> Blocks:
    has = {
        "reports": study.whole.reports,
        "dates": study.whole.first,
        "sites": study.sites,
        "gold": study.gold,
        "readings": study.readings.readings,
        "blind": study.sample.read > study.sample.imported,
        "agreement": study.readings.read_twice,
        "evaluation": study.sample.size,
        "model": study.round,
        "scores": study.scored,
        "accuracy": study.scores and study.scores[1],
        "held out": study.scored and study.validated,
    }
    yield "## Checklists"
    yield "Topics are shortened here. Fill in the journal's own copy of each checklist."
    for title, items in ("CLAIM (2024)", _CLAIM), ("TRIPOD+AI", _TRIPOD):
        answered = [it for it in items if it.section and has[it.needs]]
        yield f"### {title}: answered"
        yield table(["Item", "Topic", "Section", "Still to add"], [(*it[:3], it.rest) for it in answered])
        yield f"### {title}: left to the author"
        yield table(["Item", "Topic"], [it[:2] for it in items if it not in answered])
