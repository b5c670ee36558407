import os
from contextlib import suppress


def positive(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (number := float(os.environ.get(name) or default)) < 1e6:
            return number
    raise SystemExit(f"{name} is not understood. Give a number above 0, such as {default}.")


def listed(name: str) -> list[str]:
    return [entry.strip() for entry in os.environ.get(name, "").split(",") if entry.strip()]
