import atexit
import gc
import os
import signal
import sys
from importlib.metadata import version
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, find_commands

INTERNAL = {"build_demo", "perform_job"}


def main() -> None:
    # By default the collector runs after every 700 new objects, and takes a tenth of a large import.
    gc.set_threshold(100_000)
    # Nor need it search the whole heap once more on the way out.
    atexit.register(gc.freeze)
    # As on Ctrl-C, so that a command that is stopped removes its unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    if sys.argv[1:] in (["--version"], ["version"]):
        print(version("goldread"))
    elif sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
    else:
        try:
            execute_from_command_line(["goldread", *sys.argv[1:]])
        except ImproperlyConfigured as error:
            sys.exit(str(error))
        except KeyboardInterrupt:
            sys.exit(130)


def _overview() -> str:
    """Django's own list would bury these among its thirty."""
    commands = sorted(set(find_commands(str(Path(__file__).with_name("management")))) - INTERNAL)
    lines = ["usage: goldread COMMAND ...", "", *(f"  {name}" for name in commands), ""]
    return "\n".join([*lines, "'goldread COMMAND --help' explains one. Django's commands work too."])
