"""The web server, with a worker beside it."""

import gc
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from annotator.runtime.processes import child
from mlcore.errors import Refusal

THREADS = 8
LARGEST_UPLOAD = 4 * 2**30

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from None


def serve(listener: socket.socket, *, with_worker: bool, announce: Callable[[str], object]) -> None:
    host, port = listener.getsockname()[:2]
    name = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=LARGEST_UPLOAD,
        **settings.WAITRESS_PROXY,
    )
    # Load the views now, and spare the garbage collector from searching them during every request.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_a_worker, args=[stopping])
    try:
        if with_worker:
            keeper.start()
        announce(f"http://{name}:{port}/")
        server.run()
    finally:
        stopping.set()
        listener.close()


def _keep_a_worker(stopping: threading.Event) -> None:
    while not stopping.is_set():
        with child("worker") as worker:
            while not stopping.wait(1) and worker.poll() is None:
                pass
        if not stopping.wait(2):
            log.warning("The worker ended with code %s; starting another", worker.returncode)
