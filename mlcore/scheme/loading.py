"""Schemes to and from YAML, or from a list of titles, with refusals that name the place."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails
from yaml.reader import ReaderError

from mlcore.errors import Refusal
from mlcore.scheme.details import Detail
from mlcore.scheme.entities import RelationType, SpanType
from mlcore.scheme.fields import Strict, key_from, literal_term
from mlcore.scheme.labels import KINDS, Label
from mlcore.scheme.scheme import Scheme

BUILTIN_FOLDER = Path(__file__).with_name("builtin")
_ENTRIES: dict[str | int, tuple[str, type[Strict]]] = {
    "labels": ("label", Label),
    "spans": ("span type", SpanType),
    "relations": ("relation", RelationType),
    "details": ("detail", Detail),
}
_LISTS = {
    field.alias or name
    for model in (Scheme, Label, SpanType)
    for name, field in model.model_fields.items()
    if isinstance(field.default, tuple)
}
BLANK = "blank"


def builtin_names() -> list[str]:
    """The names that `load_scheme` takes in place of a path."""
    return sorted(path.stem for path in BUILTIN_FOLDER.glob("*.yaml"))


def load_scheme(source: str | Path) -> Scheme:
    """Load a built-in scheme by its name, or a YAML file by its path."""
    path = BUILTIN_FOLDER / f"{source}.yaml" if source in builtin_names() else Path(source)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise Refusal(
            f"Cannot read the scheme '{source}': {error.strerror}. "
            f"Give a YAML file or one of: {', '.join(builtin_names())}."
        ) from None
    scheme = parse_scheme(content, path.name)
    return with_codes(
        scheme, {kind.key: str(path.absolute().parent / kind.codes) for kind in scheme.spans if kind.codes}
    )


def with_codes(scheme: Scheme, codes: Mapping[str, str]) -> Scheme:
    """The scheme with other terminologies for these span types."""
    spans = [kind.model_copy(update={"codes": codes.get(kind.key, kind.codes)}) for kind in scheme.spans]
    return Scheme.model_validate(scheme.model_dump(by_alias=True) | {"spans": spans}) if codes else scheme


def parse_scheme(content: str | bytes, origin: str = "The scheme") -> Scheme:
    """A scheme from YAML. A refusal names `origin` and the place in it."""
    try:
        fields = yaml.load(content, _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        is_alias = "alias" in f"{error.context} {error.problem}"
        remedy = (
            'Put a term that starts with * in quotes: "*thorax"' if is_alias else "Correct the YAML there"
        )
        raise Refusal(f"{origin}, line {line}: {error.problem}. {remedy}.") from None
    except ReaderError as error:
        if error.encoding != "unicode":
            raise Refusal(f"{origin} is not UTF-8 text. Save it as UTF-8.") from None
        raise Refusal(
            f"{origin}, character {error.position + 1}: U+{error.character:04X} is a control character. "
            "Remove it."
        ) from None
    except RecursionError:
        raise Refusal(f"{origin} nests too deeply to be a scheme. Check its brackets and indents.") from None
    return build_scheme(fields, origin)


def build_scheme(fields: Any, origin: str = "The scheme") -> Scheme:
    """Check plain data, as read from YAML or a form, and make a scheme of it."""
    if not isinstance(fields, dict):
        raise Refusal(f"{origin} is not a scheme. Write YAML with a 'name' and a list of 'labels'.")
    try:
        return Scheme.model_validate(fields)
    except ValidationError as error:
        raise Refusal("\n".join(_explain(fault, fields, origin) for fault in error.errors())) from None


def dump_scheme(scheme: Scheme) -> str:
    """The YAML that `parse_scheme` reads back as the same scheme."""
    lists = "details", "labels", "spans", "relations"
    fields = scheme.model_dump(mode="json", by_alias=True, exclude=set(lists))
    for name in lists:
        if entries := getattr(scheme, name):
            fields[name] = [
                it.model_dump(mode="json", by_alias=True, exclude_defaults=True) for it in entries
            ]
    return yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, default_flow_style=None, width=100)


class _TextLoader(yaml.BaseLoader):
    """Keeps every scalar as text, so that options such as `no` and `1` stay as typed."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for name, value in node.value:
            if name.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{name.value}' is repeated", problem_mark=name.start_mark
                )
            seen.add(name.value)
            if name.value == "parent" and value.value in ("", "~", "null"):
                mapping["parent"] = None
            elif value.value == "" and name.value in _LISTS:
                mapping[name.value] = []
        return mapping


def _explain(fault: ErrorDetails, fields: dict[str, Any], origin: str) -> str:
    place = [origin]
    path = list(fault["loc"])
    model: type[Strict] = Scheme
    if len(path) > 1 and path[0] in _ENTRIES and isinstance(index := path[1], int):
        entry, (noun, model) = fields[str(path[0])][index], _ENTRIES[path[0]]
        key = f" ({entry['key']})" if isinstance(entry, dict) and "key" in entry else ""
        place.append(f"{noun} {index + 1}{key}")
        path = path[2:]
        if model is Label and isinstance(entry, dict):
            model = KINDS.get(str(entry.get("kind")), Label)
    name = str(path[0]) if path else ""
    if fault["type"] == "extra_forbidden":
        known = [field.alias or attribute for attribute, field in model.model_fields.items()]
        close = difflib.get_close_matches(name.lower(), known, n=1)
        remedy = f"write '{close[0]}'" if close else f"use one of {', '.join(known)}"
        return f"{', '.join(place)}: unknown field '{name}'; {remedy}."
    if name:
        place.append(f"field '{name}'")
    causes = {
        "missing": "it is missing; add it",
        "tuple_type": "it must be a list; write it as [first, second]",
        "model_type": "it must be a set of fields; start it with '- key:'",
        "literal_error": f"{fault['input']!r} is not allowed; use {fault.get('ctx', {}).get('expected')}",
    }
    cause = causes.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    return f"{', '.join(place)}: {cause}."


def blank_scheme(name: str, language: str, titles: Sequence[str]) -> Scheme:
    """A finding for each title, with the title as its first term. With no title, one label to rename."""
    labels: dict[str, dict[str, object]] = {}
    for title in filter(None, map(str.strip, titles)):
        key = key_from(title)
        if not key.strip("_"):
            raise Refusal(f"The label “{title}” has no letter or digit. Name it with a word.")
        if key in labels:
            raise Refusal(f"The label “{title}” is there twice. Keep one.")
        labels[key] = {"key": key, "title": title, "terms": [literal_term(title)]}
    fields = {"name": name.strip()[:100] or BLANK, "language": language}
    return build_scheme(fields | {"labels": [*labels.values()] or [{"key": "finding"}]})


def is_blank(scheme: Scheme) -> bool:
    """Whether it still has only the label to rename."""
    return scheme.labels == blank_scheme(scheme.name, scheme.language, ()).labels
