import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.promises")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--remake", action="store_true", help="write the manual's reference and pictures anew")
