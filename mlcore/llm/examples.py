"""A few gold reports, each with the reply that the model should have given."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mlcore.annotation import Annotation
from mlcore.records import TEST, Record
from mlcore.rules import RuleLabeler, RuleResult
from mlcore.scheme import Label, Scheme, without_implied
from mlcore.text import Range, fold

# A prompt shows this many. The others stand in where a report would be its own example.
SHOWN, _CHOSEN = 4, 6
# In characters, since every request carries them.
LONGEST_EXAMPLE = 1000

Entry = dict[str, Any]


@dataclass(frozen=True)
class Example:
    """Training gold, as a prompt shows it."""

    record: Record
    entries: list[Entry]
    # The labels that it may be shown for: they were assessed, and what is there can be quoted.
    keys: frozenset[str]

    def is_kin_of(self, record: Record) -> bool:
        own = self.record
        return own.text == record.text or (bool(own.patient) and own.patient == record.patient)


def choose_examples(scheme: Scheme, gold: Iterable[Record]) -> list[Example]:
    """Short reports that show many answers between them, and one that shows few.

    The caller leaves out the evaluation set's kin.
    """
    rules = RuleLabeler(scheme)
    by_text = {it.text: it for it in gold if it.split != TEST and len(it.text) <= LONGEST_EXAMPLE}
    left = [
        _example(scheme, it, said, rules.label(text))
        for text, it in by_text.items()
        if (said := it.annotation)
    ]
    left = [it for it in left if it.keys]
    chosen: list[Example] = []
    shown: set[tuple[str, str]] = set()

    def worth(it: Example) -> tuple[float, ...]:
        # A model that sees only findings expects one in every report.
        news = -len(it.entries) if len(chosen) == 1 else min(len(_answers(it) - shown), 2)
        return len(it.keys), news, -len(it.record.text)

    while left and len(chosen) < _CHOSEN:
        chosen.append(left.pop(max(range(len(left)), key=lambda at: worth(left[at]))))
        shown |= _answers(chosen[-1])
    return chosen


def _answers(example: Example) -> set[tuple[str, str]]:
    return {(it["label"], it["answer"]) for it in example.entries}


def _example(scheme: Scheme, record: Record, gold: Annotation, found: RuleResult) -> Example:
    labels = {
        key: it for key, it in gold.labels.items() if key in scheme.by_key and scheme.by_key[key].accepts(it)
    }
    stated = without_implied(scheme, labels, keep=found.evidence)
    entries, keys = [], set()
    for label in scheme.tree:
        state = stated.get(label.key)
        if state is None and label.default:
            continue
        own = (
            list(_entries(scheme, label, state, record.text, gold, found))
            if state and state != label.default
            else []
        )
        if all(it["quote"] for it in own) or not label.asserts(state):
            entries += [it for it in own if it["quote"]]
            keys.add(label.key)
    return Example(record, sorted(entries, key=lambda it: record.text.find(it["quote"])), frozenset(keys))


def _entries(
    scheme: Scheme, label: Label, state: str, text: str, gold: Annotation, found: RuleResult
) -> Iterator[Entry]:
    """Quotations come from the words that a reader marked, the rules' mentions, or the label's title."""
    mentions = sorted(
        (it for it in found.mentions if it.label == label.key), key=lambda it: it.state != state
    )
    word = max(fold(label.title).split(), key=len, default=label.key)
    sentences = [it.sentence for it in mentions] or [
        it for it in found.sentences if word in fold(text[slice(*it)])
    ]
    marked = [_sentence(text, found.sentences, it) for it in gold.rationales.get(label.key, ())]
    quote = next(iter([*marked, *(text[slice(*it)] for it in sentences)]), "")
    entry: Entry = {"quote": quote, "label": label.key, "answer": label.shown(state)}
    findings = [it for it in gold.findings or () if it.label == label.key]
    if not label.details:
        yield entry
    elif not findings:
        # Without them it would teach the model to leave details out.
        yield entry | {
            "details": dict.fromkeys(label.details),
            "quote": "" if state in label.assertions else quote,
        }
    for finding in findings if label.details else ():
        details = {key: _shown(scheme, key, finding.details) for key in label.details}
        words = _sentence(text, found.sentences, finding.ranges[0]) if finding.ranges else quote
        yield entry | {"quote": words, "answer": finding.state, "details": details}


def _shown(scheme: Scheme, key: str, details: Any) -> str | None:
    detail = scheme.detail_types[key]
    return details.get(key) if detail.options else detail.shown(details) or None


def _sentence(text: str, sentences: Sequence[Range], words: Range) -> str:
    return text[slice(*next((it for it in sentences if it[0] <= words[0] < it[1]), words))]
