"""Child processes that run a Goldread command and never outlive their parent."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import annotator

_TETHERED = "GOLDREAD_TETHERED"

log = logging.getLogger(__name__)


@contextmanager
def child(*arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    # -P and the path: run this copy of Goldread, whatever the current folder holds.
    path = [str(Path(annotator.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
    environment = os.environ | {_TETHERED: "1", "PYTHONPATH": os.pathsep.join(filter(None, path))}
    command = [sys.executable, "-P", "-m", "annotator", *arguments]
    # Ctrl-C is for the parent, which stops its children in order.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment, process_group=0
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(timeout=10)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def kept_running(*arguments: str) -> Iterator[None]:
    """A child that is started again whenever it ends."""
    stopping = threading.Event()

    def keep() -> None:
        while not stopping.is_set():
            with child(*arguments) as process:
                while not stopping.wait(1) and process.poll() is None:
                    pass
            if not stopping.wait(2):
                log.warning("'%s' ended with code %s; starting another", arguments[0], process.returncode)

    threading.Thread(target=keep).start()
    try:
        yield
    finally:
        stopping.set()


def stop_with_parent() -> None:
    """In a child: its standard input closes when the parent dies, however that happens."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    if os.environ.pop(_TETHERED, None):
        threading.Thread(target=watch, daemon=True).start()
