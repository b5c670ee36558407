from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import SCHEME_HELP, add_file_options, read_options
from annotator.management.base import GoldreadCommand
from annotator.selectors import language_model
from annotator.services.archive.incoming import Remarks, options_for
from mlcore.errors import Refusal
from mlcore.formats import FindingRows, read_records
from mlcore.llm import replies_to
from mlcore.predictions import label_with_model, label_with_rules, reply_json
from mlcore.records import Record
from mlcore.scheme import Scheme, load_scheme
from mlcore.text import LanguageWatch


class Command(GoldreadCommand):
    help = "Label a file's reports with rules, a model or the language model, as JSONL in input order."
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        labeler = parser.add_mutually_exclusive_group(required=True)
        labeler.add_argument("--scheme", help=SCHEME_HELP)
        labeler.add_argument("--model", type=Path, metavar="DIR", help="a model folder")
        parser.add_argument(
            "--llm",
            action="store_true",
            help="with --scheme: send each report to the language model, for its answers",
        )
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--by", choices=("report", "finding"), default="report", help="what a line stands for"
        )
        add_file_options(parser)

    def handle(
        self, *, scheme: str, model: Path | None, file: Path, by: str, llm: bool, **options: Any
    ) -> None:
        if llm and model:
            raise Refusal("The language model needs only a scheme. Give --scheme in place of --model.")

        def records(of: Scheme) -> list[Record]:
            if by == "finding" and not of.detailed:
                raise Refusal("No label of the scheme has details, so there are no findings. Leave out --by.")
            given, remarks = options_for(of, read_options(options)), Remarks()
            found = read_records(
                [file], given, of, keep_repeats=True, remarks=remarks.others, tally=remarks.tally
            )
            if blank := sum(not record.text for record in found):
                remarks.others.insert(0, f"Rows that get no labels, for having no text: {blank:,}.")
            if not llm:
                watch = LanguageWatch(of.language)
                for record in found:
                    watch.see(record.id, record.text)
                remarks.others[:0] = watch.warnings()
            if said := str(remarks).strip():
                self.say(said)
            return found

        def write(of: Scheme, labelled: Iterable[dict[str, Any]]) -> None:
            self.write_objects(FindingRows(of).of(labelled) if by == "finding" else labelled)

        # Imports wait until they are needed, so that plain rules do not wait for the learning libraries.
        if llm:
            server, asked_for = language_model.server(), load_scheme(scheme)
            if not asked_for.labels:
                raise Refusal("The language model answers labels, and this scheme has none. Leave out --llm.")
            reports = records(asked_for)
            replies, asked = replies_to(server, asked_for, reports, lambda step, _: self.say(step))
            write(asked_for, map(partial(reply_json, asked_for), reports, replies))
            self.say(asked)
        elif model is None:
            rules, span_model = load_scheme(scheme), None
            if rules.spans:
                from mlcore.extract import train_span_model

                span_model = train_span_model(rules)
            write(rules, label_with_rules(rules, records(rules), span_model))
        else:
            from mlcore.voters import load_model

            loaded = load_model(model)
            if loaded.familiarity is None:
                self.say(
                    "This model is of an earlier release, so 'unfamiliar' is null. Train it again to get it."
                )
            write(loaded.scheme, label_with_model(loaded, records(loaded.scheme)))
