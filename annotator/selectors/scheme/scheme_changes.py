"""What differs between two schemes, in words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlcore.scheme import Keyed, Label, Scheme, Strict, number_text

_NAMES = {
    "propagate": "propagation",
    "uncertain_as": "state of a hedged mention",
    "sources": "types at its start",
    "targets": "types at its end",
    "codes": "terminology",
    "finds": "other suggestions",
    "fallback": "fallback terms",
    "denied_by": "denying wordings",
    "sites": "own sites",
    "other_sites": "other sites",
    "ignore_sections": "ignored sections",
    "ignore_sentences": "ignored sentences",
    "keep_sentences": "kept sentences",
}


@dataclass(frozen=True)
class Change:
    # None: the scheme's own options.
    key: str | None
    title: str
    details: list[str]

    def __str__(self) -> str:
        return f"{self.title}: {'; '.join(self.details)}"


def between(old: Scheme, new: Scheme) -> list[Change]:
    changes = [Change(None, "Options", list(_differences(old, new)))]
    for label in new.tree:
        if before := old.by_key.get(label.key):
            changes.append(Change(label.key, label.title, list(_differences(before, label))))
        else:
            under = f" under {new.by_key[label.parent].title}" if label.parent else ""
            changes.append(Change(label.key, label.title, [f"added as a {label.kind}{under}", *_asks(label)]))
    changes += [Change(label.key, label.title, ["removed"]) for label in removed(old, new)]
    for parent in filter(old.children.__contains__, new.children):
        if _reordered(*([label.key for label in scheme.children[parent]] for scheme in (old, new))):
            place = f"under {new.by_key[parent].title}" if parent else "at the top"
            changes.append(Change(f"order {parent}", f"Labels {place}", ["order changed"]))
    changes += _detail_changes(old, new)
    changes += _type_changes(old.span_types, new.span_types, "Entity types", "an entity type", "entities")
    changes += _type_changes(old.relation_types, new.relation_types, "Relations", "a relation", "links")
    return [change for change in changes if change.details]


def _detail_changes(old: Scheme, new: Scheme) -> Iterator[Change]:
    for key, detail in (old.detail_types | new.detail_types).items():
        if key not in new.detail_types:
            details = ["removed; its values stay stored, and count again if you reuse its key"]
        elif key not in old.detail_types:
            number = f"as a number in {detail.unit}" if detail.unit else "as a number"
            details = [
                f"added with the options {_quoted([*detail.options])}"
                if detail.options
                else f"added {number}"
            ]
        else:
            details = list(_differences(old.detail_types[key], detail))
        yield Change(f"detail {key}", f"{detail.title} (detail)", details)


def _type_changes(
    old: Mapping[str, Keyed], new: Mapping[str, Keyed], heading: str, added_as: str, marks: str
) -> Iterator[Change]:
    for key, kind in {**old, **new}.items():
        if key not in new:
            details = [f"removed; the {marks} that were marked stay in the gold"]
        elif key not in old:
            details = [f"added as {added_as}"]
        else:
            details = list(_differences(old[key], kind))
        yield Change(f"{marks} {key}", kind.title, details)
    if _reordered(list(old), list(new)):
        yield Change(f"order of {marks}", heading, ["order changed"])


def _asks(label: Label) -> list[str]:
    return [f"with the details {_quoted(label.details)}"] if label.details else []


def removed(old: Scheme, new: Scheme) -> list[Label]:
    return [label for label in old.tree if label.key not in new.by_key]


def _differences(old: Strict, new: Strict) -> Iterator[str]:
    for field, about in type(new).model_fields.items():
        # A label of another kind may lack the field.
        before: Any = getattr(old, field, about.default)
        after, name = getattr(new, field), _NAMES.get(field, field)
        if isinstance(new, Scheme) and field in ("details", "labels", "spans", "relations"):
            continue
        if isinstance(after, dict):
            yield from _list_differences(name, list(before), list(after))
            for option, terms in after.items():
                yield from _list_differences(f"terms of “{option}”", before.get(option, ()), terms)
        elif isinstance(after, tuple):
            yield from _list_differences(name, before, after)
        elif isinstance(after, bool) and before != after:
            yield f"{'now' if after else 'no longer'} {name}"
        elif before != after:
            yield f"{name} from {_quoted([before])} to {_quoted([after])}"


def _list_differences(name: str, before: Sequence[str], after: Sequence[str]) -> Iterator[str]:
    if added := [entry for entry in after if entry not in before]:
        yield f"{name} added: {_quoted(added)}"
    if dropped := [entry for entry in before if entry not in after]:
        yield f"{name} removed: {_quoted(dropped)}"
    if _reordered(before, after):
        yield f"{name} reordered"


def _reordered(before: Sequence[str], after: Sequence[str]) -> bool:
    return [entry for entry in before if entry in after] != [entry for entry in after if entry in before]


def _quoted(values: Sequence[str | float | None]) -> str:
    written = (number_text(it) if isinstance(it, float) else it for it in values)
    return ", ".join(f"“{value}”" if value else "none" for value in written)
