"""Changes to a project's scheme. Each becomes a new version, and none may spoil a stored answer."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotator.models import CodeList, Label, Project, SchemeVersion
from annotator.selectors.reading import backlog
from annotator.selectors.scheme import scheme_changes, stored_answers
from annotator.services.reading import queue
from annotator.storage import disk
from mlcore.errors import Refusal
from mlcore.scheme import BUILT_IN_DETAILS, Scheme, build_scheme, is_blank
from mlcore.terminology import read_terminology

# An edit is a function, so that it can be applied to a version newer than the one its author saw.
Edit = Callable[[Scheme], Scheme]
Fields = dict[str, Any]
FIRST = "(first)"


def _fields(scheme: Scheme) -> Fields:
    return scheme.model_dump(mode="json", by_alias=True)


def with_options(scheme: Scheme, options: Fields) -> Scheme:
    return build_scheme(_fields(scheme) | options)


def with_label(scheme: Scheme, label: Fields, after: str = "") -> Scheme:
    """Add or replace a label. It moves to follow the sibling `after`, or to be `FIRST`."""
    labels = _fields(scheme)["labels"]
    others = [other for other in labels if other["key"] != label["key"]]
    keys = [other["key"] for other in others]
    known = scheme.by_key.get(label["key"])
    if known is None or known.parent != label["parent"]:
        place = len(others)
    elif after in keys:
        place = keys.index(after) + 1
    elif after == FIRST:
        place = scheme.labels.index(scheme.children[known.parent][0])
    else:
        place = scheme.labels.index(known)
    return with_options(scheme, {"labels": [*others[:place], label, *others[place:]]})


def with_new_labels(scheme: Scheme, labels: Sequence[Fields]) -> Scheme:
    """Those that it has already stay as they are, but for a blank scheme's one label to rename."""
    kept = [] if is_blank(scheme) and labels else _fields(scheme)["labels"]
    taken = {label["key"].casefold() for label in kept}
    return with_options(
        scheme, {"labels": [*kept, *(it for it in labels if it["key"].casefold() not in taken)]}
    )


def without_label(scheme: Scheme, key: str) -> Scheme:
    """The labels under it move up to its parent."""
    if key not in scheme.by_key:
        return scheme
    _keep_one(scheme, "label")
    for value in scheme.values_of(key):
        raise Refusal(f"The {value.kind} “{value.title}” depends on this label. Move or remove it first.")
    labels = [label for label in _fields(scheme)["labels"] if label["key"] != key]
    for label in labels:
        if label["parent"] == key:
            label["parent"] = scheme.by_key[key].parent
    return with_options(scheme, {"labels": labels})


def with_detail(scheme: Scheme, detail: Fields) -> Scheme:
    """Add or replace one of the scheme's own. One that equals the built-in is no longer its own."""
    details = {known["key"]: known for known in _fields(scheme).get("details", ())} | {detail["key"]: detail}
    changed = with_options(scheme, {"details": list(details.values())})
    is_built_in = changed.detail_types[detail["key"]] == BUILT_IN_DETAILS.get(detail["key"])
    return without_detail(changed, detail["key"]) if is_built_in else changed


def without_detail(scheme: Scheme, key: str) -> Scheme:
    """A built-in that it replaced comes back. Any other is no longer asked of any label."""
    if key not in BUILT_IN_DETAILS:
        scheme = asking(scheme, key, not_of=scheme.by_key)
    return with_options(
        scheme, {"details": [it for it in _fields(scheme).get("details", ()) if it["key"] != key]}
    )


def asking(scheme: Scheme, detail: str, of: Collection[str] = (), not_of: Collection[str] = ()) -> Scheme:
    """With a detail asked of some more labels, and of others no longer."""
    labels = _fields(scheme)["labels"]
    for label in labels:
        asked = label.get("details", [])
        if label["key"] in not_of:
            label["details"] = [key for key in asked if key != detail]
        elif label["key"] in of and detail not in asked:
            label["details"] = [*asked, detail]
    return with_options(scheme, {"labels": labels})


def with_span_type(scheme: Scheme, kind: Fields) -> Scheme:
    """Add an entity type, or change the given fields of one."""
    return _with_entry(scheme, "spans", kind)


def with_relation_type(scheme: Scheme, kind: Fields) -> Scheme:
    return _with_entry(scheme, "relations", kind)


def _with_entry(scheme: Scheme, name: str, entry: Fields) -> Scheme:
    entries = {known["key"]: known for known in _fields(scheme).get(name, ())}
    entries[entry["key"]] = entries.get(entry["key"], {}) | entry
    return with_options(scheme, {name: list(entries.values())})


