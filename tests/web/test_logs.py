import logging

import pytest

from annotator.logs import PatientSafeFormatter


@pytest.mark.parametrize(
    ("logger", "shown"), [("pydicom", False), ("hl7.util", False), ("django.request", True)]
)
def test_the_words_of_a_library_that_reads_reports_are_withheld(logger, shown):
    record = logging.LogRecord(logger, logging.WARNING, "reader.py", 7, "Bad value %s", ("Marlowe",), None)

    line = PatientSafeFormatter().format(record)

    assert line == ("Bad value Marlowe" if shown else "A message from reader.py:7 is withheld")
