import shutil

import pytest
from playwright.sync_api import expect

from tests.support.site import Site


@pytest.fixture(scope="session")
def empty_tables(tmp_path_factory):
    """A SQLite file that a command has migrated. That takes seconds, so most sites start from a copy."""
    site = Site(tmp_path_factory.mktemp("tables"), on_sqlite=True)
    site.run("migrate")
    return site.folder / "home/goldread.sqlite3"


def with_tables(site, tables):
    if not site.database:
        (site.folder / "home").mkdir(mode=0o700)
        shutil.copy(tables, site.folder / "home")
    return site


@pytest.fixture
def new_site(tmp_path):
    """As on a machine where Goldread has never run."""
    # Workers start processes and load libraries, which takes a while on a busy machine.
    expect.set_options(timeout=90_000)
    site = Site(tmp_path)
    yield site
    site.close()
    expect.set_options(timeout=5_000)


@pytest.fixture
def site(new_site, empty_tables):
    return with_tables(new_site, empty_tables)


@pytest.fixture
def sqlite_site(new_site, empty_tables):
    """Another site, on SQLite and the embedded broker whatever the environment names."""
    other = with_tables(Site(new_site.folder / "on-sqlite", on_sqlite=True), empty_tables)
    yield other
    other.close()
