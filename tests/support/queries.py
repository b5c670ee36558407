from django.db import connection
from django.test.utils import CaptureQueriesContext


def query_counts(page, lab, paths):
    """The number of queries that each page makes once its caches are filled."""
    numbers = []
    for path in paths:
        page(lab, path)
        with CaptureQueriesContext(connection) as queries:
            page(lab, path)
        numbers.append(len(queries))
    return numbers
