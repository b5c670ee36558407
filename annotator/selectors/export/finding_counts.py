"""The data sheet's part on findings, their details, and numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from annotator.selectors.export.markdown import table
from mlcore.scheme import AXES, PRESENT, UNCERTAIN, Scheme, number_text

_GONE = "(no longer in the scheme)"


class FindingCounts:
    def __init__(self) -> None:
        # The reports in which somebody looked for findings.
        self.reports = 0
        self.labels = defaultdict[str, Counter[str]](Counter)
        # By label and detail.
        self.values = defaultdict[tuple[str, str], list[Any]](list)
        # By label: how many findings were asked only for each set of details.
        self.asked_only = defaultdict[str, Counter[frozenset[str]]](Counter)
        # The answers to each number label.
        self.numbers = defaultdict[str, list[float]](list)

    def add(self, record: dict[str, Any]) -> None:
        for key, answer in record.get("labels", {}).items():
            if not isinstance(answer, str):
                self.numbers[key].append(answer)
        self.reports += "findings" in record
        for finding in record.get("findings", ()):
            self.labels[finding["label"]][finding["state"]] += 1
            if "asked" in finding:
                self.asked_only[finding["label"]][frozenset(finding["asked"])] += 1
            for key in finding["details"].keys() - {AXES}:
                self.values[finding["label"], key].append(finding["details"][key])
        for key in {finding["label"] for finding in record.get("findings", ())}:
            self.labels[key]["reports"] += 1


def findings_and_numbers(scheme: Scheme, tally: FindingCounts, total: int) -> Iterator[str]:
    if numbers := dict.fromkeys([*scheme.numbers, *sorted(tally.numbers)]):
        rows = []
        for key in numbers:
            label, values = scheme.numbers.get(key), tally.numbers[key]
            rows.append(
                (
                    key,
                    label.title if label else _GONE,
                    len(values),
                    _summary(values, getattr(label, "unit", "")),
                )
            )
        yield "## Numbers"
        yield table(["Key", "Title", "Reports with a value", "Values"], rows)
    if scheme.detailed or tally.reports:
        yield from _findings(scheme, tally, total)


def _findings(scheme: Scheme, tally: FindingCounts, total: int) -> Iterator[str]:
    titles = {key: label.title for key, label in scheme.detailed.items()}
    titles |= dict.fromkeys(sorted(tally.labels.keys() - titles), _GONE)
    yield "## Findings"
    yield (
        f"Findings were looked for in {tally.reports:,} of the {total:,} reports. The others have no "
        "`findings` key. A finding is one thing in a report, such as each of three nodules."
    )
    counted = (PRESENT, UNCERTAIN, "reports")
    rows = [(key, title, *(tally.labels[key][it] for it in counted)) for key, title in titles.items()]
    yield table(["Key", "Title", *map(str.capitalize, counted)], rows)
    pairs = [(key, detail) for key, label in scheme.detailed.items() for detail in label.details]
    details = []
    for key, detail in dict.fromkeys([*pairs, *sorted(tally.values)]):
        values, kind = tally.values[key, detail], scheme.detail_types.get(detail)
        not_asked = sum(count for asked, count in tally.asked_only[key].items() if detail not in asked)
        details.append((key, detail, len(values), not_asked, _summary(values, kind.unit if kind else "")))
    yield "### Details"
    yield table(["Key", "Detail", "Findings with it", "Not assessed", "Values"], details)


def _summary(values: Sequence[Any], unit: str) -> str:
    options = Counter(sorted(it for it in values if isinstance(it, str)))
    parts = [f"{option} {count:,}" for option, count in options.most_common()]
    if numbers := [it for it in values if not isinstance(it, str)]:
        middle, least, most = map(number_text, (median(numbers), min(numbers), max(numbers)))
        parts.append(f"median {middle}, from {least} to {most} {unit}".strip())
    return ", ".join(parts)
