"""The web server, with a worker beside it."""

import gc
import io
import json
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.signals import request_finished
from django.core.wsgi import get_wsgi_application
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import RequestEntityTooLarge

from annotator.runtime.processes import kept_running
from annotator.runtime.warming import warm_up
from annotator.selectors.columns.reports import free_leftovers
from annotator.storage import write_lock
from mlcore.errors import Refusal

# Even on two cores: a connection stays with its process, and fewer leave readers waiting behind each other.
PROCESSES = 4
THREADS = 8
LARGEST_UPLOAD = 4 * 2**30


def listen(host: str, port: int, *, first: bool) -> socket.socket:
    """Each web process has a socket of its own on the port, and the kernel deals the connections evenly."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        if first:
            # Or it would quietly share the port with another Goldread.
            socket.create_server((host, port), family=family).close()
        return socket.create_server((host, port), family=family, reuse_port=True)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from None


def serve(
    listener: socket.socket, *, processes: int, with_worker: bool, announce: Callable[[str], object]
) -> None:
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
    vars(server)["channel_class"] = _Channel
    # Load the views now, and spare the garbage collector from searching them during every request.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    request_finished.connect(free_leftovers)
    threading.Thread(target=warm_up, daemon=True).start()
    write_lock.checkpoint_on_the_side()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with listener, ExitStack() as children:
        if with_worker:
            children.enter_context(kept_running("worker"))
        # Python runs one thread at a time, so more cores need more processes.
        for _ in range(processes - 1):
            children.enter_context(kept_running("serve", "--beside", "--host", host, "--port", str(port)))
        announce(f"http://{name}:{port}/")
        server.run()


# Waitress takes in a request's whole body before Django sees any of it. The rest is for when it cannot.


class _Lost(io.BytesIO):
    """Stands for a body that could not be kept. The `Door` middleware raises its error."""

    def __init__(self, error: OSError) -> None:
        super().__init__()
        self.error = error


class _Body(OverflowableBuffer):
    """On a full disk it frees its file and hears the client out, who would else see only a broken line."""

    lost: _Lost | None = None

    def append(self, s: bytes) -> None:
        if self.lost is None:
            try:
                super().append(s)
            except OSError as error:
                self.lost = _Lost(error.with_traceback(None))
                self.close()

    def getfile(self) -> Any:
        return self.lost or super().getfile()

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class _TooLarge(RequestEntityTooLarge):
    def to_response(self, ident: str | None = None) -> Any:
        detail = "The upload is too large. Zip or split it, or use 'goldread import_reports' on the server."
        headers = [("Content-Type", "application/json")]
        return f"{self.code} {self.reason}", headers, json.dumps({"detail": detail}).encode()


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error = _TooLarge(self.error.body)
        return consumed


class _Channel(HTTPChannel):
    parser_class = _Parser
