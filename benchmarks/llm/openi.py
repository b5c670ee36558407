"""A language model's F1 on 200 reports of Open-i's test split, beside the rules'.

python -m benchmarks.llm.openi --serve HuggingFaceTB/SmolLM2-360M-Instruct     with llama.cpp, on one thread
python -m benchmarks.llm.openi --url http://127.0.0.1:11434/v1 --model NAME    any other server
"""

import os
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.learning import openi
from benchmarks.llm import local_server
from mlcore.llm import Prompt, Reply, Request, Server, ask_all, choose_examples
from mlcore.records import TEST, Record
from mlcore.rules import RuleLabeler

# The training gold that the examples are chosen from.
READ = 200
# The order is random, so a run that is stopped still gives a figure.
SCORED_EVERY = 10


def measure(server: Server, records: list[Record], count: int) -> None:
    scheme, draw = openi.flags(), random.Random(0)
    test = [it for it in records if it.split == TEST]
    texts = {it.text for it in test}
    gold = draw.sample([it for it in records if it.text not in texts], READ)
    prompt, sample = Prompt(scheme, choose_examples(scheme, gold)), draw.sample(test, count)
    rules, done = RuleLabeler(scheme), list[Record]()
    by_rules, said = {it.id: rules.label(it.text).labels for it in sample}, dict[str, dict[str, str]]()

    def keep(request: Request, reply: Reply) -> None:
        """An abstention stays `absent`, so a finding there is missed."""
        said[request.record.id] = {**scheme.defaults(), **reply.annotation.labels}
        done.append(request.record)
        if len(done) % SCORED_EVERY == 0 or len(done) == count:
            scores = f"language model {openi.score(done, said)}; rules {openi.score(done, by_rules)}"
            print(f"{len(done)} reports: {scores}", flush=True)

    start, requests = time.monotonic(), (Request(it, prompt) for it in sample)
    print(ask_all(server, requests, count, keep, lambda step, _: print(step, file=sys.stderr)))
    print(f"{(time.monotonic() - start) / count:.1f} s a report, at {openi.load()}")


def main() -> None:
    parser = openi.parser(__doc__)
    parser.add_argument("--serve", default=local_server.SMALLEST, help="a SmolLM2 model of the hub")
    parser.add_argument("--quantise", default="Q8_0", help="llama.cpp's name for the weights' type")
    parser.add_argument("--url", help="in place of --serve")
    parser.add_argument("--model", default="", help="its name at --url")
    parser.add_argument("--reports", type=int, default=200)
    given = parser.parse_args()
    records = openi.read(given.data)
    if given.url:
        measure(
            Server(given.url, given.model, os.environ.get("GOLDREAD_LLM_KEY", "")), records, given.reports
        )
        return
    with TemporaryDirectory() as folder:
        file = local_server.quantised(
            local_server.convert(given.serve, Path(folder, "model.gguf")), given.quantise
        )
        before = os.times().children_user
        with local_server.serving(file, given.serve) as server:
            measure(server, records, given.reports)
        print(f"The server took {(os.times().children_user - before) / 60:.1f} minutes of one core")


if __name__ == "__main__":
    main()
