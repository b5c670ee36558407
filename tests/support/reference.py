"""The parts of the manual that are written from the code. `make manual` puts them in their pages."""

import re
from argparse import SUPPRESS
from pathlib import Path

from django.core.management import CommandParser, find_commands, load_command_class

import annotator.management
from annotator.api.root import api
from annotator.cli import INTERNAL
from annotator.management.arguments import add_file_options, add_learner_options
from mlcore.scheme import Detail, Label, Quantity, RelationType, Scheme, SpanType
from mlcore.scheme.fields import Keyed
from mlcore.scheme.labels import KINDS


def arguments(add):
    """The arguments that `add` gives a parser and that `--help` shows."""
    add(parser := CommandParser(add_help=False))
    return [action for action in parser._actions if action.help != SUPPRESS]


def usage(action):
    value = action.metavar or action.dest.upper()
    if action.option_strings:
        return f"{action.option_strings[-1]} {value}" if action.required else action.option_strings[-1]
    return {"+": f"{value}...", "?": f"[{value}]"}.get(action.nargs, value)


def in_code(options):
    return [f"`{usage(option)}`" for option in options]


def commands():
    shared = {
        "file": in_code(arguments(add_file_options)),
        "learner": in_code(arguments(add_learner_options)),
    }
    entries = []
    for name in sorted(set(find_commands(Path(annotator.management.__file__).parent)) - INTERNAL):
        command = load_command_class("annotator", name)
        taken = arguments(command.add_arguments)
        needed = [it for it in taken if it.required or not it.option_strings]
        options = in_code(it for it in taken if it not in needed)
        for group, members in shared.items():
            if set(members) <= set(options):
                options = [it for it in options if it not in members] + [f"the {group} options"]
        takes = f" Takes {', '.join(options)}." if options else ""
        entries.append(f"- `{' '.join([name, *map(usage, needed)])}`: {command.help}{takes}")
    groups = [f"The {group} options are {', '.join(members)}." for group, members in shared.items()]
    return "\n\n".join(["\n".join(entries), *groups])


def fields(model, without=()):
    lines = []
    for name, field in model.model_fields.items():
        if name in without:
            continue
        assert field.description, f"Give {model.__name__}.{name} a description."
        remarks = [kind.NAME for kind in KINDS.values() if model is Label and name in kind.FIELDS]
        if field.is_required():
            remarks.append("required")
        elif default := field.default:
            remarks.append(f"default `{default if isinstance(default, str) else ', '.join(default)}`")
        aside = f" ({', '.join(remarks)})" * bool(remarks)
        lines.append(f"- `{field.alias or name}`{aside}: {field.description}")
    return "\n".join(lines)


def calls():
    return "\n".join(
        f"- `{method.upper()} {path.removeprefix('/api/v1/')}`: {call['description'].splitlines()[0]}"
        for path, methods in api.get_openapi_schema().get("paths").items()
        for method, call in methods.items()
    )


PARTS = {
    "commands": commands,
    "scheme": lambda: fields(Scheme),
    "keyed": lambda: fields(Keyed),
    "label": lambda: fields(Label, without=Keyed.model_fields),
    "detail": lambda: fields(Detail, without=Keyed.model_fields | Quantity.model_fields),
    "quantity": lambda: fields(Quantity),
    "span": lambda: fields(SpanType, without=Keyed.model_fields),
    "relation": lambda: fields(RelationType, without=Keyed.model_fields),
    "calls": calls,
}
# Markdown shows nothing for these two lines, which define links that nobody uses.
GENERATED = re.compile(r"^(\[generated\]: #(\w+)\n).*?^(\[generated\]: #end)$", re.DOTALL | re.MULTILINE)


def filled_in(page):
    return GENERATED.sub(lambda part: f"{part[1]}\n{PARTS[part[2]]()}\n\n{part[3]}", page)
