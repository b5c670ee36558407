"""GOLDREAD_TEST_MINUTES makes this run that long, on new seeds."""

import os
import time

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.promises.study import Study

MINUTES = float(os.environ.get("GOLDREAD_TEST_MINUTES", 0))


@pytest.fixture(autouse=True)
def home(transactional_db, settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()


def test_whatever_people_do_nothing_is_lost_or_changed_unasked(monkeypatch):
    # A restore takes seconds, and shrinking a failure minutes.
    monkeypatch.setattr(Study, "restores_left", float("inf") if MINUTES else 2)
    runs = settings(
        max_examples=10,
        stateful_step_count=50 if MINUTES else 30,
        derandomize=not MINUTES,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    deadline, batches = time.monotonic() + 60 * MINUTES, 0
    while not batches or time.monotonic() < deadline:
        run_state_machine_as_test(Study, settings=runs)
        batches += 1
    print(f"{batches * runs.max_examples} studies:", dict(Study.happened.most_common()))
