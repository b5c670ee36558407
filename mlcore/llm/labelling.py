"""A file's reports, labelled by the language model alone."""

from collections.abc import Sequence

from mlcore.llm.asking import Asked, Request, ask_all
from mlcore.llm.prompt import Prompt
from mlcore.llm.replies import Reply
from mlcore.llm.server import Failure, Server
from mlcore.progress import Progress, silent
from mlcore.records import Record
from mlcore.scheme import Scheme


def replies_to(
    server: Server, scheme: Scheme, records: Sequence[Record], progress: Progress = silent
) -> tuple[list[Reply], Asked]:
    """One for each record. A text that comes again is sent once, and an empty one never."""
    prompt, by_text = Prompt(scheme), {"": Reply()}
    requests = list({it.text: Request(it, prompt) for it in records if it.text}.values())
    asked = ask_all(
        server, requests, len(requests), lambda it, reply: by_text.update({it.record.text: reply}), progress
    )
    return [by_text.get(it.text, Reply(failure=Failure.GIVEN_UP)) for it in records], asked
