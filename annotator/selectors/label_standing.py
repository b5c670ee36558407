"""Which labels have settled, and what the others need, by the figures that rounds have stored."""

from dataclasses import dataclass

from annotator.models import Project
from mlcore.loop import LabelFigures, LabelStatus, standing

_TITLES = {
    LabelStatus.ADD_TERMS: "Add terms",
    LabelStatus.READ_MORE: "Read more",
    LabelStatus.TOO_RARE: "Too rare to find",
    LabelStatus.SETTLED: "Settled",
}


@dataclass(frozen=True)
class LabelStanding:
    key: str
    title: str
    status: LabelStatus
    advice: str
    # None, here and below: the last round that trained did not measure it.
    examples: int | None = None
    f1: float | None = None
    doubted: int | None = None
    changed: float | None = None

    @property
    def status_title(self) -> str:
        return _TITLES[self.status]


@dataclass(frozen=True)
class Standings:
    # The number of the last round that trained. None, with no labels: there is none, or it kept no figures.
    round: int | None
    labels: list[LabelStanding]

    @property
    def settled(self) -> int:
        return sum(it.status == LabelStatus.SETTLED for it in self.labels)


def of_project(project: Project) -> Standings:
    """Today's labels, those that need something first. Numbers have no status."""
    rounds = project.rounds.published().order_by("number").values_list("number", "summary")
    trained = [(number, it.get("labels", {})) for number, it in rounds if not it.get("pinned")]
    if not (trained and trained[-1][1]):
        return Standings(None, [])
    labels = [
        _of_label(label.key, label.title, [figures.get(label.key) for _, figures in trained])
        for label in project.scheme.classified.tree
    ]
    return Standings(trained[-1][0], sorted(labels, key=lambda it: list(LabelStatus).index(it.status)))


def _of_label(key: str, title: str, rounds: list[LabelFigures | None]) -> LabelStanding:
    if (now := rounds[-1]) is None:
        return LabelStanding(key, title, LabelStatus.READ_MORE, "It is new. Launch a round that trains.")
    status, advice, changed = standing([it for it in rounds if it])
    return LabelStanding(key, title, status, advice, now["examples"], now["f1"], now["doubted"], changed)
