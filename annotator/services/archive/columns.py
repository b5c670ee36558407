"""Makes the archive's arrays and word index before a page needs them, and deletes those that are outdated."""

from collections.abc import Callable

from django.db.models import F, Q

from annotator.models import Project, Round
from annotator.selectors.columns import tables, word_index
from annotator.selectors.evaluation.ruled import RULED
from annotator.storage import blocks
from annotator.storage.blocks import Derived

# With its owner, its number and its stamp.
Missing = tuple[Derived, int, int, int]
_IS_CURRENT = Q(project__current_round=F("pk"))


def prepare(round_: Round) -> None:
    """Before a round's predictions are shown."""
    catch_up(_missing([*_of_project(round_.project_id), *_of_round(round_)]))


def help_prepare(round_: Round) -> None:
    """From the other end, so that the round's own process finds half of it done."""
    catch_up([it for it in reversed(_missing(_of_round(round_))) if not it[0].is_whole])


def missing() -> list[Missing]:
    return _missing(_in_use(_IS_CURRENT))


def _missing(owned: list[tuple[Derived, int]]) -> list[Missing]:
    return [(derived, owner, *it) for derived, owner in owned for it in derived.missing(owner)]


def catch_up(earlier: list[Missing], should_stop: Callable[[], bool] = bool) -> None:
    """Make those that were missing earlier and have not changed since: the others are still being written."""
    for derived, owner, block, stamp in earlier:
        if should_stop():
            return
        # Another worker may have made it, too.
        if derived.is_missing(owner, block, stamp):
            derived.make(owner, block, stamp)


def prune() -> None:
    blocks.keep_only(lambda: _in_use(_IS_CURRENT | Q(published_at=None)))


def _in_use(of_rounds: Q) -> list[tuple[Derived, int]]:
    """The word index last, since a search can do without it."""
    projects = Project.objects.values_list("pk", flat=True)
    rounds = Round.objects.filter(of_rounds).defer("summary")
    return [
        *(it for pk in projects for it in _of_project(pk)),
        *(it for round_ in rounds for it in _of_round(round_)),
        (word_index.WORDS, 0),
    ]


def _of_project(project_id: int) -> list[tuple[Derived, int]]:
    return [(tables.REPORTS, project_id), (tables.FURTHER_COLUMNS, project_id)]


def _of_round(round_: Round) -> list[tuple[Derived, int]]:
    scheme = round_.scheme
    is_needed = {tables.PREDICTIONS: True, tables.VALUES: scheme.has_values}
    is_needed[RULED] = scheme.has_values or bool(scheme.spans)
    return [(derived, round_.pk) for derived in is_needed if is_needed[derived]]
