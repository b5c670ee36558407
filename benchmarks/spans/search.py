"""How quickly a large terminology is searched, offers candidates and is looked for in reports.

python -m benchmarks.spans.search [--reports 100000]
"""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from benchmarks.learning.openi import load
from benchmarks.spans import corpora
from mlcore.extract.model import train_span_model
from mlcore.scheme import build_scheme
from mlcore.synthetic import chest_xray_reports
from mlcore.terminology import Concept, read_terminology

_CONCEPTS, _SHOWN = 200, 10


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, processor = time.perf_counter(), time.process_time()
    yield
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{name}: {wall:.1f} s ({processor:.1f} s of processor time)")


def time_each(name: str, ask: Callable[[str], object], queries: Sequence[str]) -> None:
    times = []
    for query in queries:
        start = time.perf_counter()
        ask(query)
        times.append(1000 * (time.perf_counter() - start))
    median, late, slowest = np.percentile(times, [50, 99, 100])
    print(
        f"{name}, {len(times):,} queries: median {median:.1f} ms, 99% {late:.1f} ms, slowest {slowest:.1f} ms"
    )


def keystrokes(concept: Concept) -> list[str]:
    """What the search box holds while the code or the title is typed, and the title with a slip in it."""
    typed = [
        text[:length] for text in (concept.code, concept.title[:40]) for length in range(1, len(text) + 1)
    ]
    return [*typed, concept.title[:2] + concept.title[3:]]


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--reports", type=int, default=100_000)
    arguments = parser.parse_args()
    path = (arguments.data / "icd10cm.csv").resolve()
    with timed("Reading the file"):
        terminology = read_terminology(path, "en")
    with timed("The first search by words"):
        terminology.search("effusion", _SHOWN)
    concepts = random.Random(0).sample(list(terminology), _CONCEPTS)
    queries = [query for concept in concepts for query in keystrokes(concept)]
    time_each("Search", lambda query: terminology.search(query, _SHOWN), queries)

    scheme = build_scheme({"name": "codes", "spans": [{"key": "diagnosis", "codes": str(path)}]})
    with timed("The first candidates"):
        model = train_span_model(scheme)
        model.gazetteer.candidates("diagnosis", "effusion", _SHOWN)
    mentions = [" ".join(concept.title.split()[-4:]) for concept in concepts]
    time_each("Candidates", lambda words: model.gazetteer.candidates("diagnosis", words, _SHOWN), mentions)
    texts = [record.text for record in chest_xray_reports(arguments.reports, distinct=True)]
    with timed(f"Entities, states and codes in {len(set(texts)):,} distinct reports"):
        model.annotate(texts)
    print(f"{len(terminology):,} codes, {load()}")


if __name__ == "__main__":
    main()