def without_relation_type(scheme: Scheme, key: str) -> Scheme:
    return with_options(
        scheme, {"relations": [it for it in _fields(scheme).get("relations", ()) if it["key"] != key]}
    )


def without_span_type(scheme: Scheme, key: str) -> Scheme:
    if key not in scheme.span_types:
        return scheme
    _keep_one(scheme, "entity type")
    fields = _fields(scheme)
    for relation, end in product(fields.get("relations", ()), ("from", "to")):
        relation[end] = [other for other in relation[end] if other != key]
        if not relation[end]:
            raise Refusal(f"The relation “{relation['title']}” needs this type. Change or remove it first.")
    return build_scheme(fields | {"spans": [kind for kind in fields["spans"] if kind["key"] != key]})


def _keep_one(scheme: Scheme, noun: str) -> None:
    if len(scheme.labels) + len(scheme.spans) == 1:
        raise Refusal(f"This is the scheme's only {noun}. Add another before you remove it.")


def propose(project: Project, seen: SchemeVersion, edit: Edit) -> Scheme:
    """The latest scheme with an edit that its author made to the version `seen`."""
    latest = project.scheme
    touched = {change.key for change in scheme_changes.between(seen.scheme, edit(seen.scheme))}
    proposed = edit(latest) if touched else latest
    if not scheme_changes.between(latest, proposed):
        return latest
    theirs = scheme_changes.between(seen.scheme, latest)
    if clashes := [change for change in theirs if change.key in touched]:
        raise _overtaken(clashes)
    # A whole file, for one, would undo whatever was saved in the meantime.
    if {change.key for change in scheme_changes.between(latest, proposed)} - touched:
        raise _overtaken(theirs)
    stored_answers.check_answers_stay_valid(project, latest, proposed)
    return proposed


def _overtaken(changes: list[scheme_changes.Change]) -> Refusal:
    listed = "\n".join(map(str, changes))
    return Refusal(
        f"The scheme has changed since you opened this page.\n{listed}\n"
        "Nothing was saved. Open the page again, then repeat your change."
    )


@transaction.atomic
def save(project: Project, seen: SchemeVersion, edit: Edit, author: User | None) -> SchemeVersion | None:
    """Returns the new version, or None if the edit changes nothing."""
    project.lock()
    latest, proposed = project.scheme, propose(project, seen, edit)
    if not scheme_changes.between(latest, proposed):
        return None
    if scheme_changes.removed(latest, proposed):
        queue.withdraw_empty_requests(backlog.waiting(project), proposed)
    return add_version(project, proposed, author)


@transaction.atomic
def save_terminology(project: Project, key: str, file: Path, author: User | None) -> CodeList:
    """Store a terminology, and have an entity type take its codes from it."""
    project.lock()
    if key not in project.scheme.span_types:
        raise Refusal("The scheme no longer has that entity type. Choose another.")
    stored = store_terminology(project, file, author)
    save(project, project.version, partial(with_span_type, kind={"key": key, "codes": stored.name}), author)
    return stored


@transaction.atomic
def add_version(project: Project, scheme: Scheme, author: User | None = None) -> SchemeVersion:
    project.lock()
    version = project.versions.create(
        number=project.versions.count() + 1,
        options=SchemeVersion.options_of(scheme),
        author=author,
    )
    positions = {key: position for position, key in enumerate(scheme.by_key)}
    rows: dict[str | None, Label] = {}
    for label in scheme.tree:
        rows[label.key] = version.labels.create(
            position=positions[label.key],
            **{name: getattr(label, name) for name in Label.PLAIN},
            parent=rows.get(label.parent),
            propagates_up="up" in label.propagate,
            propagates_down="down" in label.propagate,
            exceptions=label.exceptions,
            options=list(label.options.items()),
            own_fields=label.model_dump(mode="json", exclude=set(Label.IN_COLUMNS)),
        )
    return version


def store_terminology(project: Project, file: Path, author: User | None = None) -> CodeList:
    """Check a terminology, and keep it in place of the last one of its name."""
    count = len(read_terminology(file, project.scheme.language))
    content = file.read_bytes()
    stored = CodeList(
        project=project,
        name=file.name,
        sha256=hashlib.sha256(content).hexdigest(),
        count=count,
        author=author,
    )
    stored.path.parent.mkdir(exist_ok=True)
    with disk.replacing(stored.path) as out:
        out.write(content)
    stored.save()
    return stored
