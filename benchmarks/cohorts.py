"""The processor time of a combined search, a cohort and the methods draft, on the web benchmark's archive.

python -m benchmarks.cohorts [--home FOLDER] [--reports 100000]
"""

import json
from typing import Any
from urllib.parse import urlencode

from benchmarks.prevalence import speed

CRITERIA = {
    "all": [
        {"any": [{"label": "effusion"}, {"label": "cardiomegaly"}, {"words": "lobectomy"}]},
        {"not": {"label": "pneumothorax", "state": "present"}},
        {"any": [{"column": "date", "least": "2010"}, {"not": {"column": "date"}}]},
    ]
}


def pages(project: Any) -> list[str]:
    from annotator.services import cohorts

    cohort = cohorts.save(project, "Benchmark", CRITERIA)
    search = f"reports/?{urlencode({'criteria': json.dumps(CRITERIA)})}"
    return ["reports/", search, f"cohorts/{cohort.pk}/", f"cohorts/{cohort.pk}/edit/", "methods/"]


if __name__ == "__main__":
    speed.main("", pages, __doc__)
