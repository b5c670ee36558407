"""A labeller's name, which no other voter may have."""

from itertools import count

from annotator.models import Project
from annotator.models.labellers import LONGEST_NAME
from annotator.selectors import labellers
from mlcore.annotation import MODEL, RULES
from mlcore.errors import Refusal


def for_import(project: Project, given: str) -> str:
    """The name, tidied. That of an imported labeller adds to its answers."""
    name = " ".join(given.split())
    if not (any(map(str.isalnum, name)) and name.isprintable() and len(name) <= LONGEST_NAME):
        raise Refusal(
            f"A labeller's name has a word in it, and up to {LONGEST_NAME} characters. "
            "Give one such as CheXbert."
        )
    if name.casefold() in _reserved(project):
        raise Refusal(
            f"'{name}' names one of Goldread's own sources of answers. Give the labeller another name."
        )
    for other in labellers.of_project(project.pk):
        if other.name.casefold() == name.casefold() and other.model:
            raise Refusal(
                f"'{other.name}' is a language model of this project. Give the labeller another name."
            )
        if other.name.casefold() == name.casefold() and other.name != name:
            raise Refusal(
                f"There is a labeller '{other.name}'. Write it so to replace its answers, or give another."
            )
    return name


def for_model(project: Project, model: str) -> str:
    """Each model is a labeller of its own, so that two can be compared."""
    known = labellers.of_project(project.pk)
    if own := next((it for it in known if it.model == model), None):
        return own.name
    taken = _reserved(project) | {it.name.casefold() for it in known}
    stem = f"LLM {model.rstrip('/').rpartition('/')[2]}"[: LONGEST_NAME - 5]
    names = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def _reserved(project: Project) -> set[str]:
    from mlcore.voters import registered_voters

    return {MODEL, RULES, "gold", *(it.name.casefold() for it in registered_voters(project.scheme))}
