from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import SCHEME_HELP, add_file_options, read_options
from annotator.management.base import GoldreadCommand
from annotator.services.archive.incoming import Remarks, options_for
from mlcore.errors import Refusal
from mlcore.formats import FindingRows, read_records
from mlcore.predictions import label_with_model, label_with_rules
from mlcore.records import Record
from mlcore.scheme import Scheme, load_scheme


class Command(GoldreadCommand):
    help = "Label a file's reports with a scheme's rules or with a model, as JSONL in input order."
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        labeler = parser.add_mutually_exclusive_group(required=True)
        labeler.add_argument("--scheme", help=SCHEME_HELP)
        labeler.add_argument("--model", type=Path, metavar="DIR", help="a model folder")
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--by", choices=("report", "finding"), default="report", help="what a line stands for"
        )
        add_file_options(parser)

    def handle(self, *, scheme: str, model: Path | None, file: Path, by: str, **options: Any) -> None:
        def records(of: Scheme) -> list[Record]:
            if by == "finding" and not of.detailed:
                raise Refusal("No label of the scheme has details, so there are no findings. Leave out --by.")
            given, remarks = options_for(of, read_options(options)), Remarks()
            found = read_records(
                [file], given, of, keep_repeats=True, remarks=remarks.others, tally=remarks.tally
            )
            if blank := sum(not record.text for record in found):
                remarks.others.insert(0, f"Rows that get no labels, for having no text: {blank:,}.")
            if said := str(remarks).strip():
                self.say(said)
            return found

        def write(of: Scheme, labelled: Iterable[dict[str, Any]]) -> None:
            self.write_objects(FindingRows(of).of(labelled) if by == "finding" else labelled)

        # Imports wait until they are needed, so that plain rules do not wait for the learning libraries.
        if model is None:
            rules, span_model = load_scheme(scheme), None
            if rules.spans:
                from mlcore.extract import train_span_model

                span_model = train_span_model(rules)
            write(rules, label_with_rules(rules, records(rules), span_model))
        else:
            from mlcore.voters import load_model

            loaded = load_model(model)
            write(loaded.scheme, label_with_model(loaded, records(loaded.scheme)))
