"""Where every report went. Each box is the sum of those under it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.template.loader import render_to_string

from annotator.selectors.paper.study import Study
from mlcore.records import TRAIN

_WIDTH, _BOX, _HEIGHT, _STEP = 900, 360, 46, 62


@dataclass(frozen=True)
class Box:
    title: str
    count: int
    parts: list["Box"] = field(default_factory=list)

    def lines(self, depth: int = 0) -> Iterator[str]:
        """As a nested list in Markdown."""
        yield f"{'  ' * depth}- {self.title}: {self.count:,}"
        for part in self.parts:
            yield from part.lines(depth + 1)


def _parted(title: str, count: int, parts: dict[str, int]) -> Box:
    return Box(title, count, [Box(*part) for part in parts.items() if part[1]])


def of_study(study: Study) -> Box:
    sample, size = study.sample, study.parts[TRAIN].reports
    gold = study.gold.total() - sample.read
    # The evaluation set has no automatic labels, but for reports that an import has put there since.
    automatic = int((study.archive.is_automatic & ~study.archive.is_held_out).sum())
    held_out = {
        "With gold, and scored": study.scored,
        "With gold, but not scored": sample.read - study.scored,
        "Not read yet": sample.size - sample.read,
    }
    others = {
        "With gold": gold,
        "No gold: model and rules agree confidently": automatic,
        "No gold: unfamiliar to the model": study.labelling.unfamiliar_unread,
    }
    rest = size - sum(others.values())
    others["No gold: other reports" if rest < size - gold else "No gold"] = rest
    branches = [_parted("Evaluation set", sample.size, held_out), _parted("Other reports", size, others)]
    parts = [
        Box("Withdrawn with their patient", study.withdrawn),
        Box("Excluded", sum(count for _, count, _ in study.exclusions)),
        Box("Included", study.whole.reports, branches),
    ]
    return Box("Reports imported", sum(it.count for it in parts), parts)


def draw(flow: Box) -> str:
    """As an `svg` element."""
    *lost, included = flow.parts
    middle, top = _WIDTH // 2, 10 + _STEP * (len(lost) + 1)
    boxes: list[tuple[Box, int, int, int]] = [
        (it, middle - _BOX // 2, y, _BOX) for it, y in ((flow, 10), (included, top))
    ]
    arrows = [f"M{middle} {10 + _HEIGHT}V{top}"]
    for place, box in enumerate(lost, 1):
        y = 10 + _STEP * place
        boxes.append((box, middle + 110, y, _BOX - 50))
        arrows.append(f"M{middle} {y + _HEIGHT // 2}H{middle + 110}")
    fork, row = top + _STEP, top + _STEP + 24
    for x, branch in zip((30, _WIDTH - 30 - _BOX), included.parts, strict=True):
        boxes.append((branch, x, row, _BOX))
        arrows.append(f"M{middle} {top + _HEIGHT}V{fork}H{x + _BOX // 2}V{row}")
        for place, box in enumerate(branch.parts, 1):
            y = row + _STEP * place
            boxes.append((box, x + 44, y, _BOX - 44))
            arrows.append(f"M{x + 16} {row + _HEIGHT}V{y + _HEIGHT // 2}H{x + 44}")
    context: dict[str, Any] = {
        "width": _WIDTH,
        "height": max(y for _, _, y, _ in boxes) + _HEIGHT + 10,
        "box_height": _HEIGHT,
        "boxes": [(box, x, y, width, x + width // 2) for box, x, y, width in boxes],
        "arrows": arrows,
    }
    return render_to_string("paper/flow.svg", context).strip()
