"""Which Chromium the tests and the benchmarks drive. Run as a module, it fails if there is none."""

import os
import shutil
import sys


def installed_chromium() -> str | None:
    """None leaves it to Playwright's own download."""
    # The shell comes first: the full browser spends seconds on its own interface for each context.
    found = map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])
    return os.environ.get("CHROMIUM") or next(filter(None, found), None)


if __name__ == "__main__":
    sys.exit(not installed_chromium())
