import pytest
from playwright.sync_api import expect

from tests.support.site import Site


@pytest.fixture
def site(tmp_path):
    # Workers start processes and load libraries, which takes a while on a busy machine.
    expect.set_options(timeout=90_000)
    site = Site(tmp_path)
    yield site
    site.close()
    expect.set_options(timeout=5_000)


@pytest.fixture
def sqlite_site(site):
    """Another site, on SQLite and the embedded broker whatever the environment names."""
    other = Site(site.folder / "on-sqlite", on_sqlite=True)
    yield other
    other.close()
