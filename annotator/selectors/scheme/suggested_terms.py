"""Phrases that a round's model learned and the rules lack."""

from annotator.models import Round, Training
from mlcore.scheme import Label


def still_open(round_: Round) -> list[tuple[Label, list[str]]]:
    """Under today's labels, less the phrases that have since become their terms."""
    suggested = Training.objects.filter(round=round_).values_list("suggested_terms", flat=True).get()
    by_label = []
    for label in round_.project.scheme.labels:
        known = {term.casefold() for term in label.terms}
        if phrases := [phrase for phrase in suggested.get(label.key, ()) if phrase.casefold() not in known]:
            by_label.append((label, phrases))
    return by_label
